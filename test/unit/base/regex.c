#include "base/regex.h"

#include "support.h"

static int match(const char *pattern, const char *subject) {
	const Regex *regex = NULL;

	cr_assert_eq(regex_compile(test_arena(), pattern, &regex, NULL), 0, "%s", pattern);
	return regex_match(regex, subject, strlen(subject));
}

Test(regex, matches_anywhere_in_any_bytes) {
	static const struct {
		const char *pattern;
		const char *subject;
		int want;
	} rows[] = {
		{ "b", "abc", 1 },
		{ "^b", "abc", 0 },
		{ "B", "abc", 0 },
		{ "(?i)B", "abc", 1 },
		{ "\\b\\d+?(?:x)", "a 12x", 1 },
		{ "^.$", "é", 1 },
		{ "ok", "\xff ok \xc3", 1 },
		{ "a$", "a", 1 },
		{ "a$", "a\n", 0 },
	};

	for (size_t i = 0; i < COUNT(rows); i++)
		cr_expect_eq(match(rows[i].pattern, rows[i].subject), rows[i].want, "row %zu", i);
}

Test(regex, a_bad_pattern_says_where) {
	const Regex *regex = NULL;
	Error error;

	cr_expect_eq(regex_compile(test_arena(), "ab(", &regex, &error), -EINVAL);
	expect_contains(error.message, "offset 3");
	cr_expect_null(regex);
}

Test(regex, gives_up_rather_than_backtrack_for_ever) {
	cr_expect_eq(match("^(a+)+$", FORMAT("%s!", repeat("a", 10))), 0);
	cr_expect_eq(match("^(a+)+$", FORMAT("%s!", repeat("a", 100))), -E2BIG);
}
