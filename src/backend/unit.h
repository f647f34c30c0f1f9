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

/* Other units, by what they are to this one. */
typedef enum Relation {
	RELATION_REQUIRES,
	RELATION_BINDS_TO,
	RELATION_PART_OF,
	RELATION_REQUIRED_BY,
	RELATION_BOUND_BY,
	RELATION_CONSISTS_OF,
	RELATION_TRIGGERED_BY,
	RELATION_UPHELD_BY,
	N_RELATIONS,
} Relation;

/* How a watched unit came to be down. It is set for one callback only. */
typedef enum UnitNews {
	NEWS_NONE,
	NEWS_STOPPED,    /* by a job that we did not queue */
	NEWS_FOUND_DOWN, /* while we were not listening; see the backend's read_history() */
} UnitNews;

/* Zero is "no answer". */
typedef struct UnitState {
	bool answered;
	bool loaded; /* the init system knows the unit */
	UnitStatus status;
	bool in_transition; /* starting, stopping, reloading or awaiting an automatic restart */
	bool has_job;
	bool keeps_process; /* unlike a target or a one-shot, it has a process for as long as it is active */
	bool exited;        /* its commands have all ended, and it only counts as active */
	bool is_transient;  /* a stop deletes it */
	bool was_forced;    /* a container or a virtual machine went down without being asked to */
	bool can_reload;
	bool enabled; /* a watch may leave it unset */
	bool send_sigkill;
	pid_t main_pid;
	char active_state[24]; /* the init system's own words */
	char load_state[24];
	char result[32];
	char kill_mode[16];
	char invocation[33]; /* differs for every start */
	char *id;            /* its real name, if it was asked for by an alias */
	char *cgroup;
	char *trouble;      /* why there is no answer; may be NULL */
	usec_t starting_at; /* on clock_now(), or 0: when it last began to start, */
	usec_t started_at;  /* became active, */
	usec_t stopping_at; /* and ceased to be */
	Strings relations[N_RELATIONS];
	UnitNews news;
} UnitState;

void unit_state_clear(UnitState *state);
DEFINE_AUTO_CLEAR(UnitState, unit_state_clear)
void unit_state_assign(UnitState *target, const UnitState *source);

static inline bool unit_is_down(const UnitState *state) {
	return state->status == UNIT_INACTIVE || state->status == UNIT_FAILED;
}

/* Whether nobody started or stopped the unit between two looks at it. */
bool unit_is_same_run(const UnitState *a, const UnitState *b);

/* Debian's postgresql.service, say: it runs /bin/true, and the servers are its instances. */
static inline bool unit_is_umbrella(const UnitState *state) {
	return state->relations[RELATION_CONSISTS_OF].count > 0 && !state->keeps_process &&
	       state->main_pid == 0;
}

static inline const char *unit_trouble(const UnitState *state) {
	return state->trouble ?: "the init system does not answer";
}

/* What completes "the unit is …": "active", "failed (exit-code)", "activating", "not-found". */
char *unit_state_describe(const UnitState *state);
