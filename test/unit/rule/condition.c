#include "rule/condition.h"

#include "support.h"

#define NO TRUTH_FALSE
#define YES TRUTH_TRUE
#define MAYBE TRUTH_UNKNOWN
#define WAIT TRUTH_PENDING

/* Check N is the one whose `active` has the truth N. */
static const CheckResult *result_with_truth(size_t check, const void *userdata) {
	static const CheckResult results[] = {
		[MAYBE] = { CHECK_UNAVAILABLE },
		[NO] = { CHECK_NOT_OK },
		[YES] = { CHECK_OK },
	};
	return check == WAIT ? NULL : &results[check];
}

static const CheckResult *given_result(size_t check, const void *userdata) {
	return userdata;
}

static Judgement combine(ConditionKind kind, Truth left, Truth right) {
	Condition parts[] = { { CONDITION_ACTIVE, left }, { CONDITION_ACTIVE, right } };
	const Condition whole = { kind, .parts = { parts, kind == CONDITION_NOT ? 1 : 2 } };

	return condition_judge(&whole, RULE_REMEDIATION, result_with_truth, NULL);
}

Test(condition, a_leaf_needs_evidence_unless_it_only_alerts) {
	static const struct {
		CheckStatus status;
		RuleType type;
		Truth active;
		Truth failed;
	} rows[] = {
		{ CHECK_OK, RULE_REMEDIATION, YES, NO },
		{ CHECK_NOT_OK, RULE_REMEDIATION, NO, YES },
		{ CHECK_SKIPPED, RULE_REMEDIATION, NO, NO },
		{ CHECK_SKIPPED, RULE_ALERT, NO, NO },
		{ CHECK_UNAVAILABLE, RULE_REMEDIATION, MAYBE, MAYBE },
		{ CHECK_UNAVAILABLE, RULE_GUARD, MAYBE, MAYBE },
		{ CHECK_UNAVAILABLE, RULE_ALERT, MAYBE, YES },
		{ CHECK_REFUSED, RULE_REMEDIATION, MAYBE, MAYBE },
		{ CHECK_REFUSED, RULE_GUARD, NO, YES },
		{ CHECK_REFUSED, RULE_ALERT, NO, YES },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		const CheckResult result = { rows[i].status };
		Judgement active = condition_judge(&(Condition){ CONDITION_ACTIVE }, rows[i].type,
						   given_result, &result);
		Judgement failed = condition_judge(&(Condition){ CONDITION_FAILED }, rows[i].type,
						   given_result, &result);
		cr_expect(active.truth == rows[i].active && failed.truth == rows[i].failed, "row %zu", i);
	}
}

Test(condition, logic_has_three_values_and_asks_for_no_probe_it_can_spare) {
	static const struct {
		Truth left;
		Truth right;
		Truth both;
		Truth either;
	} rows[] = {
		{ YES, YES, YES, YES },    { YES, NO, NO, YES },           { YES, MAYBE, MAYBE, YES },
		{ YES, WAIT, WAIT, YES },  { NO, YES, NO, YES },           { NO, NO, NO, NO },
		{ NO, MAYBE, NO, MAYBE },  { NO, WAIT, NO, WAIT },         { MAYBE, YES, MAYBE, YES },
		{ MAYBE, NO, NO, MAYBE },  { MAYBE, MAYBE, MAYBE, MAYBE }, { MAYBE, WAIT, WAIT, WAIT },
		{ WAIT, YES, WAIT, WAIT }, { WAIT, NO, WAIT, WAIT },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		Judgement both = combine(CONDITION_AND, rows[i].left, rows[i].right);
		Judgement either = combine(CONDITION_OR, rows[i].left, rows[i].right);
		cr_expect(both.truth == rows[i].both && either.truth == rows[i].either, "row %zu", i);
		cr_expect(both.check == rows[i].both && either.check == rows[i].either,
			  "row %zu blames another check", i);
	}
}

Test(condition, negation_keeps_what_is_not_known) {
	static const Truth rows[][2] = { { YES, NO }, { NO, YES }, { MAYBE, MAYBE }, { WAIT, WAIT } };

	for (size_t i = 0; i < COUNT(rows); i++)
		cr_expect_eq(combine(CONDITION_NOT, rows[i][0], NO).truth, rows[i][1], "row %zu", i);
}
