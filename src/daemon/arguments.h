#pragma once

/* sermod's command line. Which verb takes what is for the table in main.c to say. */

#include "model/generation.h"

typedef struct Arguments {
	const char *verb;    /* NULL if there is none */
	const char *operand; /* likewise */
	LoadOptions load;
	usec_t timeout; /* 0 if not given */
	bool verbose;
	bool json;
	bool quiet;
	bool wants_help; /* what follows either of these two is not read */
	bool wants_version;

	/* These are for `discover`. */
	const char *directory;
	Strings excluded;
	bool write;
} Arguments;

/* -EINVAL if they make no sense. `arguments` starts out zeroed, and must be cleared in either case. */
int arguments_parse(Arguments *arguments, int argc, char *argv[]);
void arguments_clear(Arguments *arguments);
DEFINE_AUTO_CLEAR(Arguments, arguments_clear)
