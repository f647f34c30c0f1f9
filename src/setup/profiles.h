#pragma once

/* Which profiles of the catalog may be meant for a program, and what a service that uses one comes to. */

#include "setup/existing.h"
#include "setup/scan.h"

typedef struct Profiles Profiles;

/* It lives in the arena of `existing`, and the finder must outlive it. */
Profiles *profiles_load(const Existing *existing, UnitFinder *finder);

/* The units that profiles name and that are no services, such as sockets. */
Strings profiles_other_units(const Profiles *profiles);

typedef struct Lead {
	const char *profile;
	bool by_unit;  /* it names the program's unit; otherwise only its executable */
	Pair variable; /* what makes it name that unit, such as PostgreSQL's `cluster`; may be unset */
	unsigned rank;
} Lead;

typedef struct Leads {
	Lead *items;
	size_t count;
} Leads;

/* The likeliest first. */
Leads profiles_find_leads(Profiles *profiles, const Program *program);

typedef struct Trial {
	const Node *tree;
	Variables variables;
	const char *unit;   /* that the profile would choose by itself; may be NULL */
	const char *binary; /* of its first app, which need not exist; may be NULL */
} Trial;

/* Resolves a service with that profile and these variables, for `unit` if that is not NULL. */
bool profiles_try(Profiles *profiles, const char *profile, const Pairs *variables, const char *unit,
		  Trial *ret);
