#pragma once

#include "backend/backend.h"
#include "process/discover.h"
#include "store/store.h"
#include "worker/pool.h"

/* Everything outside the process that cycles and operations reach. It outlives them all. */
typedef struct Site {
	Pool *pool;
	Backend *backend; /* NULL without an init system */
	Store *store;     /* NULL if it could not be opened */
	const char *runtime;
} Site;

static inline Discovery site_discovery(const Site *site, const Identity *identity, const UnitState *unit) {
	return (Discovery){
		.identity = identity,
		.main_pid = unit->main_pid,
		.cgroup = unit->cgroup,
		.under_systemd = site->backend && streq(site->backend->type->name, "systemd"),
	};
}
