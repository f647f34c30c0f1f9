#pragma once

/*
 * The operation engine: the only way by which Sermo acts on a service, whoever asks. An operation is a
 * list of steps (steps.c); the first that refuses decides its status.
 */

#include "lock/locks.h"
#include "model/generation.h"
#include "operation/facts.h"
#include "session/session.h"

typedef enum Status {
	STATUS_FAILED,
	STATUS_OK,
	STATUS_BLOCKED,
	STATUS_PREFLIGHT_FAILED,
	STATUS_POSTFLIGHT_FAILED,
	STATUS_ORPHAN_PROCESSES,
} Status;

extern const char *const status_names[];

typedef enum OperationMode {
	MODE_MANUAL,
	MODE_AUTOMATIC,    /* asked for by a rule: it is charged to the policy, and holds apply */
	MODE_REHEARSAL,    /* asks every gate, past any refusal, and takes no lock and no action */
	MODE_RECOLLECTION, /* the same, but runs no check: the findings that it was given serve */
} OperationMode;

/* Valid during the callback. */
typedef struct Outcome {
	Action action;
	Status status;
	const char *message;
	const char *output;       /* of a button, or of the command that made it fail; may be NULL */
	const char *failed_check; /* may be NULL */
	bool acted;               /* it got past the gates, and on to the unit */
	bool left_stopped;        /* it stopped the unit, which has not come up since */
	bool stop_was_ignored;    /* by a container or a virtual machine, which may yet obey */
	const ServiceSpec *spec;
	const Findings *checks; /* the preflight or verify checks that ran last */
	const Locks *locks;     /* that blocked it */
	const Roster *residuals;
	const Strings *warnings; /* they are also part of the message */
} Outcome;

typedef enum StepState {
	STEP_RUNNING,
	STEP_OK,
	STEP_FAILED,
	STEP_UNKNOWN, /* only in a recollection */
} StepState;

typedef struct StepReport {
	const char *name;
	const char *title;
	StepState state;
	const char *message; /* may be NULL */
} StepReport;

typedef void (*CascadeDoneFn)(const char *failure, void *token);

/* Only `finished` is required. */
typedef struct OperationObserver {
	void (*step)(const StepReport *report, void *userdata);
	/* It holds the operation lock from now on. */
	void (*locked)(void *userdata);
	/* Asked of an automatic action just before it acts: why it must not after all, or NULL. */
	char *(*objection)(const UnitState *unit, const Surroundings *surroundings, void *userdata);
	/* Applies the action to the other services, if the request `cascades`. */
	Pending *(*cascade)(CascadeDoneFn done, void *token, void *userdata);
	/* Every gate has passed, and the first job is about to be queued. */
	void (*acting)(void *userdata);
	/* A job of the init system has outlasted the deadline. The operation waits on. */
	void (*overdue)(const char *message, void *userdata);
	/* Exactly once, with the lock released. What it changed in the record is to be saved now. */
	void (*finished)(const Outcome *outcome, void *userdata);
} OperationObserver;

/* What an action needs beyond its name. The pointers are into the request's spec. */
typedef struct Particulars {
	const Button *button;
	UserSession session;            /* to be closed: as much of it as sessions_find() compares */
	const Multiplexer *multiplexer; /* that holds it; NULL for SSH */
} Particulars;

typedef struct OperationRequest {
	Action action;
	Particulars particulars;
	OperationMode mode;
	const Site *site;
	Generation *generation; /* it ends under this one, whatever is loaded meanwhile */
	const ServiceSpec *spec;
	ServiceRecord *record;      /* must outlive it */
	const Findings *findings;   /* the latest, in the spec's order */
	const UnitState *judged_on; /* the unit as a rule saw it; may be NULL */
	bool cascades;
	bool resumes; /* a start that finishes an interrupted restart, so none of its processes may be left */
	const OperationObserver *observer;
	void *userdata;
} OperationRequest;

typedef struct Operation Operation;

/* No callback runs before this returns. */
Operation *operation_start(const OperationRequest *request);

/* Someone else has stopped the unit. If the operation has not queued its start yet, it never does. */
void operation_overrule(Operation *operation);

/*
 * Ends it for the daemon's shutdown, through `finished`. That is at once, unless it is a restart that has
 * stopped the unit: that one first queues its start.
 */
void operation_cancel(Operation *operation);
/* Ends it at once in any case. An unfinished restart stays in the record, for the next daemon. */
void operation_abort(Operation *operation);
