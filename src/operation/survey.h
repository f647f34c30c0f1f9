#pragma once

/* One round of a service's checks: each at most once, side by side, and after what it requires. */

#include "base/loop.h"
#include "operation/findings.h"
#include "operation/site.h"

typedef enum SurveyGoal {
	GOAL_CHECKS = 1 << 0,
	GOAL_PREFLIGHT = 1 << 1,
	GOAL_VERIFY = 1 << 2,
	GOAL_RULES = 1 << 3,  /* whatever it takes to decide each alert and remediation, and their guards */
	GOAL_GUARDS = 1 << 4, /* the same for the guards of `action` */
} SurveyGoal;

/* What it points to must outlive the survey. */
typedef struct SurveyRequest {
	const Site *site;
	const ServiceSpec *spec;
	const UnitState *unit;
	unsigned goals;
	Action action;
	Findings *findings; /* what is known is kept; the rest is filled in as results arrive */
} SurveyRequest;

/* `requires` applies only with GOAL_CHECKS: a gate must not pass because its check was skipped. */
Pending *survey_start(const SurveyRequest *request, LoopFn done, void *userdata);
