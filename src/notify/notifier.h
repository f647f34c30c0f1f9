#pragma once

/* A configured destination for notices. */

#include "config/field.h"

typedef struct Notifier {
	const char *name;
	bool is_active; /* false for one that is disabled or has no token: it may be named, and stays silent */
	usec_t group_wait;
} Notifier;

/* In name order, with `tty` and `wall` among them. They live in the generation's arena. */
typedef struct Notifiers {
	Notifier *items;
	size_t count;
} Notifiers;

const Notifier *notifiers_find(const Notifiers *notifiers, const char *name);
/* Whether whoever `other` reaches is reached by `notifier` too, as the terminals of a tty are by a wall. */
bool notifier_supersedes(const Notifier *notifier, const Notifier *other);
