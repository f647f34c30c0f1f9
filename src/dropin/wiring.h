#pragma once

/*
 * A service's `systemd` key. It is read from the service's own file, with no profile and no variables,
 * since that is all the generator has. sermod reads it by the same code, so the two agree.
 */

#include "config/documents.h"

typedef struct Awaited {
	const char *service;
	const char *unit;
} Awaited;

typedef struct Wiring {
	const char *service;
	const char *unit;
	struct {
		Awaited *items;
		size_t count;
	} wait_for;
	usec_t wait_timeout;
	Strings fenced_by; /* units */
	bool gate;
	bool no_sigkill;
} Wiring;

/* In the order of the services' names. */
typedef struct Wirings {
	Wiring *items;
	size_t count;
} Wirings;

extern const Field wiring_fields[];

/* The result lives in the arena. What is faulty is reported and left out, and the rest stands. */
Wirings wirings_read(Arena *arena, Issues *issues, const Documents *services);
/* NULL if the service has none. */
Wiring *wirings_find(const Wirings *wirings, const char *service);

/* For a host without systemd: reports only misspelt keys and values of the wrong type. */
void wiring_check_form(Parser *parser, const Node *section);
