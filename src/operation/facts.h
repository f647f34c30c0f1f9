#pragma once

/* Gathers what a decision about a service needs: its unit's state, its processes, its checks. */

#include "operation/survey.h"
#include "process/roster.h"

typedef struct Facts {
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
	bool unit; /* else the one in the facts serves */
	bool processes;
	unsigned goals; /* of a survey; 0 for none */
	Action action;

	bool with_details;
	const char *former_cgroup; /* for when the init system no longer names one */
	const ProcessHandles *remembered;
} FactsRequest;

/* In that order, each on the one before. It leaves alone what was not asked for. */
Pending *facts_gather(const FactsRequest *request, Facts *facts, LoopFn done, void *userdata);
