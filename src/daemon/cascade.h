#pragma once

/* Extends a start, stop or restart to the services under `also_apply`, one at a time. */

#include "daemon/service.h"

typedef struct CascadeResult {
	char *service;
	Status status;
	char *message;
} CascadeResult;

typedef struct CascadeResults {
	CascadeResult *items;
	size_t count;
} CascadeResults;

void cascade_results_clear(CascadeResults *results);

/* Depth first, each once. */
Strings cascade_list_targets(const Service *origin);

/* What it points to must outlive the cascade. */
typedef struct CascadeOrder {
	Service *origin;
	const Strings *targets;
	Action action;
	const char *rule;     /* that asked for it; NULL if a person did */
	const Caller *caller; /* that person */
	CascadeResults *results;
} CascadeOrder;

/* `failure` names the services that ended neither ok nor blocked. Cancelling leaves the current one running.
 */
Pending *cascade_start(const CascadeOrder *order, CascadeDoneFn done, void *userdata);
