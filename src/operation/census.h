#pragma once

/* Has a worker find a service's processes. */

#include "process/discover.h"
#include "worker/pool.h"

extern const JobKind census_job;

/* Either `roster`, which the callback may take with MOVE(), or `failure` is set. */
typedef void (*CensusFn)(Roster *roster, const char *failure, void *userdata);

Pending *census_start(Pool *pool, const char *service, const Discovery *discovery, bool in_passing,
		      CensusFn done, void *userdata);
