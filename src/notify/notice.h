#pragma once

/* One thing that a person is to be told, as plain text. It owns nothing. */

#include "config/field.h"
#include "store/event.h"

typedef struct Notice {
	Event event;         /* what it is about, with the time at which that happened */
	const char *subject; /* one line: "[sermo] HOST SERVICE: MESSAGE" */
	const char *body;    /* lines, without the subject; it may end in a command's output */
	Pairs fields;        /* SERMO_HOST, SERMO_SERVICE and the like */
	bool is_failure;     /* unlike a recovery, or an action that went well */
} Notice;

/* Oldest first. */
typedef struct Notices {
	Notice *items;
	size_t count;
} Notices;
