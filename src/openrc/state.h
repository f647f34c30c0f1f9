#pragma once

/* A service's state: OpenRC's marks, corrected by what /proc shows. Nothing here runs a program. */

#include "backend/backend.h"
#include "openrc/trail.h"

/* A daemon may write its pidfile after its start has returned. It has this long to. */
#define PIDFILE_GRACE (3 * SECOND)

typedef struct Reading {
	UnitState unit;
	Script script; /* these two are the trail's, brought up to date */
	Run run;
	bool is_marked;     /* as started, which a crash does not change */
	bool awaits_daemon; /* it is activating only because its process is not there yet */
	bool wants_verdict; /* only the script can say whether it runs; `unit` rests on the last verdict */
} Reading;

static inline void reading_clear(Reading *reading) {
	unit_state_clear(&reading->unit);
	*reading = (Reading){};
}
DEFINE_AUTO_CLEAR(Reading, reading_clear)

/* All but the relations. */
Reading state_read(const char *unit, const Trail *trail);

int state_read_history(const char *unit, UnitHistory *ret);
bool state_is_shutting_down(void);
