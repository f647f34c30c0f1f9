#pragma once

/* Who hears of something, by the names of notifiers. It lives in an arena. */

#include "base/clock.h"
#include "base/strings.h"

typedef struct Escalation {
	usec_t after;
	Strings notifiers;
} Escalation;

typedef struct Recipients {
	Strings notifiers;
	struct {
		Escalation *items;
		size_t count;
	} escalations;
	usec_t reminder_interval; /* 0 for none */
} Recipients;

static inline bool recipients_exist(const Recipients *recipients) {
	return recipients->notifiers.count > 0 || recipients->escalations.count > 0;
}

/* Everyone who is to know of an episode that has lasted this long, each once, on the heap. */
Strings recipients_after(const Recipients *recipients, usec_t lasted);
/* How long it will have lasted when the next escalation is due, or 0 if none is left. */
usec_t recipients_next_escalation(const Recipients *recipients, usec_t lasted);
