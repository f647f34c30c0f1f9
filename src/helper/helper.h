#pragma once

/* sermo-helper: what the generator's units run. It reads no configuration, and only `await` needs sermod. */

#include "backend/unit.h"

typedef struct Errand {
	const char *runtime;
	const char *service;
	char **arguments; /* as many as its verb takes */
} Errand;

/* Each returns the exit status. */
int run_await(const Errand *errand);
int run_fence(const Errand *errand);
int run_unfence(const Errand *errand);
int run_gate(const Errand *errand);

/* Asks systemd. The state is unanswered if that fails. */
UnitState look_at_unit(const char *unit);
