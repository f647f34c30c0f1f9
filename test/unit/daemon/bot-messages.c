#include "base/text.h"
#include "daemon/bot/messages.h"
#include "support.h"

Test(bot_messages, split_between_lines_and_lose_nothing) {
	const char *line = FORMAT("%s\n", repeat("日", 100));
	AUTO(strings_clear) Strings messages = messages_from_text(repeat(line, 50));
	AUTO_FREE char *joined = strings_join(&messages, "\n");

	cr_expect_eq(messages.count, 4);
	FOR_EACH (message, messages)
		cr_expect_leq(strlen(*message), MESSAGE_SIZE_MAX);
	cr_expect_str_eq(FORMAT("%s\n", joined), repeat(line, 50));
}

Test(bot_messages, say_how_many_lines_did_not_fit) {
	AUTO(strings_clear)
	Strings messages = messages_from_text(repeat(FORMAT("%s\n", repeat("x", 99)), 1000));

	cr_assert_eq(messages.count, MESSAGES_MAX);
	cr_expect_leq(strlen(messages.items[MESSAGES_MAX - 1]), MESSAGE_SIZE_MAX);
	cr_expect(ends_with(messages.items[MESSAGES_MAX - 1], "x\n… and 800 more lines"));
}

Test(bot_messages, shorten_a_line_that_no_message_could_hold) {
	AUTO(strings_clear) Strings messages = messages_from_text(FORMAT("%s\nnext\n", repeat("@", 9000)));

	cr_assert_eq(messages.count, 1);
	cr_expect_leq(strlen(messages.items[0]), MESSAGE_SIZE_MAX);
	cr_expect(ends_with(messages.items[0], "…\nnext"));
}

Test(bot_messages, mention_nobody_and_leave_unit_names_alone) {
	AUTO(strings_clear) Strings messages = messages_from_text("getty@tty1 says (@root)\n\n\xff");

	cr_assert_eq(messages.count, 1);
	expect_contains(messages.items[0], "getty@tty1 says (@\u2060root)\n\n");
	cr_expect_null(strchr(messages.items[0], '\xff'));
}
