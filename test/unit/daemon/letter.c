#include "daemon/notify/letter.h"

#include "support.h"

/* What waits in users' outboxes. Every later version must read it. */
static const char stored[] =
	"{\"id\":7,\"time\":1798214400000000,\"kind\":\"error\",\"is_failure\":true,"
	"\"fields\":{\"SERMO_HOST\":\"h\"},\"service\":\"db\",\"rule\":\"heal\",\"check\":\"ping\","
	"\"action\":\"restart\",\"status\":\"failed\",\"message\":\"m\",\"output\":\"a\\nb\","
	"\"subject\":\"s\",\"body\":\"é\"}";

Test(letter, the_stored_form_is_read_whole) {
	Notice notice;

	cr_assert(letter_decode(test_arena(), stored, &notice));
	cr_expect(notice.event.kind == EVENT_ERROR && notice.is_failure);
	cr_expect_str_eq(notice.event.output, "a\nb");

	AUTO_FREE char *again = letter_encode(&notice);
	cr_expect_str_eq(again, stored);
}

Test(letter, a_strangers_bytes_are_kept_as_text_and_garbage_is_no_letter) {
	const Notice notice = { .event = { .message = "m", .output = "\xff\x1b[2J" },
				.subject = "s",
				.body = "b" };
	AUTO_FREE char *text = letter_encode(&notice);
	Notice read;

	cr_assert(letter_decode(test_arena(), text, &read));
	cr_expect(strstr(read.event.output, "[2J") && !strpbrk(read.event.output, "\xff\x1b"));
	cr_expect_not(letter_decode(test_arena(), "{\"subject\": \"s\"}", &read));
	cr_expect_not(letter_decode(test_arena(), "[", &read));
}
