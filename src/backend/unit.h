#pragma once

/* What an init system says about a unit at one moment. */

#include <sys/types.h>

#include "base/clock.h"
#include "base/strings.h"

/* A unit that is in transition, not loaded or unanswered is unknown, which never means down. */
typedef enum UnitStatus {
	UNIT_UNKNOWN,
	UNIT_ACTIVE,
	UNIT_INACTIVE,
	UNIT_FAILED,
	UNIT_PAUSED,
} UnitStatus;

/* NULL-terminated, in the order of the enum. */
extern const char *const unit_status_names[];

/* Zero is "no answer". */
typedef struct UnitState {
	bool answered;
	bool loaded; /* the init system knows the unit */
	UnitStatus status;
	bool in_transition; /* starting, stopping, reloading or awaiting an automatic restart */
	bool has_job;
	bool can_reload;
	bool enabled;
	bool send_sigkill;
	pid_t main_pid;
	char active_state[24]; /* the init system's own words */
	char load_state[24];
	char result[32];
	char kill_mode[16];
	char invocation[33]; /* differs for every start */
	char *id;            /* its real name, if it was asked for by an alias */
	char *cgroup;
	Strings consists_of;
	Strings bound_by;
} UnitState;

void unit_state_clear(UnitState *state);
DEFINE_AUTO_CLEAR(UnitState, unit_state_clear)
void unit_state_assign(UnitState *target, const UnitState *source);

static inline bool unit_is_down(const UnitState *state) {
	return state->status == UNIT_INACTIVE || state->status == UNIT_FAILED;
}

/* What completes "the unit is …": "active", "failed (exit-code)", "activating", "not-found". */
char *unit_state_describe(const UnitState *state);
