#pragma once

/* What the files of this folder share. */

#include "check/action/control.h"
#include "check/run.h"
#include "control/control.h"

/* controller.c. `invocation` may be NULL. */
Pending *controller_submit(Controller *controller, const Control *control, ControlVerb verb,
			   const char *invocation, CheckDoneFn done, void *userdata);
/* So that this stop is not taken for somebody else's job. */
void controller_note_own_stop(Controller *controller, const Control *control, const char *invocation);

/* The latest stop that we asked for. */
typedef struct OwnStop {
	uint64_t subject; /* the fingerprint of its control */
	char invocation[sizeof((UnitState){}).invocation];
	usec_t asked_at; /* on the wall clock */
} OwnStop;

/* state.c. What a look has found. `known` is the state before it; that and `own` may be NULL. */
UnitState control_state_from(const CheckResult *result, const UnitState *known, const OwnStop *own);
