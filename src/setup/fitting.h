#pragma once

/* Holds a profile against what really runs, and works out the overrides that make it true. */

#include "setup/profiles.h"

typedef struct Fitting {
	const char *profile; /* NULL if none fits */
	Lead lead;
	Trial trial; /* with the variables below */
	Pairs variables;
	Strings dropped;    /* the keys, such as `pidfile`, that are not true of this program */
	const char *remark; /* what the user should know, or NULL */
} Fitting;

Fitting fitting_find(Arena *arena, Profiles *profiles, const Program *program);

/* The value of a variable that the profile defines, or NULL. */
const char *fitting_variable(const Fitting *fitting, const char *name);
void fitting_override(Arena *arena, Fitting *fitting, const char *name, const char *value);

typedef enum Recognition {
	RECOGNITION_UNASKED, /* there is no such selector */
	RECOGNITION_NO,
	RECOGNITION_YES,
} Recognition;

/* Whether one of a resolved service's selectors with `exe` and `user` fits one of these processes. */
Recognition selectors_recognise(Arena *arena, const Node *service, const Residents *processes);
/* Whether one of the pidfiles under its key `pidfile` or `pidfiles`, which may be NULL, names one. */
bool pidfiles_name(const Node *pidfiles, const Residents *processes);
