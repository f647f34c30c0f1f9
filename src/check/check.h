#pragma once

/* One configured check: the keys that every type has, and the type's own. */

#include "check/type.h"

typedef struct Check {
	const char *name;
	const CheckType *type;
	const void *config;
	usec_t timeout;  /* 0 until the owner fills in the default */
	usec_t interval; /* 0: every cycle */
	bool optional;
	bool verify;
	Severity severity;
	Strings requires;
	Strings secrets;

	/* The encoded mapping, which a worker parses for itself. Equal probes have equal definitions. */
	const char *definition;
	size_t definition_size;
	uint64_t fingerprint;
} Check;

/* Returns whether the mapping was free of errors. `check->name` is set either way. */
bool check_parse(Parser *parser, const Node *node, const char *name, Check *check);

/* Whether its failure makes the service fail, rather than only warn. */
static inline bool check_is_required(const Check *check) {
	return !check->optional && check->severity == SEVERITY_ERROR;
}
