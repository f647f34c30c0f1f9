#pragma once

/* An operation as the daemon runs it: who wanted it, its one result event, and what it means afterwards. */

#include "daemon/cascade.h"

typedef void (*TaskDoneFn)(const Outcome *outcome, const CascadeResults *cascade, void *userdata);

/* For a person. Cancelling the handle leaves the operation running. `done` may be NULL. */
Pending *task_start(Service *service, Action action, const Caller *caller, bool cascade, TaskDoneFn done,
		    void *userdata);
/* The same for a button or the close of a session. */
Pending *task_start_with(Service *service, Action action, const Particulars *particulars,
			 const Caller *caller, TaskDoneFn done, void *userdata);
/* The same for one target of a cascade. */
Pending *task_follow(Service *service, const CascadeOrder *order, TaskDoneFn done, void *userdata);

/* Copied by task_remediate(). */
typedef struct Remedy {
	Action action;
	const char *rule;
	const char *check; /* may be NULL */
	const char *cause;
	const Strings *alerts; /* raised when the gates have passed */
	const UnitState *judged_on;
} Remedy;

void task_remediate(Service *service, const Remedy *remedy);

/* If the record holds an operation that the last daemon did not end, says so. */
void task_report_interrupted(Service *service);
/* Does what that operation left undone, once the unit has come to rest. */
void task_resume_interrupted(Service *service);

/* Someone else has stopped the unit, so the running operation, if there is one, must not start it. */
void task_overrule(Service *service);

/* For the daemon's shutdown; see operation_cancel() and operation_abort(). */
void tasks_cancel(Manager *manager);
void tasks_abort(Manager *manager);
