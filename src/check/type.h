#pragma once

/* A type of check is one file with its field table, one line in registry.c, and its tests. */

#include "backend/unit.h"
#include "check/result.h"
#include "config/field.h"
#include "process/discover.h"
#include "worker/job.h"

/* What a probe may know about the run that it is part of. */
typedef struct CheckContext {
	const char *service;
	const char *check;
	bool wants_value; /* the check has a `unit` */
	usec_t timeout;
	usec_t deadline; /* on clock_now(): conclude by then, or be killed and count as unavailable */
	usec_t asked_at; /* what a worker read before this moment is too old to answer with */
	pid_t main_pid;  /* of the service's unit, or 0 */
	const Discovery *discovery; /* for a type that `needs_processes`; see check_find_processes() */
	const Buffer *memory;       /* see check_recall() */
	uint64_t run;               /* changes when the service takes its files in anew */
} CheckContext;

/* Returns whether it could; if not, it has concluded the result. */
bool check_find_processes(const CheckContext *context, Roster *ret, CheckResult *result);

/*
 * A baseline, kept by the daemon from one run of a check to the next, and across a reload that leaves the
 * check as it is. A run that remembers nothing leaves the last memory in place.
 */
void check_remember(CheckResult *result, const void *memory, size_t size);
/* Returns whether there is one of exactly this size. One of varying size is in context->memory. */
bool check_recall(const CheckContext *context, void *memory, size_t size);

typedef enum CheckStyle {
	STYLE_HEALTH,    /* OK means that the target is fine */
	STYLE_CONDITION, /* OK means that the comparison is true: the problem is present */
} CheckStyle;

typedef struct CheckType {
	const char *name;
	const char *alias;
	const char *doc;
	CheckStyle style;
	Privilege privilege;
	bool needs_processes;
	bool keeps_baseline; /* see check_remember() */
	bool internal;       /* only the loader makes checks of this type */
	size_t config_size;
	const Field *fields;

	/* Judges what the table cannot, and may complete `config`. Called only if the fields parsed. */
	void (*validate)(Parser *parser, const Node *node, void *config);

	/* Whether it measures the host rather than the service, and so is no ground to act on one. */
	bool (*is_host_wide)(const void *config);

	/* Exactly one of these two. `run` is plain blocking code that a worker calls. */
	void (*run)(const void *config, const CheckContext *context, CheckResult *result);
	/* For what the daemon already knows; it runs on the loop. `unit` is NULL without a backend. */
	void (*answer)(const void *config, const UnitState *unit, CheckResult *result);
} CheckType;

/* Every type, NULL-terminated. */
extern const CheckType *const check_types[];

/* By name or alias. */
const CheckType *check_type_find(const char *name);
/* Whether the configuration language has such a type, though it is not built. */
bool check_type_is_planned(const char *name);
