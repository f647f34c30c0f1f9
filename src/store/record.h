#pragma once

/* What must not be forgotten about a service when the daemon or the host restarts. */

#include "check/host/heartbeat.h"
#include "process/proc.h"
#include "rule/action.h"
#include "rule/policy.h"
#include "rule/window.h"

/*
 * A watch's record, episodes and history are kept like a service's, under this and its name. No service's
 * name has a slash.
 */
#define WATCH_KEY_PREFIX "watch/"

/* Who made a change. */
typedef enum ChangeSource {
	CHANGED_BY_NOBODY,
	CHANGED_BY_CONFIG,
	CHANGED_BY_CLI,
	CHANGED_BY_DAEMON,
	CHANGED_BY_CLI_STOP,
	CHANGED_BY_EXTERNAL_STOP,
	CHANGED_BY_WEB,
	CHANGED_BY_WEB_STOP,
} ChangeSource;

/* Someone asked for just this change, rather than for a stop that brought it along. */
static inline bool change_was_requested(ChangeSource source) {
	return source == CHANGED_BY_CLI || source == CHANGED_BY_WEB;
}

static inline bool change_came_with_a_stop(ChangeSource source) {
	return source == CHANGED_BY_CLI_STOP || source == CHANGED_BY_WEB_STOP ||
	       source == CHANGED_BY_EXTERNAL_STOP;
}

/* NULL-terminated, in the order of the enum. */
extern const char *const change_source_names[];

/* A pause, or the panic mode. */
typedef struct Switch {
	bool on;
	ChangeSource source;
	usec_t changed_at; /* wall clock */
} Switch;

typedef struct RuleRecord {
	char *name;
	Progress progress;
	uint64_t reported; /* not stored: what last held it back, so that this is said once */
} RuleRecord;

typedef struct RuleRecords {
	RuleRecord *items;
	size_t count;
} RuleRecords;

/* An operation that has passed its gates and not yet ended. */
typedef struct Intent {
	Action action;
	usec_t since;
	bool automatic;
	bool started;       /* all that was left was to see whether it had worked */
	Strings dependents; /* units that its stop takes down, to be started again */
	bool reported;      /* its interruption already has its event */
} Intent;

/* Its moments are on this boot's clock_now(); loading converts those of an earlier boot. */
typedef struct ServiceRecord {
	char *name;
	bool from_earlier_boot;
	Switch pause;
	ChangeSource stopped_by; /* a person, whatever the pause; no automatic action undoes that */
	PolicyState policy;
	RuleRecords rules;
	ProcessHandles residuals; /* left by a stop; nothing is started while one lives */
	bool stop_unproven; /* our last stop was never seen to leave nothing, so whatever runs may be left */
	Intent intent;
	usec_t accounted_until; /* a stop of the unit before this has been judged, or was ours */
	char *awaited_unit;     /* it went down with that one, and waits for it */
} ServiceRecord;

void intent_clear(Intent *intent);
void rule_records_clear(RuleRecords *rules);
void service_record_clear(ServiceRecord *record);
ServiceRecord service_record_copy(const ServiceRecord *record);

/* Everything that the daemon needs from the store when it starts. */
typedef struct Snapshot {
	struct {
		ServiceRecord *items;
		size_t count;
	} services;
	struct {
		Heartbeat *items;
		size_t count;
	} heartbeats;
	Switch panic;
	int64_t last_event_id;
	char *damage; /* if the file was corrupt and this is a fresh one's: how, and where it is kept */
} Snapshot;

void snapshot_clear(Snapshot *snapshot);
DEFINE_AUTO_CLEAR(Snapshot, snapshot_clear)
