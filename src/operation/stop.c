/* The steps that stop a unit and make sure that nothing of it is left. */

#include "base/quantity.h"
#include "base/text.h"
#include "operation/step.h"

#define RESIDUAL_POLL (100 * MSEC)

bool unit_needs_stop(const Operation *operation) {
	return operation->request.action == ACTION_STOP || !unit_is_down(&operation->before);
}

void queue_stop(Operation *operation) {
	operation->stage = STAGE_STOPPING;
	operation_run_job(operation, JOB_STOP);
}

Next judge_stop(Operation *operation) {
	if (!operation->failure)
		return NEXT_STEP;
	return refuse(operation, STATUS_FAILED, "%s could not be stopped: %s", operation->request.spec->unit,
		      operation->failure);
}

bool has_stopped(const Operation *operation) {
	return operation->stage == STAGE_STOPPED;
}

Next refuse_orphans(Operation *operation, const char *when) {
	ProcessHandles *stored = &operation->request.record->residuals;
	AUTO_FREE char *list = roster_describe(&operation->facts.roster);
	bool starts = operation->request.action != ACTION_STOP;

	roster_clear(&operation->residuals);
	operation->residuals = MOVE(operation->facts.roster);
	if (operation->stage > STAGE_GATES) {
		stored->count = 0;
		FOR_EACH (member, operation->residuals)
			*PUSH(*stored) = member->process.stat.handle;
	}
	return refuse(operation, STATUS_ORPHAN_PROCESSES, "%s: %s%s", when, list,
		      starts ? "; no second copy is started beside that" : "");
}

static bool all_from_backend(const Roster *roster) {
	FOR_EACH (member, *roster)
		if (member->source != SOURCE_BACKEND)
			return false;
	return true;
}

/* The unit is up although its stop job has ended: the stop was lost, or a socket or someone started it. */
static Next judge_reactivation(Operation *operation) {
	const UnitState *unit = &operation->facts.unit;
	const char *name = operation->request.spec->unit;

	operation->stage = STAGE_STARTING;
	if (streq(unit->invocation, operation->before.invocation))
		return refuse(operation, STATUS_FAILED, "%s did not stop", name);
	if (operation->request.action == ACTION_STOP)
		return refuse(operation, STATUS_FAILED, "%s stopped, but something has started it again",
			      name);
	text_copy(operation->started_invocation, sizeof operation->started_invocation, unit->invocation);
	return pass(operation, "the init system has already started it again");
}

Next judge_residuals(Operation *operation) {
	const UnitState *unit = &operation->facts.unit;
	Roster *roster = &operation->facts.roster;
	usec_t patience = operation->request.spec->stop_policy.graceful_timeout;
	bool waited_enough = clock_now() - operation->step_began >= patience;

	roster_drop_delegated(roster);
	if (operation->facts.roster_failure && waited_enough)
		return refuse(operation, STATUS_FAILED,
			      "it cannot be told whether its processes have ended: %s",
			      operation->facts.roster_failure);
	if (operation->facts.roster_failure || unit->in_transition)
		return look_again(operation, RESIDUAL_POLL);

	if (unit->status == UNIT_ACTIVE && all_from_backend(roster))
		return judge_reactivation(operation);
	if (roster->count == 0) {
		operation->remembered.count = 0;
		operation->request.record->residuals.count = 0;
		return NEXT_STEP;
	}
	if (!waited_enough)
		return look_again(operation, RESIDUAL_POLL);

	AUTO_FREE char *when = xformat("still running %s after the stop", format_duration(patience).text);
	if (unit->status == UNIT_ACTIVE)
		operation->stage = STAGE_STARTING;
	return refuse_orphans(operation, when);
}

/* This also lifts the start limit, which is why it happens only inside an attempt that was allowed. */
bool unit_needs_reset(const Operation *operation) {
	return operation->facts.unit.status == UNIT_FAILED;
}

void queue_reset(Operation *operation) {
	operation_run_job(operation, JOB_RESET);
}
