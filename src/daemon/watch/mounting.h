#pragma once

/*
 * A person's request to a watch with `mount`. A path has one at a time, which outlives its caller and is
 * bound by neither panic mode nor a dry run. An unmount tries the gentlest way first, and then those that
 * were asked for: signals, force, laziness.
 */

#include "daemon/watch/watch.h"

typedef enum MountVerb {
	VERB_MOUNT,
	VERB_UMOUNT,
	VERB_BLOCKERS, /* it only looks, and logs no event */
	VERB_ALERT,    /* writes to the blockers' terminals */
} MountVerb;

/* As events and polkit's `verb` call them. */
extern const char *const mount_verb_names[];

typedef struct MountRequest {
	MountVerb verb;
	bool force;
	bool lazy;
	bool kill_blockers;
} MountRequest;

typedef struct MountOutcome {
	MountVerb verb;
	const WatchSpec *spec;
	const char *status; /* ok, blocked or failed */
	const char *message;
	const char *output;
	uint32_t users;
	bool forced;
	bool lazy;
	struct {
		pid_t *items;
		size_t count;
	} signalled;
	const Incidents *blockers; /* those that are left; see check/action/mount-blockers.h */
} MountOutcome;

typedef struct Mounting Mounting;
typedef void (*MountDoneFn)(const MountOutcome *outcome, void *userdata);

/* The callback comes from the loop. Cancelling the handle only silences it. */
Pending *mounting_start(Watch *watch, const MountRequest *request, const Caller *caller, MountDoneFn done,
			void *userdata);
/* Gives up those of this watch. */
void mountings_abandon(Watch *watch);
