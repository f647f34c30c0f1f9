#include "rule/policy.h"

#include <string.h>

#include "base/alloc.h"

void policy_state_clear(PolicyState *state) {
	free(state->actions.items);
	*state = (PolicyState){};
}

PolicyState policy_state_copy(const PolicyState *state) {
	PolicyState copy = *state;

	copy.actions.items = NULL;
	copy.actions.count = 0;
	FOR_EACH (action, state->actions)
		*PUSH(copy.actions) = *action;
	return copy;
}

/* The policy may have changed since the state was stored. */
static usec_t current_backoff(const Policy *policy, const PolicyState *state) {
	return MIN(state->backoff, policy->backoff.max);
}

static void consider(PolicyVerdict *verdict, PolicyLimit limit, usec_t until) {
	if (until > verdict->until)
		*verdict = (PolicyVerdict){ limit, until };
}

PolicyVerdict policy_judge(const Policy *policy, const PolicyState *state, usec_t now) {
	PolicyVerdict verdict = { POLICY_ALLOWS, now };
	size_t count = state->actions.count;

	if (count == 0)
		return verdict;

	usec_t last = state->actions.items[count - 1];
	consider(&verdict, POLICY_COOLDOWN, last + policy->cooldown);
	consider(&verdict, POLICY_BACKOFF, last + current_backoff(policy, state));
	if (policy->max_actions > 0 && count >= (size_t)policy->max_actions)
		consider(&verdict, POLICY_RATE_LIMIT,
			 state->actions.items[count - policy->max_actions] + policy->max_actions_window);
	return verdict;
}

int64_t policy_count_recent(const Policy *policy, const PolicyState *state, usec_t now) {
	int64_t count = 0;

	FOR_EACH (at, state->actions)
		count += now - *at < policy->max_actions_window;
	return count;
}

bool policy_is_spent(const Policy *policy, const PolicyState *state, usec_t now) {
	const Policy budget = { .max_actions = policy->max_actions,
				.max_actions_window = policy->max_actions_window };

	return policy_judge(&budget, state, now).limit == POLICY_RATE_LIMIT;
}

void policy_charge(const Policy *policy, PolicyState *state, usec_t now) {
	size_t expired = 0;

	/* A day's worth is kept in any case, so that a budget added by a reload counts them. */
	while (expired < state->actions.count &&
	       (now - state->actions.items[expired] >= MAX(policy->max_actions_window, DAY) ||
		state->actions.count - expired >= POLICY_ACTIONS_MAX))
		expired++;
	state->actions.count -= expired;
	if (expired > 0)
		memmove(state->actions.items, state->actions.items + expired,
			state->actions.count * sizeof(usec_t));
	*PUSH(state->actions) = now;

	double next = MAX((double)state->backoff * policy->backoff.factor, (double)policy->backoff.initial);
	state->backoff = (usec_t)MIN(next, (double)policy->backoff.max);
	state->healthy = false;
}

bool policy_observe(const Policy *policy, PolicyState *state, bool healthy, usec_t now) {
	if (healthy && !state->healthy)
		state->healthy_since = now;
	state->healthy = healthy;

	usec_t gap = MAX(policy->cooldown, current_backoff(policy, state));
	if (!healthy || state->backoff == 0 || now - state->healthy_since < gap)
		return false;
	state->backoff = 0;
	return true;
}
