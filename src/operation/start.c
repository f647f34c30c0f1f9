/* The steps that start or reload a unit and prove that it worked. */

#include "base/quantity.h"
#include "base/text.h"
#include "check/run.h"
#include "operation/step.h"

#define VERIFY_POLL (500 * MSEC)

bool unit_needs_start(const Operation *operation) {
	return operation->stage < STAGE_STARTING;
}

void queue_start(Operation *operation) {
	/* A stop from here on is somebody else's, also if it makes this job fail. */
	operation->request.record->accounted_until = clock_now();
	operation->stage = STAGE_STARTING;
	operation_run_job(operation, operation->request.spec->unit, JOB_START);
}

/* A unit that is down has nothing to restart, and is started as any other, with its dependencies. */
bool is_native_restart(const Operation *operation) {
	return operation->request.action == ACTION_RESTART &&
	       operation->request.spec->restart_policy.mode == RESTART_NATIVE &&
	       !unit_is_down(&operation->before);
}

void queue_restart(Operation *operation) {
	const ServiceSpec *spec = operation->request.spec;

	operation->stage = STAGE_STARTING;
	operation_run_job(operation, spec->unit,
			  spec->allow_dependencies ? JOB_RESTART_WITH_DEPENDENTS : JOB_RESTART);
}

/* From here on, a daemon that finds the unit down must not take that for our unfinished work. */
Next note_started(Operation *operation) {
	const OperationRequest *request = &operation->request;

	request->record->intent.started = true;
	request->record->accounted_until = clock_now();
	request->record->residuals.count = 0;
	request->record->stop_unproven = false;
	strings_clear(&operation->dependents);
	if (request->site->store)
		store_save_service(request->site->store, request->record, NULL, NULL);
	return NEXT_STEP;
}

bool reloads_by_unit(const Operation *operation) {
	return operation->before.can_reload && !operation->request.spec->reload.always;
}

bool reloads_by_command(const Operation *operation) {
	return !reloads_by_unit(operation) && operation->request.spec->reload.command;
}

bool reloads_by_signal(const Operation *operation) {
	return !reloads_by_unit(operation) && operation->request.spec->reload.signal;
}

static void on_command_done(CheckResult *result, Pace pace, void *userdata) {
	Operation *operation = userdata;

	replace_string(&operation->output, xstrdup(result->output));
	operation_acted(operation, result->status == CHECK_OK ? NULL : result->message);
}

void run_reload_command(Operation *operation) {
	const OperationRequest *request = &operation->request;
	const CheckContext context = { .service = request->spec->name, .unit = request->spec->unit };

	operation->pending = check_submit(request->site->pool, request->spec->reload.command, &context,
					  PACE_UNKNOWN, on_command_done, operation);
}

void queue_reload(Operation *operation) {
	operation_run_job(operation, operation->request.spec->unit, JOB_RELOAD);
}

static char *where_to_look(const Operation *operation) {
	const Control *control = operation->request.spec->control;

	if (control)
		return streq(control_backend_name(control), "docker")
			       ? xformat("docker logs %s", operation->request.spec->unit)
			       : xstrdup("libvirt's log");
	if (site_runs(operation->request.site, "openrc"))
		return xstrdup("the system log");
	return xformat("journalctl -u %s", operation->request.spec->unit);
}

/* The job's own result proves nothing: an unmet Condition, for one, also ends as "done". */
Next judge_up(Operation *operation) {
	const char *name = operation->request.spec->unit;
	const UnitState *unit = &operation->facts.unit;
	const Member *principal = roster_principal(&operation->facts.roster);
	Action action = operation->request.action;
	const char *verb =
		action == ACTION_RELOAD || action == ACTION_RESUME ? action_names[action] : "start";
	AUTO_FREE char *state = unit_state_describe(unit);
	AUTO_FREE char *log = where_to_look(operation);

	if (operation->failure)
		return refuse(operation, STATUS_FAILED, "%s did not %s (%s) and is %s; see %s", name, verb,
			      operation->failure, state, log);
	if (unit->status != UNIT_ACTIVE)
		return refuse(operation, STATUS_FAILED, "%s is %s after its %s; see %s", name, state, verb,
			      log);

	if (action == ACTION_RESTART && streq(unit->invocation, operation->before.invocation))
		return refuse(operation, STATUS_FAILED, "%s is active, but was not started anew", name);
	if (action == ACTION_RESTART && principal &&
	    handle_equals(principal->process.stat.handle, operation->old_principal))
		return refuse(operation, STATUS_FAILED, "%s is active, but pid %d is still its main process",
			      name, operation->old_principal.pid);
	text_copy(operation->started_invocation, sizeof operation->started_invocation, unit->invocation);
	return NEXT_STEP;
}

static Next judge_still_up(Operation *operation) {
	const char *name = operation->request.spec->unit;
	const UnitState *unit = &operation->facts.unit;
	AUTO_FREE char *state = unit_state_describe(unit);
	AUTO_FREE char *log = where_to_look(operation);

	if (unit->status != UNIT_ACTIVE)
		return refuse(operation, STATUS_FAILED, "%s did not stay up and is %s; see %s", name, state,
			      log);
	if (!streq(unit->invocation, operation->started_invocation))
		return refuse(operation, STATUS_FAILED, "%s did not stay up, and was started again; see %s",
			      name, log);
	return NEXT_STEP;
}

bool has_verify(const Operation *operation) {
	FOR_EACH (entry, operation->request.spec->checks)
		if (entry->check.verify)
			return true;
	return false;
}

Next judge_postflight(Operation *operation) {
	const ServiceSpec *spec = operation->request.spec;

	if (judge_still_up(operation) == NEXT_END)
		return NEXT_END;

	ssize_t failed = operation_first_failure(operation, SECTION_CHECKS);
	if (failed < 0)
		return NEXT_STEP;
	if (clock_now() - operation->step_began < spec->postflight_timeout)
		return look_again(operation, VERIFY_POLL);

	AUTO_FREE char *why = findings_describe(&operation->checks, spec, failed);
	return refuse(operation, STATUS_POSTFLIGHT_FAILED, "%s is active, but still fails after %s: %s",
		      spec->unit, format_duration(spec->postflight_timeout).text, why);
}

bool needs_settling(const Operation *operation) {
	bool untouched = operation->request.action == ACTION_START &&
			 operation->before.status == UNIT_ACTIVE &&
			 streq(operation->before.invocation, operation->started_invocation);
	return operation->request.spec->settle > 0 && !untouched;
}

Next judge_settled(Operation *operation) {
	usec_t left = operation->step_began + operation->request.spec->settle - clock_now();

	if (judge_still_up(operation) == NEXT_END)
		return NEXT_END;
	return left > 0 ? look_again(operation, MIN(left, VERIFY_POLL)) : NEXT_STEP;
}
