#pragma once

/* The steps of our own operation, shown on a terminal as they run. */

#include "ctl/client.h"

typedef struct Progress {
	sd_bus_slot *slot;
	const char *action;
	const char *caller;
	usec_t step_began;
	bool line_open; /* a running step waits to be overwritten by its end */
} Progress;

/* Call before the operation is asked for, or its first steps are missed. Without a terminal it is idle. */
void progress_begin(Progress *progress, const Client *client, const char *action);
void progress_end(Progress *progress);
