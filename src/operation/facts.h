#pragma once

/* Gathers what a decision about a service needs: its unit's state, its processes, its checks. */

#include "operation/surroundings.h"
#include "operation/survey.h"
#include "process/roster.h"

typedef struct Facts {
	Surroundings surroundings;
	UnitState unit;
	Findings findings;
	Roster roster;
	char *roster_failure; /* why the roster is empty, if it could not be taken */
} Facts;

void facts_clear(Facts *facts);

/* What it points to must outlive the gathering. */
typedef struct FactsRequest {
	const Site *site;
	const ServiceSpec *spec;
	bool surroundings;
	bool unit; /* else the one in the facts serves */
	bool processes;
	/* Reads the unit once more after its processes. If it has moved meanwhile, they are in doubt. */
	bool confirm;
	unsigned goals; /* of a survey; 0 for none */
	Action action;

	bool in_passing; /* its census leaves the last workers to operations, and never holds up theirs */
	bool with_details;
	usec_t asked_at;                /* see Discovery */
	const KillAuthority *authority; /* may be NULL */
	const char *former_cgroup;      /* for when the init system no longer names one */
	const ProcessHandles *remembered;
} FactsRequest;

/* In that order, each on the one before. It leaves alone what was not asked for. */
Pending *facts_gather(const FactsRequest *request, Facts *facts, LoopFn done, void *userdata);
