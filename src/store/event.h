#pragma once

#include <sys/types.h>

#include "base/arena.h"
#include "base/clock.h"

typedef enum EventKind {
	EVENT_ACTION,     /* an operation that ended well, or an operator's change */
	EVENT_SUPPRESSED, /* an operation that was blocked, or a remediation that was held back */
	EVENT_ERROR,
	EVENT_ALERT,
	EVENT_FIRING,
	EVENT_RECOVERED,
	EVENT_DRY_RUN,
	EVENT_RELOAD,
	EVENT_CASCADE,
	EVENT_KILL,
	EVENT_NOTIFY,
	EVENT_NOTIFY_FAILED,
	EVENT_NOTIFY_SUPPRESSED, /* by panic mode, maintenance or a shutdown */
	EVENT_WARNING,           /* in place of EVENT_FIRING and EVENT_ERROR, for an advisory watch */
	EVENT_PANIC_SUPPRESSED,
	EVENT_HOOK,
	EVENT_HOOK_FAILED,
	EVENT_KILL_FAILED,
	EVENT_EXPAND,
	EVENT_EXPAND_FAILED,
	EVENT_EXPAND_SKIPPED,
	EVENT_MAKESTEP,
	EVENT_MAKESTEP_FAILED,
	EVENT_MAKESTEP_SKIPPED,
} EventKind;

/* NULL-terminated, in the order of the enum. */
extern const char *const event_kind_names[];

#define CALLER_NAME_SIZE 72

/* It owns nothing. Every string but `message` may be NULL. */
typedef struct Event {
	int64_t id;
	usec_t time; /* wall clock */
	EventKind kind;
	const char *service; /* at most one of these two */
	const char *watch;
	const char *rule;
	const char *check;
	const char *action;
	const char *status;
	const char *message;
	const char *output; /* of a command; for authorised eyes only */
	bool has_caller;
	uid_t caller_uid;
	char caller_name[CALLER_NAME_SIZE]; /* only the journal keeps it */
} Event;

/* The service or watch that it concerns, or NULL. */
static inline const char *event_subject(const Event *event) {
	return event->service ?: event->watch;
}

/* Its message, after the action and the status if it has them: "restart ok: …". */
char *event_headline(const Event *event);

typedef struct Events {
	Event *items;
	size_t count;
} Events;

Event event_copy(Arena *arena, const Event *event);
/* For when the last ID cannot be read: one above any that an earlier sermod can have reached. */
int64_t event_id_after_loss(void);

/* Apart from `limit`, a member that is zero lets everything through. */
typedef struct EventFilter {
	const char *service;
	const char *watch;
	unsigned limit;
	const char *kind;
	const char *status;
	const char *services; /* any of these names, each between two slashes */
	bool only_errors;
	usec_t since;
	usec_t until; /* like the two IDs, it is itself excluded */
	int64_t after_id;
	int64_t before_id;
	bool oldest_first;
} EventFilter;
