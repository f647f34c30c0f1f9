#pragma once

/* The programs of the host, each with its profile and with what keeps it from becoming a service. */

#include "setup/fitting.h"

typedef struct Candidate {
	Program program;
	Fitting fitting;
	const char *service;  /* that supervises it already, or NULL */
	const char *obstacle; /* why nobody would want one for it, or NULL */
} Candidate;

typedef struct Candidates {
	Candidate *items;
	size_t count;
	const char *unit_error; /* why the units are unknown, or NULL */
} Candidates;

/* They live in the arena of `existing`. */
int candidates_find(const Existing *existing, UnitFinder *finder, Candidates *ret, Error *error);

/* What to call its service. */
const char *candidate_name(const Existing *existing, UnitFinder *finder, const Candidate *candidate);
/* Whether the init system has a unit of that name, running or not. */
bool unit_is_known(const Existing *existing, UnitFinder *finder, const char *name);
