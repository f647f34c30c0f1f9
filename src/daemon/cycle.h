#pragma once

/* When a service is looked at: on a fixed grid, and at once when its unit changes. */

#include "daemon/service.h"

void cycle_init(Service *service);
void cycle_clear(Service *service);

/* Sets the grid for the spec in force, and looks at once at whatever has no result. */
void cycle_schedule(Service *service);
/* Starts one off the grid, as soon as no other and no operation runs. */
void cycle_request(Service *service, CycleKind kind);
/* Starts the one that had to wait, if there is one. */
void cycle_start_wanted(Service *service);
/* Drops the running cycle, with its results. */
void cycle_abandon(Service *service);
/* The same, and leaves the grid. */
void cycle_stop(Service *service);
