#pragma once

/* One lock file: its format, and whether it still holds. */

#include "base/clock.h"
#include "base/error.h"
#include "process/proc.h"

typedef enum LockState {
	LOCK_ACTIVE,
	LOCK_STALE,
	LOCK_EXPIRED,
} LockState;

extern const char *const lock_state_names[];

typedef struct Lock {
	char *service;
	char *name; /* NULL for the service's unnamed lock */
	char *reason;
	ProcessHandle owner; /* PID 0: it has none */
	ProcessHandle child;
	char *unit;       /* of a fence, which no process owns: it holds while this unit runs */
	char *invocation; /* of a fence: differs each time that it is taken */
	char *boot_id;
	int64_t expires_boottime; /* seconds since boot; 0 for never */
	usec_t created_at;        /* wall clock, for display */
	usec_t expires_at;

	/* Not in the file. */
	char *path;
	LockState state;
	const char *stale_reason;
} Lock;

void lock_clear(Lock *lock);
DEFINE_AUTO_CLEAR(Lock, lock_clear)

/*
 * Reads and judges the file at `lock->path`. Returns false if there is none. One that cannot be read or
 * understood is active, with that as its reason.
 */
bool lock_read(Lock *lock);
/* Writes `lock->path`, whole or not at all, by way of `draft_path`. -EEXIST if it is there already. */
int lock_write(const Lock *lock, const char *draft_path, Error *error);

/* "lock db.backup is held by pid 12 for another 5m (nightly dump)". */
char *lock_describe(const Lock *lock);
