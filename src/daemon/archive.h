#pragma once

/* What becomes of events after they have happened: the file `engine.events`, expiry, and deletion by hand. */

#include "daemon/manager.h"
#include "store/history.h"

typedef struct Archive Archive;

/* Before the manager exists, so that the file gets its first events too. */
Archive *archive_new(const Generation *generation);
void archive_attach(Archive *archive, Manager *manager);
void archive_free(Archive *archive);

/* These three do nothing without an archive. */
void archive_configure(Archive *archive, const Generation *generation);
void archive_add(Archive *archive, const Event *event);
/* Ends every clearing and compaction, as a failure. */
void archive_stop(Archive *archive);

typedef struct Cleanup {
	int64_t n_events;
	Compaction history;
	int64_t bytes_freed;
} Cleanup;

typedef void (*CleanupFn)(const char *failure, const Cleanup *cleanup, void *userdata);

/* These need a store, and each ends in an event. Cancelling the handle leaves the work running. */
Pending *archive_clear_events(Archive *archive, usec_t before, const Caller *caller, CleanupFn done,
			      void *userdata);
/* With a `before` of 0, only what has expired is deleted. */
Pending *archive_compact(Archive *archive, usec_t before, const Caller *caller, CleanupFn done,
			 void *userdata);
