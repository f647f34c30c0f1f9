#pragma once

#include "backend/backend.h"
#include "model/spec.h"
#include "process/discover.h"
#include "store/store.h"
#include "worker/pool.h"

/* Everything outside the process that cycles and operations reach. It outlives them all. */
typedef struct Site {
	Pool *pool;
	Backend *backend; /* NULL without an init system */
	Controller *controller;
	Store *store; /* NULL if it could not be opened */
	const char *runtime;
	Hashmap heartbeats;
} Site;

static inline bool site_runs(const Site *site, const char *backend) {
	return site->backend && streq(site->backend->type->name, backend);
}

/* Whether anything runs the service, and so can be asked about it and can act on it. */
static inline bool site_has_backend(const Site *site, const ServiceSpec *spec) {
	return site->backend || (spec && spec->control);
}

/* These two go to the service's `control` if it has one, and else to the init system. */
static inline Pending *site_query(const Site *site, const ServiceSpec *spec, UnitStateFn done,
				  void *userdata) {
	return spec->control ? control_query(site->controller, spec->control, done, userdata)
			     : site->backend->type->query(site->backend, spec->unit, done, userdata);
}

static inline Pending *site_watch(const Site *site, const ServiceSpec *spec, UnitStateFn changed,
				  void *userdata) {
	return spec->control ? control_watch(site->controller, spec->control, changed, userdata)
			     : site->backend->type->watch(site->backend, spec->unit, changed, userdata);
}

static inline Discovery site_discovery(const Site *site, const ServiceSpec *spec, const UnitState *unit) {
	return (Discovery){
		.identity = &spec->identity,
		.main_pid = unit->main_pid,
		.cgroup = unit->cgroup,
		.under_systemd = site_runs(site, "systemd"),
		.openrc_service =
			site_runs(site, "openrc") && !(spec->control && unit->cgroup) ? spec->unit : NULL,
	};
}
