#pragma once

/* Deleting events and giving space back, in steps so small that no operation waits long behind one. */

#include "store/store.h"

/* Which events go. */
typedef struct Pruning {
	usec_t before;   /* those that are older, on the wall clock... */
	int64_t last_id; /* ...and have no higher ID */
	int64_t kept;    /* and, unless this is 0, the oldest of those that are beyond this number */
} Pruning;

/* After a failure, `amount` is what had been done until then. */
typedef void (*TidiedFn)(const char *failure, int64_t amount, void *userdata);

/* Its amount is in events. Cancelling ends it after the current step. */
Pending *store_prune_events(Store *store, const Pruning *pruning, TidiedFn done, void *userdata);
/* Returns the file's free pages to the file system. Its amount is in bytes. */
Pending *store_vacuum(Store *store, TidiedFn done, void *userdata);
