#pragma once

/* Why a service is in its state, and what would become of a restart now. */

#include "daemon/service.h"

typedef struct Gate {
	const char *name;
	StepState verdict;
	char *reason;   /* may be NULL */
	bool automatic; /* it holds back only automatic actions */
} Gate;

typedef struct Explanation {
	ServiceState state;
	Strings reasons;
	struct {
		Gate *items;
		size_t count;
	} gates;
} Explanation;

/* `explanation` is NULL if the service was removed meanwhile. */
typedef void (*ExplainFn)(const Explanation *explanation, void *userdata);

/* The gates are the engine's own, in a rehearsal. Unless `afresh`, no check is run. */
Pending *explain_start(Service *service, bool afresh, ExplainFn done, void *userdata);
