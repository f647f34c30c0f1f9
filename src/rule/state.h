#pragma once

/* Chooses the one word that sums a service up. */

#include "backend/unit.h"
#include "base/states.h"

typedef struct StateFacts {
	bool disabled;
	bool paused;
	bool observed;    /* a cycle has ended since monitoring began */
	bool has_backend; /* without one, the checks alone decide */
	UnitStatus unit;
	bool expects_process;
	bool process_found;
	bool exact_process_found; /* by a strict selector */
	bool checks_pending;      /* some check has no result yet */
	bool required_fails;
	bool required_unavailable;
	bool check_warns;        /* one is unavailable, or one that is not required fails */
	bool function_confirmed; /* of the checks that do not merely ask the init system, some pass and none
				    fails */
} StateFacts;

ServiceState state_decide(const StateFacts *facts);
/* The unit is active and every required check passes. */
bool state_is_healthy(const StateFacts *facts);
