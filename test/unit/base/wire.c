#include "base/wire.h"

#include "base/text.h"
#include "support.h"

static const int64_t integers[] = { 0, -1, 63, 64, -64, -65, INT64_MAX, INT64_MIN };

static Buffer sample(void) {
	Buffer message = {};

	for (size_t i = 0; i < COUNT(integers); i++)
		wire_put_int(&message, integers[i]);
	wire_put_real(&message, -0.25);
	wire_put_text(&message, NULL);
	wire_put_text(&message, "");
	wire_put_strings(&message, &(Strings){ (char *[]){ FORMAT("a"), FORMAT("\xff") }, 2 });
	return message;
}

static bool reads_as_sample(Wire *wire) {
	bool same = true;

	for (size_t i = 0; i < COUNT(integers); i++)
		same &= wire_get_int(wire) == integers[i];
	same &= wire_get_real(wire) == -0.25;
	same &= streq(wire_get_text(wire), NULL);
	same &= streq(wire_get_text(wire), "");
	AUTO(strings_clear) Strings list = wire_get_strings(wire);
	return same && list.count == 2 && streq(list.items[1], "\xff");
}

Test(wire, values_arrive_as_they_were_sent) {
	AUTO(buffer_clear) Buffer message = sample();
	Wire wire = { message.data, message.size };

	cr_expect(reads_as_sample(&wire));
	cr_expect(!wire.broken && wire.size == 0);
}

Test(wire, a_message_cut_anywhere_is_broken) {
	AUTO(buffer_clear) Buffer message = sample();

	for (size_t size = 1; size < message.size; size++) {
		/* A block of its own, so that the sanitiser sees a read past the end. */
		AUTO_FREE char *cut = memcpy(xcalloc(size, 1), message.data, size);
		Wire wire = { cut, size };
		reads_as_sample(&wire);
		cr_expect(wire.broken, "%zu bytes", size);
	}
}

Test(wire, malformed_text_breaks_the_rest) {
	static const char *const rows[][2] = {
		{ "no terminator", "\004ab\002" },
		{ "negative size", "\001\002" },
		{ "longer than the message", "\020ab" },
		{ "endless size", "\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x02\x02" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		Wire wire = { rows[i][1], strlen(rows[i][1]) };
		cr_expect(!wire_get_text(&wire) && wire.broken, "%s", rows[i][0]);
		cr_expect_eq(wire_get_int(&wire), 0, "%s", rows[i][0]);
	}
}
