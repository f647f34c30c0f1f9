#pragma once

/* Which processes the operator lets Sermo kill. Only an exact executable with a real user ever counts. */

#include "config/field.h"
#include "process/proc.h"

/* `kill_only_if`: any of these users, running any of these programs. */
typedef struct KillSelector {
	Strings users;
	Strings exe_any;
} KillSelector;

extern const Field kill_selector_fields[];

/* Zero authorises nothing. */
typedef struct KillAuthority {
	KillSelector only_if;
	bool strict_selectors; /* each strict selector authorises what it matches exactly */
} KillAuthority;

/* An authority with its names and links resolved. */
typedef struct Warrant {
	struct {
		uid_t *items;
		size_t count;
	} uids;
	Strings programs;
	bool strict_selectors;
} Warrant;

int warrant_init(Warrant *warrant, const KillAuthority *authority, Error *error);
void warrant_clear(Warrant *warrant);
bool warrant_covers(const Warrant *warrant, const Process *process, bool fits_strict_selector);
