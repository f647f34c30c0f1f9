#pragma once

/* Finds a service's processes. This may block, so a worker calls it. */

#include "process/authority.h"
#include "process/identity.h"
#include "process/roster.h"

typedef struct Discovery {
	const Identity *identity;
	pid_t main_pid;     /* by the init system's account, or 0 */
	const char *cgroup; /* of the unit, or NULL */
	bool under_systemd;
	const char *openrc_service; /* the unit under OpenRC, else NULL */
	ProcessHandles remembered;
	bool with_details; /* arguments and account names, for display */
	KillAuthority authority;
	/*
	 * 0 reads all of /proc afresh, as an operation must. A check passes the moment when it was asked, and
	 * is answered from the unit's control group alone, or else from a scan that it shares with others.
	 */
	usec_t asked_at;
} Discovery;

void discovery_encode(const Discovery *discovery, Buffer *message);
/* It lives in the arena and the message. */
const Discovery *discovery_decode(Arena *arena, Wire *wire);

/* Doubt is an error, never an empty list. A process of another unit or container is never listed. */
int discover(const Discovery *discovery, Roster *ret, Error *error);
