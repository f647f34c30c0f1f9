#pragma once

/* Finds a service's processes. It reads all of /proc afresh and may block, so a worker calls it. */

#include "process/identity.h"
#include "process/roster.h"

typedef struct Discovery {
	const Identity *identity;
	pid_t main_pid;     /* by the init system's account, or 0 */
	const char *cgroup; /* of the unit, or NULL */
	bool under_systemd;
	ProcessHandles remembered;
	bool with_details; /* arguments and account names, for display */
} Discovery;

/* Doubt is an error, never an empty list. A process of another unit or container is never listed. */
int discover(const Discovery *discovery, Roster *ret, Error *error);
