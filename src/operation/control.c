/* The steps that only a container or a virtual machine takes. */

#include "base/text.h"
#include "operation/step.h"

#define CENSUS_TRIES 3
#define RETRY_DELAY (100 * MSEC)

Next judge_controllable(Operation *operation) {
	const ServiceSpec *spec = operation->request.spec;
	const UnitState *unit = &operation->facts.unit;
	Action action = operation->request.action;
	AUTO_FREE char *state = unit_state_describe(unit);

	if (!spec->control && action == ACTION_RESUME)
		return refuse(operation, STATUS_FAILED,
			      "%s is a unit, and only a container or a virtual machine can be resumed; "
			      "'sermoctl monitor' resumes monitoring",
			      spec->unit);
	if (!spec->control)
		return NEXT_STEP;
	if (action == ACTION_RELOAD || action == ACTION_REAP)
		return refuse(operation, STATUS_FAILED, "a %s does not work with %s", action_names[action],
			      control_backend_name(spec->control));
	if (unit->in_transition)
		return refuse(operation, STATUS_BLOCKED, "%s is %s; try again when it has come to rest",
			      spec->unit, state);
	if (action == ACTION_RESUME && unit_is_down(unit))
		return refuse(operation, STATUS_FAILED, "%s is %s, so there is nothing to resume; start it",
			      spec->unit, state);
	/* It could not heed a stop, and whoever paused it may be copying its disk. */
	if (action != ACTION_RESUME && unit->status == UNIT_PAUSED)
		return refuse(operation, STATUS_BLOCKED, "%s is %s; resume it first", spec->unit, state);
	if (action == ACTION_RESTART && unit->is_transient)
		return refuse(operation, STATUS_BLOCKED,
			      "%s is deleted when it stops, so it could not be started again", spec->unit);
	return NEXT_STEP;
}

bool stop_was_ignored(const Operation *operation) {
	return operation->stop_was_ignored;
}

static Next give_up(Operation *operation, const char *why) {
	return refuse(operation, STATUS_FAILED, "%s was asked to stop, but %s; it was not killed, because %s",
		      operation->request.spec->unit, operation->failure, why);
}

/* A kill takes all of its processes, so each must be one that the stop policy would let Sermo signal. */
Next judge_force(Operation *operation) {
	const UnitState *unit = &operation->facts.unit;
	const Roster *roster = &operation->facts.roster;

	if (unit_is_down(unit)) {
		operation->stop_was_ignored = false;
		operation->stage = STAGE_STOPPED;
		return pass(operation, "it has stopped after all");
	}
	if (operation->request.spec->stop_policy.force_kill == FORCE_KILL_NEVER)
		return give_up(operation, "stop_policy.force_kill is false");
	if (unit->status == UNIT_PAUSED || (unit->in_transition && !unit->has_job))
		return give_up(operation, "it has been paused meanwhile");
	if (operation->facts.roster_failure && ++operation->cursor < CENSUS_TRIES)
		return look_again(operation, RETRY_DELAY);
	if (!unit->cgroup || !roster_principal(roster))
		return give_up(operation, "its processes cannot be identified on this host");

	FOR_EACH (member, *roster) {
		if (member->killable || member->source != SOURCE_BACKEND)
			continue;
		AUTO_FREE char *why = xformat(
			"stop_policy does not cover pid %d (%s, UID %u)", member->process.stat.handle.pid,
			member->process.exe ?: "executable unknown", member->process.uid);
		return give_up(operation, why);
	}
	return pass(operation, "%s", operation->failure);
}

void queue_kill(Operation *operation) {
	operation_run_job(operation, operation->request.spec->unit, JOB_KILL);
}

Next judge_forced_stop(Operation *operation) {
	if (operation->failure)
		return refuse(operation, STATUS_FAILED, "%s ignored the stop, and could not be killed: %s",
			      operation->request.spec->unit, operation->failure);
	operation_warn(operation, "it ignored the stop, and was killed as stop_policy allows");
	return NEXT_STEP;
}

void queue_resume(Operation *operation) {
	operation_run_job(operation, operation->request.spec->unit, JOB_RESUME);
}
