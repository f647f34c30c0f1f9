#pragma once

/* What runs on this host, less Sermo: one program for each active unit, and those that no unit runs. */

#include "model/units.h"
#include "setup/residents.h"

/* In the order in which they are listed. */
typedef enum Origin {
	ORIGIN_UNIT,
	ORIGIN_LOOSE,
	ORIGIN_CONTAINER,
	ORIGIN_LOGIN,
} Origin;

typedef struct Program {
	Origin origin;
	const char *unit; /* these two are NULL unless a unit runs it */
	const UnitState *state;
	const Resident *head;     /* the process that does the work; NULL for a unit without one */
	const Resident *launcher; /* the outermost one that waits for the head, or NULL */
	const char *user;
	const char *cwd; /* NULL if we may not look */
	Residents members;
	Listeners listeners; /* by port */
} Program;

typedef struct Scan {
	Program *items;
	size_t count;
	const char *unit_error; /* why the units are unknown, or NULL */
} Scan;

/* `others` are units to ask about besides the active services, such as sockets. It lives in the arena. */
int scan_host(Arena *arena, UnitFinder *finder, const Strings *others, Scan *ret, Error *error);

/* The unit's state if it is active, in the arena; else NULL. */
const UnitState *scan_inspect(Arena *arena, UnitFinder *finder, const char *unit);

/* The unit without ".service". */
const char *unit_stem(Arena *arena, const char *unit);
