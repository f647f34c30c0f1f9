#include "base/quantity.h"

#include "support.h"

Test(quantity, a_duration_is_amounts_with_units) {
	static const struct {
		const char *text;
		usec_t want;
	} rows[] = {
		{ "0", 0 },
		{ "0s", 0 },
		{ "1ns", 1 },
		{ "3000ns", 3 },
		{ "2us", 2 },
		{ "2µs", 2 },
		{ "5ms", 5 * MSEC },
		{ "0.5s", 500 * MSEC },
		{ "1h30m", 90 * MINUTE },
		{ "1d", 24 * HOUR },
		{ "2w", 14 * DAY },
		{ "36500d", 36500 * DAY },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		usec_t value = -1;
		cr_expect(parse_duration(rows[i].text, &value, NULL) == 0 && value == rows[i].want, "%s",
			  rows[i].text);
	}
}

Test(quantity, a_bad_duration_gives_its_cause) {
	static const char *const rows[][2] = {
		{ "30", "needs a unit" },
		{ "0.5", "needs a unit" },
		{ "", "such as" },
		{ "s", "such as" },
		{ "1h30", "such as" },
		{ "-1s", "such as" },
		{ "1 s", "such as" },
		{ "1M", "such as" },
		{ "1,5s", "such as" },
		{ "1.2.3s", "such as" },
		{ "5min", "such as" },
		{ "36500d1s", "at most" },
		{ "99999999999999999999999w", "at most" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		usec_t value = -1;
		Error error = {};
		cr_expect(parse_duration(rows[i][0], &value, &error) < 0 && value == -1, "%s", rows[i][0]);
		expect_contains(error.message, rows[i][1]);
	}
}

Test(quantity, a_size_has_a_suffix_and_counts_in_powers_of_1024) {
	static const struct {
		const char *text;
		int64_t want; /* -1: refused */
	} rows[] = {
		{ "0B", 0 },         { "7b", 7 },       { "1K", 1024 },        { "1kb", 1024 },
		{ "1.5 KiB", 1536 }, { "2M", 2 << 20 }, { "1G", 1 << 30 },     { "1TiB", INT64_C(1) << 40 },
		{ "0", -1 },         { "1024", -1 },    { "K", -1 },           { "-1K", -1 },
		{ "1Ki", -1 },       { "1P", -1 },      { "9999999999T", -1 },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		int64_t value = -1;
		cr_expect_eq(parse_size(rows[i].text, &value, NULL) < 0, rows[i].want < 0, "%s",
			     rows[i].text);
		cr_expect_eq(value, rows[i].want, "%s", rows[i].text);
	}
}

Test(quantity, a_duration_is_shown_in_its_two_largest_units) {
	static const struct {
		usec_t duration;
		const char *want;
	} rows[] = {
		{ -1, "0s" },
		{ 0, "0s" },
		{ MSEC - 1, "999us" },
		{ SECOND - 1, "999ms" },
		{ SECOND, "1s" },
		{ 1500 * MSEC, "1.5s" },
		{ MINUTE - 1, "59s" },
		{ MINUTE, "1m" },
		{ 90 * MINUTE + SECOND, "1h30m" },
		{ 25 * HOUR, "1d1h" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		Formatted shown = format_duration(rows[i].duration);
		cr_expect_str_eq(shown.text, rows[i].want);
	}
}

Test(quantity, timestamps_are_rfc_3339) {
	static const char *const same[] = { "2001-09-09T01:46:40Z", "2001-09-09T01:46:40.25Z",
					    "2001-09-09T03:46:40+02:00" };
	const usec_t moment = 1000000000 * SECOND;
	const Formatted shown = format_timestamp(moment);
	usec_t value;

	cr_expect_str_eq(shown.text, same[0]);
	for (size_t i = 0; i < COUNT(same); i++)
		cr_expect(parse_timestamp(same[i], &value) == 0 && value == moment, "%s", same[i]);
	cr_expect_eq(parse_timestamp("2001-09-09T01:46:40", &value), -EINVAL);
}

Test(quantity, a_percentage_never_rounds_to_all_or_nothing) {
	static const struct {
		double share;
		const char *text;
	} rows[] = {
		{ 1, "100%" },      { 1 - 1e-15, "99.99%" }, { 0.99899, "99.89%" }, { 5.0 / 6, "83.33%" },
		{ 0.57, "57.00%" }, { 0.0001, "0.01%" },     { 1e-9, "<0.01%" },    { 0, "0%" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		const Formatted result = format_percent(rows[i].share);
		cr_expect_str_eq(result.text, rows[i].text);
	}
}
