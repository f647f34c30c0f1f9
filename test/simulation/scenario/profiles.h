#pragma once

/*
 * The configurations that a history moves between. The YAML is written from this table, and the oracle
 * reads the table, so a mistake in the loader is no excuse.
 */

#include "model/generation.h"
#include "world/world.h"

typedef enum Killing {
	KILL_NEVER,  /* though `kill_only_if` lists the server */
	KILL_LISTED, /* the server and the delegated workload are listed, as the server's user */
	KILL_AUTO,
} Killing;

typedef struct Profile {
	bool absent;
	Action remedy;   /* what its rule does about a failing check; ACTION_NONE for no rule */
	unsigned cycles; /* of the rule's window */
	bool dry_run;
	bool preflight;
	ActionSet guard; /* as it is written */
	bool strict;
	bool verify;
	usec_t cooldown;
	unsigned max_actions;
	Killing killing;
	bool reaps; /* every program, as the server's user */
	bool reloads_by_signal;
	bool restarts_natively;
	bool cascades; /* to the other service */
	usec_t start_grace;
	bool has_maintenance;
} Profile;

#define BUDGET_WINDOW (3 * MINUTE)
#define GRACEFUL_TIMEOUT (400 * MSEC)
#define TERM_TIMEOUT (300 * MSEC)
/* Since midnight UTC. */
#define MAINTENANCE_FROM (12 * HOUR + 1 * MINUTE)
#define MAINTENANCE_TO (12 * HOUR + 2 * MINUTE)

typedef struct Setup {
	Profile profiles[UNIT_COUNT];
	Generation *generation;
} Setup;

void setups_load(void);
void setups_free(void);
const Setup *setup_pick(void);
/* One in which no service is absent. */
const Setup *setup_with_all(void);
const Setup *setup_of(const Generation *generation);
void setup_trace(const Setup *setup);
