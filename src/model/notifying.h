#pragma once

/* The keys that say who is notified. */

#include "notify/notifier.h"
#include "rule/recipients.h"

typedef struct RestartNotice {
	usec_t uptime_below; /* 0: it is off */
	Strings notifiers;
	const char *message;
	const char *subject; /* may be NULL */
} RestartNotice;

/* What the global file says. */
typedef struct Notifying {
	const Notifiers *notifiers;
	Strings by_default;
	RestartNotice restart_notice;
} Notifying;

extern const Field escalation_fields[];
extern const Field restart_notice_fields[];

Notifying notifying_parse(Parser *parser, const Node *global, const Notifiers *notifiers);

/* The `notify` and `escalate` of a service or a rule. `inherited` stands in for a missing `notify`. */
Recipients recipients_parse(Parser *parser, const Notifying *notifying, const Node *owner,
			    const Strings *inherited);
