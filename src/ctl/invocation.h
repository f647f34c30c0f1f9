#pragma once

/* The command line: which verb, with which operands and flags. */

#include "base/clock.h"
#include "base/error.h"
#include "base/strings.h"

typedef struct Verb Verb;

/* Its texts point into argv. */
typedef struct Invocation {
	const Verb *verb;
	const char *operand; /* usually a service; NULL if none was given */
	const Verb *topic;   /* what `help` is about; NULL for the overview */
	char **command;      /* what follows "--" */

	const char *config;
	const char *backend;
	usec_t timeout; /* 0 if not given */
	bool json;
	bool quiet;
	bool no_ask_password;
	bool version;
	bool help;

	const char *name;
	const char *reason;
	usec_t ttl;
	int64_t limit;
	bool no_cascade;
	bool apply;
} Invocation;

/* The flags that only some verbs take. */
enum {
	FLAG_NAME = 1 << 0,
	FLAG_REASON = 1 << 1,
	FLAG_TTL = 1 << 2,
	FLAG_LIMIT = 1 << 3,
	FLAG_NO_CASCADE = 1 << 4,
	FLAG_APPLY = 1 << 5,
};

typedef struct Flag {
	const char *name;
	const char *letter;
	const char *value; /* what help calls its value; NULL for a switch */
	int (*parse)(const char *text, void *target, Error *error);
	size_t offset;
	unsigned bit; /* 0 for a global flag */
	const char *doc;
} Flag;

/* Ends with an empty entry. */
extern const Flag flags[];

/*
 * `argv` is NULL-terminated and without the program's name. Even after an error `invocation` holds
 * what was understood, so that the error can honour --json and point at the verb's help.
 */
int invocation_parse(char **argv, Invocation *invocation, Error *error);
