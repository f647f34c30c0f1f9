#pragma once

/* Everything that is wrong with a configuration, collected so that one run reports it all. */

#include "base/hashmap.h"
#include "config/node.h"

/* Past this many, further issues are only counted. */
#define ISSUES_MAX 1000

typedef enum Severity {
	SEVERITY_ERROR,
	SEVERITY_WARNING,
} Severity;

extern const char *const severity_names[];

typedef struct Issue {
	Severity severity;
	char *scope; /* "global", or the service's name */
	char *file;  /* empty if no file is to blame */
	unsigned line;
	char *message;
	char *text; /* "FILE:LINE: MESSAGE" */
} Issue;

typedef struct Issues {
	Issue *items;
	size_t count;
	size_t n_errors;  /* repeats and those past the limit included */
	size_t n_excused; /* of those, the unlisted ones about values that lack their secret */
	size_t n_omitted;
	size_t n_compared; /* names, in the search for what a misspelt one meant */
	Hashmap seen;
} Issues;

void issues_clear(Issues *issues);
DEFINE_AUTO_CLEAR(Issues, issues_clear)

/* A mistake in `defaults` or a profile is listed once, however many services inherit it. */
void issues_add(Issues *issues, Severity severity, const char *scope, Where at, const char *format, ...)
	PRINTF_LIKE(5, 6);

/* Whether a further issue is worth the search for a hint, which takes as long as there are names. */
bool issues_want_hints(const Issues *issues);

/* By file, then line. */
void issues_sort(Issues *issues);
/* A line for each of the first `limit` errors, and one that counts the rest. */
char *issues_describe_errors(const Issues *issues, size_t limit);
void issues_log(const Issues *issues);
