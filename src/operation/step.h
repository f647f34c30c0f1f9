#pragma once

/* What the engine and its steps share. */

#include "operation/engine.h"

typedef enum Next {
	NEXT_STEP,
	NEXT_AGAIN,  /* gather the facts and judge again, after a pause; only look_again() returns this */
	NEXT_REPEAT, /* the whole step once more, if it is still wanted */
	NEXT_END,    /* only refuse() returns this */
} Next;

enum {
	NEEDS_SURROUNDINGS = 1 << 0, /* of an automatic action only */
	NEEDS_UNIT = 1 << 1,
	NEEDS_PROCESSES = 1 << 2, /* and with them the unit, before and after */
};

/* A step acts, then gathers facts, then judges; any of the three may be missing. */
typedef struct Step {
	const char *name;
	const char *title; /* NULL: it is not shown */
	const char *phase; /* completes "timed out during …"; by default its name */
	ActionSet actions;
	bool (*wanted)(const Operation *operation);
	bool is_gate;         /* it changes nothing, so a rehearsal takes it too */
	bool despite_failure; /* it is taken even after the action has gone wrong */
	/* Starts something and stores its handle in `pending`; its callback calls operation_acted(). */
	void (*act)(Operation *operation);
	bool is_job; /* the init system's timeouts govern what it starts, not ours */
	unsigned needs;
	unsigned goals;
	Next (*judge)(Operation *operation);
} Step;

/* Up to one without a name. */
extern const Step operation_steps[];

/* How far the unit has been taken. */
typedef enum Stage {
	STAGE_GATES,
	STAGE_COMMITTED, /* the intent is in the record */
	STAGE_STOPPING,
	STAGE_STOPPED,
	STAGE_STARTING, /* the start job is queued, or someone else has brought the unit up */
} Stage;

/* A process that was chosen for SIGTERM. No other gets SIGKILL. */
typedef struct Victim {
	ProcessHandle handle;
	int pidfd;
} Victim;

typedef struct Victims {
	Victim *items;
	size_t count;
} Victims;

struct Operation {
	OperationRequest request; /* without `findings` and `judged_on`, which it does not own */
	const Step *step;
	usec_t step_began; /* or its action ended */
	size_t cursor;     /* the step's own count, from 0 */
	Pending *pending;
	Timer *pause;
	void (*after_pause)(Operation *operation);
	Timer *deadline_timer;
	usec_t deadline;
	bool in_job;
	bool overdue;
	bool cancelled;
	bool overruled;
	bool holds_lock;
	Stage stage;

	Facts facts;
	UnitState before;    /* the unit that the gates judged */
	UnitState judged_on; /* see OperationRequest */
	ProcessHandle old_principal;
	ProcessHandles remembered; /* every process that was seen to be the service's */
	char started_invocation[33];
	char *failure; /* of the last action; NULL if it went well */

	bool stop_was_ignored; /* see JOB_IGNORED */
	bool has_leftovers;    /* some of which may be signalled */
	Victims victims;
	bool delivery_failed;
	Strings candidates; /* units that a step still has to ask about */
	Strings dependents; /* active units that the stop takes down */
	bool companions_down;
	char *cascade_failure;
	UserSession session; /* the one that was asked for, as it was found */

	Status status;
	char *refusal;     /* why it ends badly */
	char *achievement; /* what a good end says, if not the unit's state */
	Strings warnings;
	char *message; /* of the step that was judged last */
	bool undecided;
	const char *failed_check;
	char *output;
	Findings checks;
	Locks locks;
	Roster residuals;
};

/* Tells the observer that every gate has passed. */
void operation_announce(const Operation *operation);
void operation_acted(Operation *operation, const char *failure);
/* Calls `then` after that long, unless the step moves on first. */
void operation_pause(Operation *operation, usec_t duration, void (*then)(Operation *operation));

Next refuse(Operation *operation, Status status, const char *format, ...) PRINTF_LIKE(3, 4);
/* Passes, with a remark for whoever is watching. */
Next pass(Operation *operation, const char *format, ...) PRINTF_LIKE(2, 3);
/* For the result: something that went amiss without ending the operation, or a signal that was sent. */
void operation_warn(Operation *operation, const char *format, ...) PRINTF_LIKE(2, 3);
Next look_again(Operation *operation, usec_t pause);

static inline bool operation_is_real(const Operation *operation) {
	return operation->request.mode == MODE_MANUAL || operation->request.mode == MODE_AUTOMATIC;
}

/* findings_first_blocker() of what the step ran, which it also keeps for the outcome. */
ssize_t operation_first_failure(Operation *operation, CheckSection section);

/* gates.c */
Next judge_enabled(Operation *operation);
Next judge_usable(Operation *operation);
Next judge_operation_lock(Operation *operation);
Next judge_named_locks(Operation *operation);
bool has_preflight(const Operation *operation);
Next judge_preflight(Operation *operation);
bool has_guards(const Operation *operation);
Next judge_guards(Operation *operation);
Next judge_processes(Operation *operation);
Next judge_moment(Operation *operation);
void store_intent(Operation *operation);
Next judge_intent(Operation *operation);
Next judge_last_look(Operation *operation);
Next judge_mandate(Operation *operation);

/* stop.c */
bool unit_needs_stop(const Operation *operation);
void queue_stop(Operation *operation);
Next judge_stop(Operation *operation);
bool has_stopped(const Operation *operation);
bool awaits_residuals(const Operation *operation);
Next judge_residuals(Operation *operation);
Next judge_reactivation(Operation *operation);
Next all_gone(Operation *operation);
Next refuse_orphans(Operation *operation, const char *when);
bool unit_needs_reset(const Operation *operation);
void queue_reset(Operation *operation);
bool needs_cleaning(const Operation *operation);
void sweep_after_stop(Operation *operation);
Next judge_cleaning(Operation *operation);
void sweep_for_repair(Operation *operation);
Next judge_repair(Operation *operation);

/* control.c */
/* The part of judge_usable() that concerns `control` and the action resume. */
Next judge_controllable(Operation *operation);
bool stop_was_ignored(const Operation *operation);
Next judge_force(Operation *operation);
void queue_kill(Operation *operation);
Next judge_forced_stop(Operation *operation);
void queue_resume(Operation *operation);

/* signals.c */
void victims_clear(Victims *victims);
void keep_strays(Roster *roster);
bool has_killable(const Roster *roster);
bool has_leftovers(const Operation *operation);
bool may_have_waited(const Operation *operation);
Next judge_term(Operation *operation);
Next judge_kill(Operation *operation);
Next judge_reload_signal(Operation *operation);

/* neighbours.c */
void note_dependents(Operation *operation);
bool finishes_another(const Operation *operation);
void await_neighbours(Operation *operation);
bool stops_companions(const Operation *operation);
void look_at_companions(Operation *operation);
Next judge_companions(Operation *operation);
void note_activators(Operation *operation);
bool has_dependent_to_start(const Operation *operation);
void queue_dependent_start(Operation *operation);
Next judge_dependent_start(Operation *operation);
bool has_companion_to_start(const Operation *operation);
void queue_companion_start(Operation *operation);
Next judge_companion_start(Operation *operation);
bool has_companion_to_stop(const Operation *operation);
void queue_companion_stop(Operation *operation);
Next judge_companion_stop(Operation *operation);
bool cascades(const Operation *operation);
void run_cascade(Operation *operation);

/* start.c */
bool is_native_restart(const Operation *operation);
void queue_restart(Operation *operation);
Next note_started(Operation *operation);
bool reloads_by_unit(const Operation *operation);
bool reloads_by_command(const Operation *operation);
bool reloads_by_signal(const Operation *operation);
void run_reload_command(Operation *operation);
bool unit_needs_start(const Operation *operation);
void queue_start(Operation *operation);
void queue_reload(Operation *operation);
Next judge_up(Operation *operation);
bool has_verify(const Operation *operation);
Next judge_postflight(Operation *operation);
bool needs_settling(const Operation *operation);
Next judge_settled(Operation *operation);

/* sessions.c */
bool closes_ssh_session(const Operation *operation);
void prove_ssh_session(Operation *operation);
Next judge_ssh_session(Operation *operation);
Next judge_ssh_signal(Operation *operation);
Next judge_ssh_end(Operation *operation);
bool closes_multiplexed_session(const Operation *operation);
void close_multiplexed_session(Operation *operation);
Next judge_multiplexed_close(Operation *operation);

/* button.c */
void run_button(Operation *operation);
Next judge_button(Operation *operation);

/* Queues a job, as a step's action. */
void operation_run_job(Operation *operation, const char *unit, JobVerb verb);
