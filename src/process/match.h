#pragma once

/* Whether a process fits a selector. */

#include "process/identity.h"
#include "process/proc.h"

/* A selector with its names and links resolved. */
typedef struct Matcher {
	const Selector *selector;
	char *exe;
	char *cwd;
	uid_t uid;
	gid_t gid;
	bool impossible; /* it names an account that does not exist */
} Matcher;

typedef enum Fit {
	FIT_NONE,
	FIT_REPLACED, /* but for its executable having been replaced or deleted since it started */
	FIT_EXACT,
} Fit;

int matcher_init(Matcher *matcher, const Selector *selector, Error *error);
void matcher_clear(Matcher *matcher);
DEFINE_AUTO_CLEAR(Matcher, matcher_clear)

/* A Fit, or a negative errno if it cannot be told. */
int matcher_test(const Matcher *matcher, const Process *process);
