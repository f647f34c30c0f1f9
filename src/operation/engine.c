/* Takes an operation through its steps. */

#include "base/quantity.h"
#include "base/text.h"
#include "operation/step.h"

#define WARNINGS_MAX 32

const char *const status_names[] = {
	[STATUS_FAILED] = "failed",
	[STATUS_OK] = "ok",
	[STATUS_BLOCKED] = "blocked",
	[STATUS_PREFLIGHT_FAILED] = "preflight_failed",
	[STATUS_POSTFLIGHT_FAILED] = "postflight_failed",
	[STATUS_ORPHAN_PROCESSES] = "orphan_processes",
};

static void begin_step(Operation *operation);
static void gather(Operation *operation);

Next refuse(Operation *operation, Status status, const char *format, ...) {
	va_list arguments;

	va_start(arguments, format);
	replace_string(&operation->message, xvformat(format, arguments));
	va_end(arguments);
	operation->status = status;
	return NEXT_END;
}

Next pass(Operation *operation, const char *format, ...) {
	va_list arguments;

	va_start(arguments, format);
	replace_string(&operation->message, xvformat(format, arguments));
	va_end(arguments);
	return NEXT_STEP;
}

void operation_warn(Operation *operation, const char *format, ...) {
	va_list arguments;

	if (operation->warnings.count >= WARNINGS_MAX)
		return;
	va_start(arguments, format);
	strings_take(&operation->warnings, xvformat(format, arguments));
	va_end(arguments);
}

static void on_pause_over(void *userdata) {
	Operation *operation = userdata;
	operation->after_pause(operation);
}

void operation_pause(Operation *operation, usec_t duration, void (*then)(Operation *operation)) {
	operation->after_pause = then;
	timer_set(operation->pause, clock_now() + duration);
}

Next look_again(Operation *operation, usec_t pause) {
	operation_pause(operation, pause, gather);
	return NEXT_AGAIN;
}

static void report(Operation *operation, StepState state) {
	const Step *step = operation->step;
	const StepReport report = { step->name, step->title, state, operation->message };

	if (step->title && operation->request.observer->step)
		operation->request.observer->step(&report, operation->request.userdata);
}

static void operation_free(Operation *operation) {
	timer_free(operation->pause);
	timer_free(operation->deadline_timer);
	facts_clear(&operation->facts);
	unit_state_clear(&operation->before);
	unit_state_clear(&operation->judged_on);
	free(operation->remembered.items);
	free(operation->failure);
	free(operation->message);
	free(operation->output);
	victims_clear(&operation->victims);
	strings_clear(&operation->candidates);
	strings_clear(&operation->dependents);
	free(operation->cascade_failure);
	free(operation->refusal);
	free(operation->achievement);
	strings_clear(&operation->warnings);
	findings_clear(&operation->checks);
	locks_clear(&operation->locks);
	roster_clear(&operation->residuals);
	generation_unref(operation->request.generation);
	free(operation);
}

static char *describe_success(const Operation *operation) {
	const char *unit = operation->request.spec->unit;
	const UnitState *before = &operation->before;
	pid_t pid = operation->facts.unit.main_pid;
	Buffer text = {};

	if (operation->achievement)
		return xstrdup(operation->achievement);
	if (operation->request.action == ACTION_STOP)
		return xformat(unit_is_down(before) ? "%s was already stopped" : "%s is stopped", unit);
	if (operation->request.action == ACTION_REAP)
		return xformat("%s has no strays%s", unit, operation->victims.count > 0 ? " left" : "");
	if (operation->request.action == ACTION_RELOAD)
		return xformat("%s was reloaded", unit);
	if (operation->request.action == ACTION_RESUME)
		return xformat(before->status == UNIT_PAUSED ? "%s was resumed" : "%s was not paused", unit);

	bool untouched =
		streq(before->invocation, operation->started_invocation) && before->status == UNIT_ACTIVE;
	buffer_printf(&text, untouched ? "%s was already running" : "%s is running", unit);
	if (pid > 0)
		buffer_printf(&text, " as pid %d", pid);
	if (pid > 0 && before->main_pid > 0 && !untouched)
		buffer_printf(&text, " (was %d)", before->main_pid);
	return buffer_take(&text);
}

/* Whoever reads a bad result must learn of everything that is down because of it. */
static void describe_damage(const Operation *operation, bool left_stopped, Buffer *text) {
	const OperationRequest *request = &operation->request;
	AUTO(strings_clear) Strings others = {};

	if (left_stopped)
		buffer_printf(text, "; %s is left stopped", request->spec->unit);
	else if (operation->stage == STAGE_STOPPING && operation->cancelled)
		buffer_printf(text, "; the stop of %s goes on%s", request->spec->unit,
			      request->action == ACTION_RESTART ? ", and it is started when sermod returns"
								: "");

	if (operation->stage >= STAGE_STOPPED || request->resumes)
		others = strings_copy(&operation->dependents);
	if (operation->companions_down)
		FOR_EACH (unit, request->spec->companions)
			strings_add(&others, *unit);
	AUTO_FREE char *list = strings_join(&others, ", ");
	if (others.count > 0 && request->action != ACTION_STOP)
		buffer_printf(text, "; not started again: %s", list);
}

static char *describe(const Operation *operation, bool left_stopped) {
	AUTO_FREE char *verdict = xstrdup(operation->refusal) ?: describe_success(operation);
	Buffer text = {};

	if (operation->request.particulars.button)
		buffer_printf(&text, "%s: ", operation->request.particulars.button->name);
	buffer_puts(&text, verdict);
	if (operation->refusal)
		describe_damage(operation, left_stopped, &text);
	if (operation->cascade_failure)
		buffer_printf(&text, "; also_apply went wrong for %s", operation->cascade_failure);
	FOR_EACH (warning, operation->warnings)
		buffer_printf(&text, "; %s", *warning);
	return buffer_take(&text);
}

/* Cut short by our own shutdown, an operation may leave a stop running or a start undone. */
static bool leaves_work(const Operation *operation) {
	return operation->cancelled && operation->status == STATUS_FAILED &&
	       (operation->stage >= STAGE_STOPPING || operation->request.resumes) &&
	       !operation->request.record->intent.started;
}

static void settle_record(Operation *operation) {
	const OperationRequest *request = &operation->request;

	if (operation->stage == STAGE_GATES)
		return;
	/* Unless the stop was ours, it has yet to be judged. */
	if (operation->stage == STAGE_STOPPED)
		request->record->accounted_until = clock_now();
	if (leaves_work(operation))
		request->record->intent.reported = true;
	else
		intent_clear(&request->record->intent);
}

static bool leaves_unit_stopped(const Operation *operation) {
	bool is_down = unit_is_down(&operation->facts.unit);

	if (operation->stage == STAGE_STARTING)
		return is_down && !operation->cancelled &&
		       (operation->request.resumes || !unit_is_down(&operation->before));
	return operation->stage == STAGE_STOPPED || (operation->request.resumes && is_down);
}

static void finish(Operation *operation) {
	const OperationRequest *request = &operation->request;
	bool left_stopped = leaves_unit_stopped(operation);

	pending_cancel(&operation->pending);
	if (!operation->refusal)
		operation->status = operation->cascade_failure ? STATUS_FAILED : STATUS_OK;
	replace_string(&operation->message, describe(operation, left_stopped));

	settle_record(operation);
	if (operation->holds_lock)
		operation_lock_release(request->site->runtime, request->spec->name);

	const Outcome outcome = {
		.action = request->action,
		.status = operation->status,
		.message = operation->message,
		.output = operation->output,
		.failed_check = operation->failed_check,
		.acted = operation->stage > STAGE_GATES,
		.left_stopped = left_stopped,
		.stop_was_ignored = operation->stop_was_ignored,
		.spec = request->spec,
		.checks = &operation->checks,
		.locks = &operation->locks,
		.residuals = &operation->residuals,
		.warnings = &operation->warnings,
	};
	request->observer->finished(&outcome, request->userdata);
	operation_free(operation);
}

static void interrupt(Operation *operation, const char *how) {
	refuse(operation, STATUS_FAILED, "operation %s during %s", how,
	       operation->step->phase ?: operation->step->name);
	report(operation, STEP_FAILED);
	if (!operation->refusal)
		operation->refusal = MOVE(operation->message);
	finish(operation);
}

static void next_step(Operation *operation) {
	operation->step++;
	operation->cursor = 0;
}

static void judge(void *userdata) {
	Operation *operation = userdata;

	operation->pending = NULL;
	Next next = operation->step->judge ? operation->step->judge(operation) : NEXT_STEP;
	switch (next) {
	case NEXT_AGAIN:
		return;
	case NEXT_END:
		report(operation, MOVE(operation->undecided) ? STEP_UNKNOWN : STEP_FAILED);
		if (operation_is_real(operation))
			operation->refusal = MOVE(operation->message);
		next_step(operation);
		break;
	case NEXT_STEP:
		report(operation, STEP_OK);
		next_step(operation);
		break;
	case NEXT_REPEAT:
		report(operation, STEP_OK);
		break;
	}
	begin_step(operation);
}

static void gather(Operation *operation) {
	const Step *step = operation->step;
	const FactsRequest request = {
		.site = operation->request.site,
		.spec = operation->request.spec,
		.surroundings =
			(step->needs & NEEDS_SURROUNDINGS) && operation->request.mode == MODE_AUTOMATIC,
		.unit = step->needs & (NEEDS_UNIT | NEEDS_PROCESSES),
		.processes = step->needs & NEEDS_PROCESSES,
		.confirm = step->needs & NEEDS_PROCESSES,
		.authority = operation->request.action == ACTION_REAP
				     ? &operation->request.spec->reap
				     : &operation->request.spec->stop_policy.authority,
		.goals = operation->request.mode == MODE_RECOLLECTION ? 0 : step->goals,
		.action = operation->request.action,
		.with_details = true,
		.former_cgroup = operation->before.cgroup,
		.remembered = &operation->remembered,
	};

	if (request.goals)
		findings_forget(&operation->facts.findings);
	operation->pending = facts_gather(&request, &operation->facts, judge, operation);
}

void operation_announce(const Operation *operation) {
	if (operation->request.observer->acting)
		operation->request.observer->acting(operation->request.userdata);
}

void operation_acted(Operation *operation, const char *failure) {
	usec_t now = clock_now();

	operation->pending = NULL;
	timer_stop(operation->pause);
	replace_string(&operation->failure, xstrdup(failure));
	if (MOVE(operation->in_job)) {
		operation->deadline += now - operation->step_began;
		timer_set(operation->deadline_timer, operation->deadline);
	}
	operation->step_began = now;
	gather(operation);
}

static void on_job_end(JobEnd end, const char *why, void *userdata) {
	Operation *operation = userdata;
	bool has_failed = end == JOB_FAILED || end == JOB_IGNORED;

	/* Here rather than in a judge, so that a cancellation finds it true as soon as it is. */
	if (operation->stage == STAGE_STOPPING && !has_failed)
		operation->stage = STAGE_STOPPED;
	operation->stop_was_ignored = end == JOB_IGNORED;
	/* Every other job shows in the unit's state, which the judge reads. */
	if (end == JOB_LOST && operation->request.action == ACTION_RELOAD)
		operation_acted(operation, "the init system's answer was lost, so it may not have");
	else
		operation_acted(operation, has_failed ? why : NULL);
}

void operation_run_job(Operation *operation, const char *unit, JobVerb verb) {
	const Site *site = operation->request.site;
	const Control *control = operation->request.spec->control;

	operation->pending =
		control ? control_run_job(site->controller, control, verb, operation->before.invocation,
					  on_job_end, operation)
			: site->backend->type->run_job(site->backend, unit, verb, on_job_end, operation);
}

static bool applies(const Operation *operation, const Step *step) {
	if (operation->refusal &&
	    !(step->despite_failure && operation->stage > STAGE_COMMITTED && !operation->cancelled))
		return false;
	return (step->actions & ACTION_BIT(operation->request.action)) &&
	       (step->is_gate || operation_is_real(operation)) && (!step->wanted || step->wanted(operation));
}

static void begin_step(Operation *operation) {
	while (operation->step->name && !applies(operation, operation->step))
		next_step(operation);
	if (!operation->step->name) {
		finish(operation);
		return;
	}

	replace_string(&operation->message, NULL);
	operation->step_began = clock_now();
	operation->in_job = operation->step->is_job;
	report(operation, STEP_RUNNING);
	if (operation->step->act)
		operation->step->act(operation);
	else
		gather(operation);

	/* It went on past the cancellation only to get this far. */
	if (operation->cancelled && operation->stage == STAGE_STARTING)
		interrupt(operation, "cancelled");
}

static void on_deadline(void *userdata) {
	Operation *operation = userdata;
	const OperationRequest *request = &operation->request;

	if (!operation->in_job) {
		interrupt(operation, "timed out");
		return;
	}
	if (operation->overdue || !request->observer->overdue)
		return;

	AUTO_FREE char *message = xformat(
		"the %s of %s has taken %s so far; Sermo waits for %s, and "
		"keeps the service locked",
		operation->step->name, request->spec->unit,
		format_duration(clock_now() - operation->step_began).text,
		request->spec->control ? control_backend_name(request->spec->control) : "the init system");
	operation->overdue = true;
	request->observer->overdue(message, request->userdata);
}

Operation *operation_start(const OperationRequest *request) {
	Operation *operation = NEW(Operation);

	*operation = (Operation){
		.request = *request,
		.step = operation_steps,
		.pause = timer_new(on_pause_over, operation),
		.deadline_timer = timer_new(on_deadline, operation),
		.deadline = clock_now() + request->spec->operation_timeout,
		.facts.findings = findings_copy(request->findings),
	};
	generation_ref(request->generation);
	if (request->judged_on)
		unit_state_assign(&operation->judged_on, request->judged_on);
	operation->request.findings = NULL;
	operation->request.judged_on = NULL;
	FOR_EACH (handle, request->record->residuals)
		*PUSH(operation->remembered) = *handle;

	if (request->resumes)
		operation->dependents = strings_copy(&request->record->intent.dependents);

	if (request->particulars.button)
		operation->deadline += request->particulars.button->timeout;
	timer_set(operation->deadline_timer, operation->deadline);
	operation_pause(operation, 0, begin_step);
	return operation;
}

void operation_overrule(Operation *operation) {
	operation->overruled = operation->request.action != ACTION_STOP;
}

void operation_abort(Operation *operation) {
	operation->cancelled = true;
	interrupt(operation, "cancelled");
}

void operation_cancel(Operation *operation) {
	if (operation->request.action == ACTION_RESTART && operation->stage == STAGE_STOPPED)
		operation->cancelled = true;
	else
		operation_abort(operation);
}

ssize_t operation_first_failure(Operation *operation, CheckSection section) {
	const ServiceSpec *spec = operation->request.spec;
	ssize_t first = findings_first_blocker(&operation->facts.findings, spec, section);

	findings_clear(&operation->checks);
	operation->checks = findings_copy(&operation->facts.findings);
	operation->failed_check = first < 0 ? NULL : spec->checks.items[first].check.name;
	replace_string(&operation->output,
		       first < 0 ? NULL : xstrdup(operation->checks.items[first].result.output));
	return first;
}
