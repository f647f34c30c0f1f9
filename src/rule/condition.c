#include "rule/condition.h"

const char *const rule_type_names[] = { "guard", "remediation", "alert", NULL };

static Truth truth_of(bool value) {
	return value ? TRUTH_TRUE : TRUTH_FALSE;
}

static Truth judge_leaf(bool wants_ok, RuleType type, const CheckResult *result) {
	if (!result)
		return TRUTH_PENDING;

	switch (result->status) {
	case CHECK_OK:
		return truth_of(wants_ok);
	case CHECK_NOT_OK:
		return truth_of(!wants_ok);
	case CHECK_REFUSED:
		return type == RULE_REMEDIATION ? TRUTH_UNKNOWN : truth_of(!wants_ok);
	case CHECK_SKIPPED:
		return TRUTH_FALSE;
	case CHECK_UNAVAILABLE:
		/* Being blind is worth telling someone, but is no ground to act on. */
		return type == RULE_ALERT && !wants_ok ? TRUTH_TRUE : TRUTH_UNKNOWN;
	}
	return TRUTH_UNKNOWN;
}

static Judgement judge_list(const Condition *list, RuleType type, ResultFn result_of, const void *userdata) {
	Truth decisive = truth_of(list->kind == CONDITION_OR);
	Judgement whole = { .truth = truth_of(list->kind == CONDITION_AND) };

	FOR_EACH (part, list->parts) {
		Judgement judgement = condition_judge(part, type, result_of, userdata);
		if (judgement.truth == decisive || judgement.truth == TRUTH_PENDING)
			return judgement;
		if (part == list->parts.items ||
		    (judgement.truth == TRUTH_UNKNOWN && whole.truth != TRUTH_UNKNOWN))
			whole = judgement;
	}
	return whole;
}

Judgement condition_judge(const Condition *condition, RuleType type, ResultFn result_of,
			  const void *userdata) {
	Judgement judgement = { .check = condition->check };

	switch (condition->kind) {
	case CONDITION_ACTIVE:
	case CONDITION_FAILED:
		judgement.truth = judge_leaf(condition->kind == CONDITION_ACTIVE, type,
					     result_of(condition->check, userdata));
		break;
	case CONDITION_AND:
	case CONDITION_OR:
		judgement = judge_list(condition, type, result_of, userdata);
		break;
	case CONDITION_NOT:
		judgement = condition_judge(condition->parts.items, type, result_of, userdata);
		if (judgement.truth == TRUTH_TRUE || judgement.truth == TRUTH_FALSE)
			judgement.truth = truth_of(judgement.truth == TRUTH_FALSE);
		break;
	}
	return judgement;
}

size_t condition_count_leaves(const Condition *condition, size_t *check) {
	size_t count = 0;

	if (condition->parts.count == 0) {
		*check = condition->check;
		return 1;
	}
	FOR_EACH (part, condition->parts)
		count += condition_count_leaves(part, check);
	return count;
}

bool condition_reads(const Condition *condition, size_t check) {
	FOR_EACH (part, condition->parts)
		if (condition_reads(part, check))
			return true;
	return condition->parts.count == 0 && condition->check == check;
}
