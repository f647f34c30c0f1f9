#pragma once

/*
 * What the two types behind a service's `control` share. Each looks at its container or domain, does what the
 * variable CONTROL_VERB asks, and is OK if the engine answered and agreed. src/control calls them.
 */

#include "backend/unit.h"
#include "check/type.h"

#define CONTROL_VERB "verb"
/* The run that a stop or a kill is meant for. Any other is left alone. */
#define CONTROL_RUN "run"

typedef enum ControlVerb {
	CONTROL_LOOK,
	CONTROL_LOOK_CLOSELY, /* also for a stop that someone has asked for, and that is not yet done */
	CONTROL_START,
	CONTROL_STOP, /* only asks, and sets no timeout after which the engine would kill */
	CONTROL_KILL,
	CONTROL_RESUME,
	CONTROL_LIST, /* all names, each ended by a NUL, in the result's memory */
} ControlVerb;

extern const char *const control_verb_names[];
extern const Field container_fields[], domain_fields[];

/* A container or a domain at one moment. */
typedef struct Sight {
	bool exists;
	UnitStatus status; /* UNIT_UNKNOWN while it is in transition */
	char word[24];     /* the engine's own for that state */
	char result[32];   /* how a failed one ended */
	char run[33];      /* differs for every start */
	pid_t pid;         /* by the engine's account, which may be on another host */
	char mark[80];     /* the name of its control group contains this */
	bool is_transient; /* a stop deletes it */
	bool is_being_stopped;
	bool was_forced;   /* by a kill, a destroy, a save or a migration */
	bool was_stopped;  /* on purpose */
	usec_t started_at; /* these three are on the wall clock, and 0 if unknown */
	usec_t ended_at;
	usec_t stop_asked_at;
} Sight;

void sight_report(const Sight *sight, CheckResult *result);
Sight sight_from(const CheckResult *result);

ControlVerb control_verb(const CheckContext *context);
/* Whether there is something to do for a verb that acts. If not, it has concluded the result. */
bool control_has_work(const CheckContext *context, const Sight *sight, CheckResult *result);
