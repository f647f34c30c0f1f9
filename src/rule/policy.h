#pragma once

/* How often Sermo may act on a service by itself. */

#include "base/clock.h"

#define POLICY_ACTIONS_MAX 1000

typedef struct Backoff {
	usec_t initial; /* 0: no backoff */
	usec_t max;
	double factor;
} Backoff;

typedef struct Policy {
	usec_t cooldown;
	int64_t max_actions; /* 0: unlimited */
	usec_t max_actions_window;
	Backoff backoff;
} Policy;

/* Zero is a service that Sermo has never acted on. */
typedef struct PolicyState {
	struct {
		usec_t *items;
		size_t count;
	} actions; /* oldest first */
	usec_t backoff;
	bool healthy;
	usec_t healthy_since;
} PolicyState;

void policy_state_clear(PolicyState *state);
PolicyState policy_state_copy(const PolicyState *state);

typedef enum PolicyLimit {
	POLICY_ALLOWS,
	POLICY_COOLDOWN,
	POLICY_BACKOFF,
	POLICY_RATE_LIMIT,
} PolicyLimit;

typedef struct PolicyVerdict {
	PolicyLimit limit; /* of those that apply, the one that lasts longest */
	usec_t until;
} PolicyVerdict;

PolicyVerdict policy_judge(const Policy *policy, const PolicyState *state, usec_t now);
/* Those within max_actions_window. */
int64_t policy_count_recent(const Policy *policy, const PolicyState *state, usec_t now);
/* Whether max_actions forbids another action, whatever else does too. */
bool policy_is_spent(const Policy *policy, const PolicyState *state, usec_t now);
/* Counts an attempt that has passed the gates, whatever becomes of it. */
void policy_charge(const Policy *policy, PolicyState *state, usec_t now);
/* Ends the backoff once the service has been healthy for as long as the gap. Returns whether it did. */
bool policy_observe(const Policy *policy, PolicyState *state, bool healthy, usec_t now);
