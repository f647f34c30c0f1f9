#pragma once

/* How a service's processes are recognised, beyond what its init system says. */

#include "config/field.h"

/* Every field that is set must fit. */
typedef struct Selector {
	const char *role;
	const char *exe;
	const Regex *cmd;
	const char *user;
	const char *group;
	const char *cwd;
	int64_t port;
	bool delegated; /* meant to outlive the service's daemon, so never a residual */
} Selector;

typedef struct Selectors {
	Selector *items;
	size_t count;
} Selectors;

typedef struct Pidfile {
	const char *role;
	Strings paths; /* the first that names a live process wins */
} Pidfile;

typedef struct Pidfiles {
	Pidfile *items;
	size_t count;
} Pidfiles;

/* Lives in an arena. */
typedef struct Identity {
	Selectors selectors;
	Pidfiles pidfiles;
} Identity;

extern const Field selector_fields[];

/* Reads one member of `processes`. */
void selector_parse(Parser *parser, const Node *member, Selector *selector);

/* A name proves nothing; only an exact executable together with a real user does. */
static inline bool selector_is_strict(const Selector *selector) {
	return selector->exe && selector->user;
}

static inline bool identity_names_processes(const Identity *identity) {
	return identity->selectors.count > 0 || identity->pidfiles.count > 0;
}

/* Whether there is a strict selector for the service's daemon itself. */
bool identity_is_strict(const Identity *identity);

void identity_encode(const Identity *identity, Buffer *message);
/* The strings point into the message. */
void identity_decode(Arena *arena, Wire *wire, Identity *identity);
