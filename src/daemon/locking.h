#pragma once

/* Takes and releases named locks for a client, waiting where the lock files say "not now". */

#include "daemon/service.h"

/* Copied by both functions. */
typedef struct LockOrder {
	LockRequest lock;     /* its `service` is filled in; for a release, only `name` and `owner` count */
	ProcessHandle client; /* nothing is taken for a client that has gone */
	usec_t patience;
	Caller caller;
	bool spares_active; /* a release removes only a lock that is stale or expired */
} LockOrder;

/*
 * On success `r` is 0 or, after a release, whether there was a lock, and `message` the file's path if one
 * was taken. -EEXIST and -EBUSY mean "blocked".
 */
typedef void (*LockDoneFn)(int r, const char *message, void *userdata);

Pending *locking_take(Service *service, const LockOrder *order, LockDoneFn done, void *userdata);
/* With an owner, only that process's lock. */
Pending *locking_release(Service *service, const LockOrder *order, LockDoneFn done, void *userdata);

/* Reads the service's locks, tells the bus, and takes up whatever waited for them to end. */
void locking_review(Service *service);
