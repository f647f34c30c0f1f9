#include "base/text.h"

#include "support.h"

#define BAD "\xef\xbf\xbd"

Test(text, sanitising_leaves_only_printable_utf8) {
	static const struct {
		const char *name;
		const char *text;
		const char *want;
	} rows[] = {
		{ "nothing", NULL, "" },
		{ "every length of character", "aé€😀", "aé€😀" },
		{ "line breaks and tabs", "a\r\nb\tc", "a b c" },
		{ "terminal escape", "\033[2J", BAD "[2J" },
		{ "around DEL", "~\x7f", "~" BAD },
		{ "last C1 control, then a printable", "\xc2\x9f\xc2\xa0", BAD "\xc2\xa0" },
		{ "Latin-1", "caf\xe9!", "caf" BAD "!" },
		{ "cut short", "\xe2\x82", BAD BAD },
		{ "overlong", "\xc0\xaf", BAD BAD },
		{ "surrogate", "\xed\xa0\x80", BAD BAD BAD },
		{ "past Unicode", "\xf4\x90\x80\x80", BAD BAD BAD BAD },
		{ "noncharacters, which sd-bus refuses", "\xef\xbf\xbe\xef\xb7\x90", BAD BAD },
		{ "change of direction", "\xe2\x80\xae\xe2\x80\xac", BAD BAD },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		AUTO_FREE char *clean = text_sanitize(rows[i].text, TEXT_LINE, 100);
		cr_expect_str_eq(clean, rows[i].want, "%s", rows[i].name);
		cr_expect(text_is_clean(clean), "%s", rows[i].name);
		cr_expect_eq(text_is_clean(rows[i].text ?: ""), streq(rows[i].text ?: "", clean), "%s",
			     rows[i].name);
	}
}

Test(text, sanitised_output_keeps_its_lines_and_goes_on_after_a_nul) {
	AUTO_FREE char *clean = text_sanitize_bytes("a\r\n\tb\0c", 7, TEXT_LINES, 100);

	cr_expect_str_eq(clean, "a\n\tb" BAD "c");
}

Test(text, sanitising_cuts_between_characters) {
	static const struct {
		const char *text;
		size_t limit;
		const char *want;
	} rows[] = {
		{ "abcdef", 6, "abcdef" },
		{ "abcdefg", 6, "abc…" },
		{ "€€€", 9, "€€€" },
		{ "€€€", 8, "€…" },
		{ "€€€", 6, "€…" },
		{ "€€€", 5, "…" },
		{ "\xff\xff\xff", 6, BAD "…" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		AUTO_FREE char *clean = text_sanitize(rows[i].text, TEXT_LINE, rows[i].limit);
		cr_expect_str_eq(clean, rows[i].want, "row %zu: %s", i, clean);
	}
}

Test(text, numbers_are_decimal_and_stand_alone) {
	static const char *const neither[] = { "", "-", " 1", "1 ", "0x10", "1,5", "inf", "nan", "1e999" };
	int64_t integer = 0;
	double real = 0;

	for (size_t i = 0; i < COUNT(neither); i++)
		cr_expect(parse_int(neither[i], &integer) < 0 && parse_number(neither[i], &real) < 0, "%s",
			  neither[i]);
	cr_expect(parse_int("010", &integer) == 0 && integer == 10);
	cr_expect(parse_int("9223372036854775807", &integer) == 0 && integer == INT64_MAX);
	cr_expect_eq(parse_int("9223372036854775808", &integer), -ERANGE);
	cr_expect_eq(parse_int("1.5", &integer), -EINVAL);
	cr_expect(parse_number("-1.5", &real) == 0 && real == -1.5);
}

Test(text, the_nearest_word_is_what_was_meant) {
	static const char *const known[] = { "host", "port", "timeout", "expect_status" };
	static const struct {
		const char *word;
		const char *want; /* NULL: nothing is close */
	} rows[] = {
		{ "prot", "port" },
		{ "HOST", "host" },
		{ "timout", "timeout" },
		{ "time_outs", "timeout" },
		{ "status", "expect_status" },
		{ "banana", NULL },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		Nearest nearest = { .word = rows[i].word };
		for (size_t j = 0; j < COUNT(known); j++)
			nearest_offer(&nearest, known[j]);
		cr_expect(streq(nearest_is_close(&nearest) ? nearest.best : NULL, rows[i].want), "%s",
			  rows[i].word);
	}

	Nearest huge = { .word = repeat("a", 5000) };
	cr_expect_not(nearest_is_close(&huge));
	nearest_offer(&huge, "port");
	cr_expect_not(nearest_is_close(&huge));
}
