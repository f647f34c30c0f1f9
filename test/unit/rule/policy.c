#include "rule/policy.h"

#include "support.h"

Test(policy, names_the_limit_that_lasts_longest) {
	static const struct {
		const char *name;
		Policy policy;
		usec_t now;
		PolicyVerdict want;
	} rows[] = {
		{ "one tick early", { 10 }, 109, { POLICY_COOLDOWN, 110 } },
		{ "cooldown over", { 10 }, 110, { POLICY_ALLOWS, 110 } },
		{ "budget left", { 10, 3, 100 }, 110, { POLICY_ALLOWS, 110 } },
		{ "budget spent", { 10, 2, 100 }, 149, { POLICY_RATE_LIMIT, 150 } },
		{ "window slid", { 10, 2, 100 }, 150, { POLICY_ALLOWS, 150 } },
		{ "cooldown outlasts it", { 60, 2, 100 }, 101, { POLICY_COOLDOWN, 160 } },
		{ "backoff", { 10, .backoff = { 20, 80, 2 } }, 119, { POLICY_BACKOFF, 120 } },
		{ "backoff over", { 10, .backoff = { 20, 80, 2 } }, 120, { POLICY_ALLOWS, 120 } },
		{ "maximum lowered since", { 10, .backoff = { 5, 15, 2 } }, 101, { POLICY_BACKOFF, 115 } },
	};
	const PolicyState state = { { (usec_t[]){ 50, 100 }, 2 }, .backoff = 20 };

	for (size_t i = 0; i < COUNT(rows); i++) {
		PolicyVerdict verdict = policy_judge(&rows[i].policy, &state, rows[i].now);
		cr_expect(verdict.limit == rows[i].want.limit && verdict.until == rows[i].want.until, "%s",
			  rows[i].name);
		cr_expect_eq(policy_judge(&rows[i].policy, &(PolicyState){}, 0).limit, POLICY_ALLOWS);
	}
}

Test(policy, the_gap_grows_to_its_maximum_and_is_never_below_the_cooldown) {
	static const usec_t gaps[] = { 15, 30, 90, 100, 100 };
	const Policy policy = { 15, .backoff = { 10, 100, 3 } };
	PolicyState state = {};
	usec_t now = 0;

	for (size_t i = 0; i < COUNT(gaps); now += gaps[i++]) {
		policy_charge(&policy, &state, now);
		cr_expect_eq(policy_judge(&policy, &state, now).until, now + gaps[i], "action %zu", i);
	}
	policy_state_clear(&state);
}

Test(policy, backoff_ends_after_unbroken_health_as_long_as_the_gap) {
	static const struct {
		usec_t now;
		bool healthy;
		usec_t backoff;
	} steps[] = {
		{ 10, true, 40 }, { 49, true, 40 }, { 50, false, 40 },
		{ 60, true, 40 }, { 99, true, 40 }, { 100, true, 0 },
	};
	const Policy policy = { 10, .backoff = { 20, 100, 2 } };
	PolicyState state = { .backoff = 20, .healthy = true, .healthy_since = -1000 };

	policy_charge(&policy, &state, 0);
	for (size_t i = 0; i < COUNT(steps); i++) {
		cr_expect_eq(policy_observe(&policy, &state, steps[i].healthy, steps[i].now),
			     steps[i].backoff == 0);
		cr_expect_eq(state.backoff, steps[i].backoff, "step %zu", i);
	}
	policy_state_clear(&state);
}

Test(policy, its_history_is_bounded_yet_covers_the_largest_budget) {
	const Policy policy = { 1, POLICY_ACTIONS_MAX, 5000 * DAY };
	PolicyState state = {};

	for (usec_t day = 0; day < 1500; day++)
		policy_charge(&policy, &state, day * DAY);
	cr_expect_eq(state.actions.count, POLICY_ACTIONS_MAX);
	cr_expect_eq(policy_judge(&policy, &state, 1500 * DAY).until, 5500 * DAY);
	policy_state_clear(&state);
}
