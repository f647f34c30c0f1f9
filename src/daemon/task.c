#include "daemon/task.h"

#include "base/text.h"
#include "daemon/cycle.h"
#include "daemon/event-log.h"
#include "daemon/holds.h"
#include "daemon/inquest.h"
#include "daemon/locking.h"
#include "daemon/publish.h"

#define LATE_STOP_MAX (10 * MINUTE)

typedef struct Task {
	Pending pending;
	Link link;
	Service *service;
	Operation *operation;
	Action action;
	Particulars particulars;
	bool resumes;
	Strings targets; /* of its cascade, by the configuration that it began with */
	bool follows;    /* it is a target of another service's cascade */
	Caller caller;
	CascadeResults cascade;
	Timeline *timeline; /* until it has ended */
	Event event;        /* what all its events have in common */
	char *rule;
	char *check;
	char *cause;
	char *bus_name;
	Strings alerts;
	TaskDoneFn done;
	void *userdata;
} Task;

static void task_free(Task *task) {
	list_remove(&task->link);
	free(task->rule);
	free(task->check);
	free(task->cause);
	free(task->bus_name);
	strings_clear(&task->alerts);
	strings_clear(&task->targets);
	cascade_results_clear(&task->cascade);
	free(task);
}

static Event event_of(const Task *task, EventKind kind) {
	Event event = task->event;

	event.kind = kind;
	event.service = task->service->record.name;
	event.action = action_names[task->action];
	event.rule = task->rule;
	event.check = task->check;
	return event;
}

static void on_step(const StepReport *report, void *userdata) {
	Task *task = userdata;

	timeline_note_step(task->timeline, report);
	recap_touch(&task->service->recap);
	NOTIFY_OBSERVER(task->service->manager, operation_step, task->service, task->action, report,
			task->bus_name);
}

/* No cycle runs meanwhile: it would find the service down, and take that for a failure. */
static void take_charge(void *userdata) {
	Task *task = userdata;
	Service *service = task->service;

	service->task = task;
	service->action = task->action;
	service->recap.running = task->timeline;
	cycle_abandon(service);
	service_publish(service, CHANGED_OPERATION);
}

/* A reload during the preflight may have withdrawn the mandate. */
static bool has_mandate(const Task *task) {
	const ServiceSpec *spec = task->service->spec;

	if (task->follows)
		return !spec->dry_run;
	FOR_EACH (rule, spec->rules)
		if (streq(rule->name, task->rule) && rule->action == task->action && !rule->dry_run)
			return true;
	return false;
}

static char *object(const UnitState *unit, const Surroundings *surroundings, void *userdata) {
	Task *task = userdata;
	const Service *service = task->service;
	const Situation now = { service, unit, surroundings };

	if (!service->spec || !has_mandate(task))
		return xformat("rule %s no longer calls for it", task->rule);

	/* A cascade ignores a pause, but no automatic action undoes an administrator's stop. */
	char *reason = !task->follows || service_is_stopped_by_hand(service) ? pause_hold.reason(&now) : NULL;
	for (const Hold *hold = holds; hold->name && !reason; hold++)
		reason = hold->reason(&now);
	return reason ?: panic_hold.reason(&now);
}

static Pending *start_cascade(CascadeDoneFn done, void *token, void *userdata) {
	Task *task = userdata;
	const CascadeOrder order = {
		task->service, &task->targets, task->action, task->rule, task->rule ? NULL : &task->caller,
		&task->cascade
	};

	return cascade_start(&order, done, token);
}

static bool starts(Action action) {
	return action == ACTION_START || action == ACTION_RESTART || action == ACTION_REPAIR;
}

static void on_acting(void *userdata) {
	Task *task = userdata;
	const char *action = action_names[task->action];

	FOR_EACH (alert, task->alerts)
		event_log(task->service->manager, event_of(task, EVENT_ALERT), "%s", *alert);
	/* Now rather than at the end, by when someone may have stopped it again. */
	if (starts(task->action))
		service_note_start(task->service);
	/* So that the reason stands above the init system's own lines about the stop. */
	if (task->cause)
		service_log(task->service, LOG_NOTICE, "beginning a %s: %s", action, task->cause);
	else if (task->particulars.button)
		service_log(task->service, LOG_INFO, "running the button %s for %s",
			    task->particulars.button->name, task->caller.name);
	else if (task->action == ACTION_CLOSE_SESSION)
		service_log(task->service, LOG_INFO, "closing a session for %s", task->caller.name);
	else
		service_log(task->service, LOG_INFO, "beginning a %s for %s", action, task->caller.name);
}

static void on_overdue(const char *message, void *userdata) {
	Task *task = userdata;
	event_log(task->service->manager, event_of(task, EVENT_ALERT), "%s", message);
}

static void log_outcome(const Task *task, const Outcome *outcome) {
	EventKind kind = outcome->status == STATUS_BLOCKED ? EVENT_SUPPRESSED : EVENT_ERROR;
	Event event = event_of(task, outcome->status == STATUS_OK ? EVENT_ACTION : kind);

	event.status = status_names[outcome->status];
	event.output = outcome->output;
	event.check = outcome->failed_check ?: event.check;
	event_log(task->service->manager, event, "%s%s%s", outcome->message, task->cause ? "; " : "",
		  task->cause ?: "");
}

static void keep_preflight_results(Service *service, const Outcome *outcome) {
	for (size_t i = 0; i < outcome->checks->count && outcome->spec == service->spec; i++)
		if (outcome->checks->items[i].known &&
		    outcome->spec->checks.items[i].section == SECTION_PREFLIGHT)
			finding_assign(&service->findings.items[i], &outcome->checks->items[i]);
}

static void follow_up(Service *service, const Task *task, const Outcome *outcome) {
	keep_preflight_results(service, outcome);
	service->findings.n_reloads += task->action == ACTION_RELOAD && outcome->status == STATUS_OK;
	if (outcome->acted && task->action != ACTION_REAP) {
		findings_expire(&service->findings);
		service_restart_windows(service);
	}

	bool is_manual_stop = task->action == ACTION_STOP && !task->rule;
	if (outcome->acted)
		service->late_stop = outcome->stop_was_ignored
					     ? (LateStop){ hash_text(service->unit.invocation, 0),
							   is_manual_stop, clock_now() + LATE_STOP_MAX }
					     : (LateStop){};

	/* Even a stop that left orphans was meant to last, so no rule may undo it. */
	if (is_manual_stop && (outcome->left_stopped || outcome->stop_was_ignored))
		service_note_stop(service, task->caller.is_web ? CHANGED_BY_WEB_STOP : CHANGED_BY_CLI_STOP);
	else if (outcome->acted || outcome->status == STATUS_ORPHAN_PROCESSES)
		service_save(service);

	/* Never an extra cycle: a rule without a window would ask again at once, and be refused again. */
	if (outcome->acted || service->cycle.wanted)
		cycle_request(service, CYCLE_OBSERVE);
}

static void on_finished(const Outcome *outcome, void *userdata) {
	Task *task = userdata;
	Service *service = task->service;

	recap_note_outcome(&service->recap, MOVE(task->timeline), outcome);
	log_outcome(task, outcome);
	/*
	 * One try only. But a fence, which can have come while no daemon ran, only puts it off, and so does
	 * another shutdown.
	 */
	if (task->resumes)
		service->resumption_was_locked_out = locks_have_fence(outcome->locks);
	if (task->resumes && !outcome->acted && !service->resumption_was_locked_out &&
	    !service->manager->stopping) {
		service->record.accounted_until = clock_now();
		intent_clear(&service->record.intent);
		service_save(service);
	}
	if (service->task == task) {
		follow_up(service, task, outcome);
		service->task = NULL;
		service->action = ACTION_NONE;
		service_publish(service, CHANGED_OPERATION);
		if (MOVE(service->is_inquest_owed) && !outcome->acted && service->spec &&
		    unit_is_down(&service->unit))
			inquest_open(service, NEWS_FOUND_DOWN);
		locking_review(service);
		service_reconcile(service);
		cycle_start_wanted(service);
	}

	NOTIFY_OBSERVER(service->manager, operation_finished, service, outcome);
	if (task->done)
		task->done(outcome, &task->cascade, task->userdata);
	task_free(task);
}

static void silence(Pending *pending) {
	CONTAINER_OF(pending, Task, pending)->done = NULL;
}

static Task *task_new(Service *service, Action action) {
	Task *task = NEW(Task);

	*task = (Task){ .pending.cancel = silence, .service = service, .action = action };
	task->timeline = timeline_new(service->manager, action);
	list_append(&service->manager->tasks, &task->link);
	return task;
}

static void run(Task *task, const UnitState *judged_on) {
	static const OperationObserver observer = {
		.step = on_step,
		.locked = take_charge,
		.objection = object,
		.cascade = start_cascade,
		.acting = on_acting,
		.overdue = on_overdue,
		.finished = on_finished,
	};
	Service *service = task->service;
	const OperationRequest request = {
		.action = task->action,
		.particulars = task->particulars,
		.mode = task->rule ? MODE_AUTOMATIC : MODE_MANUAL,
		.site = &service->manager->site,
		.generation = service->manager->generation,
		.spec = service->spec,
		.record = &service->record,
		.findings = &service->findings,
		.judged_on = judged_on,
		.cascades = task->targets.count > 0,
		.resumes = task->resumes,
		.observer = &observer,
		.userdata = task,
	};
	task->operation = operation_start(&request);
}

static Pending *run_for(Task *task, const Caller *caller, TaskDoneFn done, void *userdata) {
	task->event = event_by((Event){}, caller);
	task->caller = caller_copy(caller);
	task->bus_name = xstrdup(caller->bus_name);
	task->done = done;
	task->userdata = userdata;
	run(task, NULL);
	return &task->pending;
}

Pending *task_start(Service *service, Action action, const Caller *caller, bool cascade, TaskDoneFn done,
		    void *userdata) {
	Task *task = task_new(service, action);

	if (cascade)
		task->targets = cascade_list_targets(service);
	return run_for(task, caller, done, userdata);
}

Pending *task_start_with(Service *service, Action action, const Particulars *particulars,
			 const Caller *caller, TaskDoneFn done, void *userdata) {
	Task *task = task_new(service, action);

	task->particulars = *particulars;
	return run_for(task, caller, done, userdata);
}

Pending *task_follow(Service *service, const CascadeOrder *order, TaskDoneFn done, void *userdata) {
	Task *task = task_new(service, order->action);

	task->event = event_by((Event){}, order->caller);
	if (order->caller)
		task->caller = caller_copy(order->caller);
	task->follows = true;
	task->rule = xstrdup(order->rule);
	task->cause = xformat("it is under also_apply of %s", order->origin->record.name);
	task->done = done;
	task->userdata = userdata;
	run(task, NULL);
	return &task->pending;
}

void task_remediate(Service *service, const Remedy *remedy) {
	Task *task = task_new(service, remedy->action);

	task->rule = xstrdup(remedy->rule);
	task->check = xstrdup(remedy->check);
	task->cause = xstrdup(remedy->cause);
	task->targets = cascade_list_targets(service);
	task->alerts = strings_copy(remedy->alerts);
	/* Before it has the lock, so that no further cycle asks for the same. */
	take_charge(task);
	run(task, remedy->judged_on);
}

void task_report_interrupted(Service *service) {
	Intent *intent = &service->record.intent;
	const Event event = {
		.kind = EVENT_ERROR,
		.service = service->record.name,
		.action = action_names[intent->action],
		.status = status_names[STATUS_FAILED],
	};

	if (intent->action == ACTION_NONE || service->task)
		return;
	if (!intent->reported)
		event_log(service->manager, event, "the operation was interrupted when %s",
			  service->record.from_earlier_boot ? "the host went down" : "sermod died");
	intent->reported = true;
	/* After a boot, what runs is the init system's decision. */
	if (service->record.from_earlier_boot)
		intent_clear(intent);
	service_save(service);
}

void task_resume_interrupted(Service *service) {
	const UnitState *unit = &service->unit;
	const Intent intent = service->record.intent;

	if (!unit->answered || unit->has_job || unit->in_transition)
		return;

	/* No engine shows reliably that the stop of that restart is still at work. */
	usec_t stop_ends_at = intent.since + service->spec->operation_timeout;
	if (service->spec->control && intent.action == ACTION_RESTART && !intent.started &&
	    !unit_is_down(unit) && unit->started_at < intent.since && clock_now() < stop_ends_at) {
		timer_set(service->tidy_up, stop_ends_at);
		return;
	}

	/* A person's stop overtakes it, also one that was judged while another operation ran. */
	if (starts(intent.action) && !intent.started && !service_is_stopped_by_hand(service) &&
	    (unit_is_down(unit) || intent.dependents.count > 0)) {
		if (service->resumption_was_locked_out && service->is_locked)
			return;
		Task *task = task_new(service, ACTION_START);
		task->resumes = true;
		task->cause =
			xformat("this finishes the %s that was interrupted", action_names[intent.action]);
		take_charge(task);
		run(task, NULL);
		return;
	}

	if (intent.action == ACTION_STOP)
		service->record.accounted_until = clock_now();
	intent_clear(&service->record.intent);
	if (unit_is_down(unit) && intent.action == ACTION_STOP && !intent.automatic)
		service_note_stop(service, CHANGED_BY_CLI_STOP);
	else
		service_save(service);
}

void task_overrule(Service *service) {
	if (service->task)
		operation_overrule(service->task->operation);
}

void tasks_cancel(Manager *manager) {
	LIST_FOR_EACH (Task, task, manager->tasks)
		operation_cancel(task->operation);
}

void tasks_abort(Manager *manager) {
	LIST_FOR_EACH (Task, task, manager->tasks)
		operation_abort(task->operation);
}
