#pragma once

/* One supervised service: what is known about it now. It lives as long as the manager. */

#include "daemon/manager.h"
#include "daemon/principal.h"
#include "daemon/recap.h"
#include "rule/state.h"

typedef enum CycleKind {
	CYCLE_NONE,
	CYCLE_OBSERVE, /* publishes its results, and no rule sees them */
	CYCLE_EXTRA,   /* follows a change of the unit, and advances no window that counts cycles */
	CYCLE_GRID,
} CycleKind;

typedef struct Cycle {
	Tick tick;
	CycleKind running;
	CycleKind wanted; /* as soon as one can start */
	Facts facts;
	Pending *gathering;
} Cycle;

/* What the bus has been told. */
typedef struct Published {
	ServiceState state;
	usec_t state_changed_at; /* wall clock */
	char *reason;
	bool healthy;
	bool unobserved;
	uint64_t unit_digest;
	uint64_t checks_digest;
	uint64_t locks_digest;
} Published;

/* A stop that this run of a container or a virtual machine has ignored so far, and may yet obey. */
typedef struct LateStop {
	uint64_t run;          /* a hash of its invocation */
	bool is_meant_to_last; /* a person asked for it, so monitoring stays paused */
	usec_t own_until;      /* else, until then, it is not taken for somebody else's */
} LateStop;

struct Service {
	Link link;
	Manager *manager;
	const ServiceSpec *spec; /* in the manager's generation; NULL while it is not configured */
	ServiceRecord record;    /* its `rules` are in the order of the spec's */
	char *unit_name;
	uint64_t control_fingerprint; /* of the `control` that this is the name of; 0 for a unit */

	Pending *unit_watch;
	bool unit_heard; /* the init system has answered, or failed to */
	UnitState unit;
	Principal principal;

	bool observed;
	Findings findings;
	bool process_found; /* by the last cycle, if it had to look */
	bool exact_process_found;
	Strings failing_reported; /* checks whose failure has had its event */

	Pending *inquest;     /* into a stop that was not ours */
	bool is_inquest_owed; /* it was found down during an operation, which may not be the cause */
	Pending *cause_watch; /* on the record's `awaited_unit` */
	LateStop late_stop;
	Timer *tidy_up;

	Cycle cycle;
	struct Task *task; /* the operation that holds the lock, or that a rule has begun */
	Action action;     /* of that operation */

	Timer *lock_poll;
	bool is_locked;                 /* at the last look */
	usec_t stopped_at;              /* when someone else last stopped its gated unit, or 0 */
	bool resumption_was_locked_out; /* the start that an interrupted operation owes waits for a fence */
	List fences;

	Published published;
	Recap recap;
	struct Dossier *dossier; /* the herald's */
};

/* Takes the record. */
Service *service_new(Manager *manager, ServiceRecord *record);
void service_free(Service *service);

/* Moves it to a new spec, keeping the results and the progress of whatever kept its name. */
void service_configure(Service *service, const ServiceSpec *spec);
void service_retire(Service *service);

static inline bool service_is_monitored(const Service *service) {
	return service->spec && service->spec->enabled && !service->record.pause.on;
}

static inline bool service_is_stopped_by_hand(const Service *service) {
	return service->record.stopped_by != CHANGED_BY_NOBODY;
}

/* Also when its locks cannot be read. */
bool service_is_locked(const Service *service);

/* Returns whether that was a change. It logs no event. */
bool service_set_paused(Service *service, bool paused, ChangeSource source);
/* A person has stopped the unit, which pauses monitoring. */
void service_note_stop(Service *service, ChangeSource source);
/* Someone is starting it. Returns whether that lifted such a pause. */
bool service_note_start(Service *service);
/* Acts on what the unit's state means for a pause or an interrupted operation. */
void service_reconcile(Service *service);
/* Forgets the evidence of its remediation rules. */
void service_restart_windows(Service *service);
void service_save(Service *service);
/* For a stored record that comes late: takes from it whatever holds Sermo back. */
void service_recall(Service *service, ServiceRecord *stored);
