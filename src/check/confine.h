#pragma once

/*
 * Runs part of a check in a child without root, which holds no descriptor but its line to this process
 * and dies with it. This process opens the context's grants when asked, keeps the deadline, and trusts
 * nothing that the child says. The task can start no process: see FILTER_NETWORK.
 */

#include "base/user.h"
#include "check/grant.h"

typedef void (*ConfinedTask)(const void *argument, const CheckContext *context, CheckResult *result);

/* The child runs as the network workers' user. Its result replaces `result`, which is unavailable if it
 * crashes or overstays. */
void confine(ConfinedTask task, const void *argument, const CheckContext *context, CheckResult *result);

/* For what cannot be passed as a descriptor. Returns whether to go on; if not, it has concluded. */
typedef bool (*ConfinedOpening)(const void *argument, const CheckContext *context, CheckResult *result);

/* The same for a child that runs `opening` before it gives up root. */
void confine_after(ConfinedOpening opening, ConfinedTask task, const void *argument,
		   const CheckContext *context, CheckResult *result);

/* For an opening that changes any of its user or group IDs, after which it would outlive its parent. */
int confined_tie_to_parent(void);

/* For grant_take(). `index` is a position in the context's grants. */
bool is_confined(void);
int confined_ask(size_t index, usec_t deadline);
