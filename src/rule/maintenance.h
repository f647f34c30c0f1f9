#pragma once

/* Times of the week during which Sermo leaves a service alone. */

#include "base/clock.h"
#include "base/wire.h"

typedef struct MaintenanceWindow {
	unsigned days;        /* bit 0 is Monday: the day on which it opens */
	int64_t from;         /* minutes after midnight */
	int64_t to;           /* on the next day unless it is after `from` */
	const char *timezone; /* NULL for the host's */
} MaintenanceWindow;

typedef struct Maintenance {
	MaintenanceWindow *items;
	size_t count;
} Maintenance;

/*
 * When, on the wall clock, the open window closes; 0 if none is open. A change of the clocks never shortens
 * a window: a time that is missing or repeated opens it at the earlier reading, and closes it at the later.
 *
 * The C library knows only one time zone at a time, so this sets TZ. Only a worker may call it.
 */
usec_t maintenance_open_until(const Maintenance *maintenance, usec_t wall);

void maintenance_encode(const Maintenance *maintenance, Buffer *message);
Maintenance maintenance_decode(Arena *arena, Wire *wire);
