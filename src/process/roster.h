#pragma once

/* The processes that belong to a service at one moment. */

#include "base/wire.h"
#include "process/proc.h"

/* In the order in which they are asked; the first to name a process is its source. */
typedef enum MemberSource {
	SOURCE_BACKEND,
	SOURCE_PIDFILE,
	SOURCE_SELECTOR,
	SOURCE_REMEMBERED, /* it was a member before, and is still the same process */
	SOURCE_CHILD,
} MemberSource;

extern const char *const member_source_names[];

typedef struct Member {
	Process process;
	MemberSource source;
	char *role;
	char *selector; /* the first that it fits, whatever its source; may be NULL */
	char *user;     /* NULL if the number has no name */
	char *group;
	Strings arguments;
	bool principal;
	bool in_pidfile;
	bool strict; /* it fits a strict selector for the daemon, if only by its former executable */
	bool delegated;
	bool in_login; /* a login session other than the principal's; only OpenRC leaves those in a service */
	bool killable; /* by the authority that the search was given */
	bool stray; /* in the unit's control group, yet outside the principal's tree and claimed by nothing */
} Member;

/* Live processes only, the principal first. */
typedef struct Roster {
	Member *items;
	size_t count;
	Strings warnings;
} Roster;

void roster_clear(Roster *roster);
DEFINE_AUTO_CLEAR(Roster, roster_clear)

const Member *roster_principal(const Roster *roster);
/* Drops those meant to outlive a stop. What is left after one are its residuals. */
void roster_drop_delegated(Roster *roster);
void roster_drop_if(Roster *roster, bool (*unwanted)(const Member *member));
/* "pid 12 (/usr/sbin/a), pid 13 (/usr/sbin/a) and 4 more". */
char *roster_describe(const Roster *roster);

void roster_encode(const Roster *roster, Buffer *message);
int roster_decode(Wire *wire, Roster *ret);
