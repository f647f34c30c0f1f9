#pragma once

/* A type of check is one file with its field table, one line in registry.c, and its tests. */

#include "backend/unit.h"
#include "check/result.h"
#include "config/field.h"
#include "worker/job.h"

/* What a probe may know about the run that it is part of. */
typedef struct CheckContext {
	const char *service;
	const char *check;
	usec_t timeout;
	usec_t deadline; /* on clock_now(): conclude by then, or be killed and count as unavailable */
	usec_t asked_at; /* what a worker read before this moment is too old to answer with */
	pid_t main_pid;  /* of the service's unit, or 0 */
} CheckContext;

typedef struct CheckType {
	const char *name;
	const char *alias;
	const char *doc;
	Privilege privilege;
	size_t config_size;
	const Field *fields;

	/* Judges what the table cannot, and may complete `config`. Called only if the fields parsed. */
	void (*validate)(Parser *parser, const Node *node, void *config);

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
