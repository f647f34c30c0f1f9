#pragma once

/* What the files of the systemd backend share. */

#include "backend/backend.h"
#include "base/hashmap.h"
#include "base/list.h"
#include "systemd/connection.h"

typedef struct Systemd {
	Backend backend;
	Connection *connection;
	List watches;
	Hashmap watches_by_path; /* to the first of a chain, since services may share a unit */
	List jobs;
} Systemd;

static inline Systemd *systemd_of(Backend *backend) {
	return CONTAINER_OF(backend, Systemd, backend);
}

Pending *systemd_query(Backend *backend, const char *unit, UnitStateFn done, void *userdata);
/*
 * The same without `enabled`, and cheaper for systemd, but over many calls: a change that is signalled
 * meanwhile may be missing from the result. `unit` must outlive it.
 */
Pending *systemd_glance(Systemd *systemd, const char *unit, UnitStateFn done, void *userdata);
Pending *systemd_query_shutdown(Backend *backend, ShutdownFn done, void *userdata);
int systemd_read_history(const char *unit, UnitHistory *ret);

Pending *systemd_watch(Backend *backend, const char *unit, UnitStateFn changed, void *userdata);
void systemd_watches_apply(Systemd *systemd, sd_bus_message *properties_changed);
void systemd_watches_note_job(Systemd *systemd, const char *unit, bool is_foreign_success);
void systemd_watches_refresh(Systemd *systemd, const char *unit);
void systemd_watches_refresh_all(Systemd *systemd, bool lost_signals);

Pending *systemd_run_job(Backend *backend, const char *unit, JobVerb verb, JobEndFn done, void *userdata);
void systemd_jobs_end(Systemd *systemd, const char *job_path, const char *result);
/* Whether that job is one of ours. */
bool systemd_jobs_concern(Systemd *systemd, const char *unit, const char *job_path);
/* Their JobRemoved may have been lost. */
void systemd_jobs_poll(Systemd *systemd);
