/* The steps that stop a unit and make sure that nothing of it is left. */

#include "base/quantity.h"
#include "base/text.h"
#include "operation/step.h"
#include "operation/sweep.h"

#define RESIDUAL_POLL (100 * MSEC)
#define SWEEP_TIMEOUT (30 * SECOND)

bool unit_needs_stop(const Operation *operation) {
	return operation->request.action == ACTION_STOP ||
	       (!unit_is_down(&operation->before) && !is_native_restart(operation));
}

void queue_stop(Operation *operation) {
	operation->stage = STAGE_STOPPING;
	operation_run_job(operation, operation->request.spec->unit,
			  operation->request.spec->allow_dependencies ? JOB_STOP_WITH_DEPENDENTS : JOB_STOP);
}

Next judge_stop(Operation *operation) {
	if (!operation->failure || operation->stop_was_ignored)
		return NEXT_STEP;
	return refuse(operation, STATUS_FAILED, "%s could not be stopped: %s", operation->request.spec->unit,
		      operation->failure);
}

bool has_stopped(const Operation *operation) {
	return operation->stage == STAGE_STOPPED;
}

/* An operation that died may have been in this very wait, so the one that finishes it grants it anew. */
bool awaits_residuals(const Operation *operation) {
	return has_stopped(operation) || (operation->request.resumes && operation->has_leftovers);
}

Next refuse_orphans(Operation *operation, const char *when) {
	ProcessHandles *stored = &operation->request.record->residuals;
	AUTO_FREE char *list = roster_describe(&operation->facts.roster);
	bool starts = operation->request.action != ACTION_STOP && operation->request.action != ACTION_REAP;

	roster_clear(&operation->residuals);
	operation->residuals = MOVE(operation->facts.roster);
	/* At the gates of a unit that is up, the list holds its rightful processes too. */
	bool all_are_residuals = operation->stage > STAGE_GATES || unit_is_down(&operation->facts.unit);
	if (all_are_residuals && operation_is_real(operation) && operation->request.action != ACTION_REAP) {
		stored->count = 0;
		FOR_EACH (member, operation->residuals)
			*PUSH(*stored) = member->process.stat.handle;
	}
	return refuse(operation, STATUS_ORPHAN_PROCESSES, "%s: %s%s", when, list,
		      starts ? "; no second copy is started beside that" : "");
}

static bool is_from_backend(const Member *member) {
	return member->source == SOURCE_BACKEND;
}

static bool all_from_backend(const Roster *roster) {
	FOR_EACH (member, *roster)
		if (!is_from_backend(member))
			return false;
	return true;
}

/* The unit is up although its stop job has ended: the stop was lost, or a socket or someone started it. */
Next judge_reactivation(Operation *operation) {
	const UnitState *unit = &operation->facts.unit;
	const char *name = operation->request.spec->unit;

	operation->stage = STAGE_STARTING;
	operation->has_leftovers = false;
	if (unit->status != UNIT_ACTIVE)
		return refuse(operation, STATUS_FAILED, "%s is no longer loaded", name);
	if (operation->before.status == UNIT_ACTIVE && streq(unit->invocation, operation->before.invocation))
		return refuse(operation, STATUS_FAILED, "%s did not stop", name);
	/* Those in the unit's group pass for the new run's. */
	roster_drop_if(&operation->facts.roster, is_from_backend);
	if (operation->facts.roster.count > 0)
		return refuse_orphans(operation, "the unit was started again beside what its stop had left");
	if (operation->request.action == ACTION_STOP)
		return refuse(operation, STATUS_FAILED, "%s stopped, but something has started it again",
			      name);
	text_copy(operation->started_invocation, sizeof operation->started_invocation, unit->invocation);
	return pass(operation, "the init system has already started it again");
}

Next all_gone(Operation *operation) {
	operation->has_leftovers = false;
	if (operation->request.action == ACTION_REAP)
		return NEXT_STEP;
	operation->remembered.count = 0;
	operation->request.record->residuals.count = 0;
	operation->request.record->stop_unproven = false;
	return NEXT_STEP;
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
	if (operation->facts.roster_failure || unit->in_transition || unit->has_job)
		return look_again(operation, RESIDUAL_POLL);

	if (unit->status == UNIT_ACTIVE && (waited_enough || all_from_backend(roster)))
		return judge_reactivation(operation);
	if (roster->count == 0)
		return all_gone(operation);
	if (!waited_enough)
		return look_again(operation, RESIDUAL_POLL);

	AUTO_FREE char *when = xformat("still running %s after the stop", format_duration(patience).text);
	operation->has_leftovers = has_killable(roster);
	return operation->has_leftovers ? pass(operation, "%zu %s", roster->count, when)
					: refuse_orphans(operation, when);
}

static void on_swept(JobResult *job, void *userdata) {
	AUTO(strings_clear) Strings complaints = wire_get_strings(&job->reply);
	AUTO_FREE char *text = job->failure ? xformat("the files could not be examined: %s", job->failure)
					    : strings_join(&complaints, "; ");

	operation_acted(userdata, *text ? text : NULL);
}

static void sweep(Operation *operation, SweepKind kind) {
	const OperationRequest *request = &operation->request;
	AUTO(buffer_clear) Buffer payload = {};
	JobRequest job = job_request_for_daemon(&sweep_job, &payload, SWEEP_TIMEOUT, request->spec->name);

	sweep_encode(request->spec, &request->generation->settings.paths, kind, &payload);
	operation->pending = pool_submit(request->site->pool, &job, on_swept, operation);
}

/* Only after a clean stop: the files of a unit that is up again are in use. */
bool needs_cleaning(const Operation *operation) {
	return has_stopped(operation) && sweep_has_work_after_stop(&operation->request.spec->stop_policy);
}

void sweep_after_stop(Operation *operation) {
	sweep(operation, SWEEP_AFTER_STOP);
}

Next judge_cleaning(Operation *operation) {
	if (operation->failure)
		operation_warn(operation, "%s", operation->failure);
	return NEXT_STEP;
}

void sweep_for_repair(Operation *operation) {
	sweep(operation, SWEEP_FOR_REPAIR);
}

Next judge_repair(Operation *operation) {
	return operation->failure ? refuse(operation, STATUS_FAILED, "%s", operation->failure) : NEXT_STEP;
}

/* This also lifts the start limit, which is why it happens only inside an attempt that was allowed. */
bool unit_needs_reset(const Operation *operation) {
	return operation->facts.unit.status == UNIT_FAILED;
}

void queue_reset(Operation *operation) {
	operation_run_job(operation, operation->request.spec->unit, JOB_RESET);
}
