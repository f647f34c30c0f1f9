#pragma once

/* What the files of the OpenRC backend share. */

#include "openrc/deptree.h"
#include "openrc/state.h"

typedef struct Openrc {
	Backend backend;
	Trails *trails;
	Deptree deptree;
	List launches;
} Openrc;

static inline Openrc *openrc_of(Backend *backend) {
	return CONTAINER_OF(backend, Openrc, backend);
}

/* The callback may take things out of the reading. */
typedef void (*ReadingFn)(Reading *reading, void *userdata);

/* At once, so on the script's last verdict. */
Reading openrc_read_now(Openrc *openrc, Trail *trail);
/* Asks the script where that is needed. */
Pending *openrc_read(Openrc *openrc, Trail *trail, ReadingFn done, void *userdata);
Pending *openrc_query(Backend *backend, const char *unit, UnitStateFn done, void *userdata);
Pending *openrc_query_shutdown(Backend *backend, ShutdownFn done, void *userdata);

Pending *openrc_watch(Backend *backend, const char *unit, UnitStateFn changed, void *userdata);
void openrc_watches_refresh(Trail *trail);
void openrc_watches_refresh_soon(Trail *trail);
void openrc_watches_doubt(Trail *trail);

Pending *openrc_run_job(Backend *backend, const char *unit, JobVerb verb, JobEndFn done, void *userdata);
