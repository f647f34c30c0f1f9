#pragma once

/* Who is logged in, by utmp. */

#include "check/result.h"

typedef struct Login {
	pid_t pid;
	char *user;
	char *terminal; /* "pts/0" */
	char *origin;   /* the other host, or "" */
} Login;

typedef struct Logins {
	Login *items;
	size_t count;
} Logins;

void logins_clear(Logins *logins);
DEFINE_AUTO_CLEAR(Logins, logins_clear)

/* Without those whose process has gone. Returns whether it could; if not, it has concluded the result. */
bool logins_read(Logins *ret, CheckResult *result);
