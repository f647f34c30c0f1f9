#include "check/assertion.h"
#include "fixture.h"

Test(assertion, compares_numbers_as_numbers_and_the_rest_as_text) {
	static const struct {
		const char *text;
		const char *op;
		const char *value;
		int want;
	} rows[] = {
		{ "1.0", "==", "1", 1 },
		{ "1.0", "!=", "1", 0 },
		{ "9007199254740993", "==", "9007199254740992", 0 },
		{ "ok", "==", "ok", 1 },
		{ "OK", "==", "ok", 0 },
		{ "okay", "!=", "ok", 1 },
		{ "", "==", "", 1 },
		{ "", "==", "0", 0 },
		{ "10", ">", "9", 1 },
		{ "9", ">", "9", 0 },
		{ "9", ">=", "9", 1 },
		{ "8.9", ">=", "9", 0 },
		{ "-1", "<", "0", 1 },
		{ "0", "<", "0", 0 },
		{ "0", "<=", "0", 1 },
		{ "1e3", "<=", "999", 0 },
		{ "many", "<=", "9", 0 },
		{ "nan", ">=", "0", 0 },
		{ "all good", "contains", "l g", 1 },
		{ "all good", "contains", "bad", 0 },
		{ "v12", "=~", "^v\\d+$", 1 },
		{ "v12x", "=~", "^v\\d+$", 0 },
		{ "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!", "=~", "^(a+)+$", -E2BIG },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		const char *yaml = FORMAT("{op: '%s', value: '%s'}", rows[i].op, rows[i].value);
		Assertion assertion = {};

		field_type_assertion.parse(test_parser(), test_yaml(yaml), &(Field){}, &assertion);
		cr_assert_str_empty(test_errors());
		cr_expect_eq(assertion_test(&assertion, rows[i].text, strlen(rows[i].text)), rows[i].want,
			     "'%s' %s", rows[i].text, yaml);
	}
}

Test(assertion, sees_past_a_nul) {
	cr_expect_eq(assertion_test(&(Assertion){ OPERATOR_EQUAL, "1" }, "1\0x", 3), 0);
	cr_expect_eq(assertion_test(&(Assertion){ OPERATOR_CONTAINS, "x" }, "1\0x", 3), 1);
}

Test(assertion, is_judged_at_load) {
	static const Rejection rows[] = {
		{ "expect_latency: 5", "expected a comparison such as" },
		{ "expect_latency: {value: 5}", "the key 'op' is required" },
		{ "expect_latency: {op: '<'}", "the key 'value' is required" },
		{ "expect_latency: {op: '=', value: 5}", "expected one of ==, !=" },
		{ "expect_latency: {op: '<', value: 5ms}", "'<' needs a number; found '5ms'" },
		{ "expect_latency: {op: '<', value: null}", "'<' needs a number" },
		{ "expect: {role: {op: '=~', value: '('}}", "invalid regular expression" },
		{ "expect: {role: [a]}", "found a list" },
		{ "expect: {rol: master}", "did you mean 'role'?" },
		{ "expect: master", "expected a mapping" },
	};

	expect_rejections("type: redis", rows, COUNT(rows));
}
