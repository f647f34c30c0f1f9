#include "daemon/service.h"

#include "base/text.h"
#include "daemon/cycle.h"
#include "daemon/event-log.h"
#include "daemon/fences.h"
#include "daemon/gate.h"
#include "daemon/inquest.h"
#include "daemon/locking.h"
#include "daemon/publish.h"
#include "daemon/task.h"

void service_save(Service *service) {
	if (service->manager->site.store)
		store_save_service(service->manager->site.store, &service->record, NULL, NULL);
}

void service_restart_windows(Service *service) {
	for (size_t i = 0; service->spec && i < service->spec->rules.count; i++) {
		if (service->spec->rules.items[i].type != RULE_REMEDIATION)
			continue;
		progress_restart(&service->record.rules.items[i].progress);
		service->record.rules.items[i].reported = 0;
	}
}

static bool came_with_a_stop(const Switch *pause) {
	return pause->on && change_came_with_a_stop(pause->source);
}

bool service_is_locked(const Service *service) {
	AUTO(locks_clear) Locks locks = {};

	return locks_list_active(service->manager->site.runtime, service->record.name, &locks, NULL) < 0 ||
	       locks.count > 0;
}

bool service_set_paused(Service *service, bool paused, ChangeSource source) {
	Switch *pause = &service->record.pause;
	bool changed = pause->on != paused;

	/* A pause that someone asks for outlasts the next start, unlike the one that a stop brought. */
	if (!changed && !(change_was_requested(source) && came_with_a_stop(pause)))
		return false;

	*pause = (Switch){ paused, source, clock_wall() };
	/* Whoever resumes a stopped service wants its rules to apply, also after the next daemon start. */
	if (change_was_requested(source) && !paused) {
		service->record.accounted_until = clock_now();
		service->record.stopped_by = CHANGED_BY_NOBODY;
	}
	cycle_abandon(service);
	service->observed = false;
	findings_forget(&service->findings);
	service_restart_windows(service);
	service_save(service);
	service_publish(service, CHANGED_MONITORING);
	cycle_request(service, CYCLE_OBSERVE);
	return changed;
}

void service_note_stop(Service *service, ChangeSource source) {
	service->record.stopped_by = source;
	if (!service_set_paused(service, true, source))
		service_save(service);
}

bool service_note_start(Service *service) {
	if (!MOVE(service->record.stopped_by))
		return false;
	if (came_with_a_stop(&service->record.pause))
		return service_set_paused(service, false, CHANGED_BY_DAEMON);
	service_save(service);
	return false;
}

void service_reconcile(Service *service) {
	const UnitState *unit = &service->unit;

	if (!service->spec || service->task || service->inquest || service->manager->stopping)
		return;
	if (service->record.intent.action != ACTION_NONE) {
		task_resume_interrupted(service);
		return;
	}
	if (service->late_stop.is_meant_to_last)
		return;
	bool is_starting = streq(unit->active_state, "activating") && !gate_upholds_stop(service);
	if ((unit->status == UNIT_ACTIVE || is_starting) && service_note_start(service)) {
		event_log(service->manager,
			  (Event){ .kind = EVENT_ACTION,
				   .service = service->record.name,
				   .action = "monitor",
				   .status = "ok" },
			  "%s was started again, so monitoring resumes", service->unit_name);
	}
}

/* The watch on a container or a virtual machine begins anew with every reload, and knows no past. */
static UnitNews weigh_news(const Service *service, const UnitState *state) {
	if (!service->control_fingerprint || state->news != NEWS_FOUND_DOWN || !service->unit.answered)
		return state->news;
	return unit_is_down(&service->unit) ? NEWS_NONE : NEWS_STOPPED;
}

static void on_unit_changed(const UnitState *state, void *userdata) {
	Service *service = userdata;
	const UnitState *known = &service->unit;
	bool moved = !service->unit_heard || !streq(state->active_state, known->active_state) ||
		     state->main_pid != known->main_pid || (known->has_job && !state->has_job);
	/* systemd drops the main PID a signal before the unit leaves "active". In between it is not healthy.
	 */
	bool is_dying = state->status == UNIT_ACTIVE && state->main_pid == 0 && known->main_pid != 0 &&
			service->principal.exited;
	bool has_other_process =
		(state->main_pid != known->main_pid && !is_dying) || state->status != UNIT_ACTIVE;
	UnitNews news = weigh_news(service, state);

	if (state->status == UNIT_ACTIVE && hash_text(state->invocation, 0) != service->late_stop.run)
		service->late_stop = (LateStop){};
	if (!unit_is_same_run(state, known))
		findings_expire(&service->findings);

	if (unit_is_down(state))
		service->late_stop.is_meant_to_last = false;

	service->unit_heard = true;
	unit_state_assign(&service->unit, state);
	if (has_other_process)
		principal_follow(&service->principal, state->main_pid);
	if (moved)
		service->process_found = service->exact_process_found = false;

	service_publish(service, 0);
	if (news != NEWS_NONE)
		inquest_open(service, news);
	gate_follow_unit(service, state->news);
	inquest_follow_cause(service);
	service_reconcile(service);
	if (moved)
		cycle_request(service, CYCLE_EXTRA);
}

static void on_principal_exit(void *userdata) {
	Service *service = userdata;

	service->process_found = service->exact_process_found = false;
	if (service->control_fingerprint && service->unit_watch)
		control_watch_hasten(service->unit_watch);
	service_publish(service, 0);
	cycle_request(service, CYCLE_EXTRA);
}

static void on_lock_poll(void *userdata) {
	locking_review(userdata);
}

static void on_tidy_up(void *userdata) {
	Service *service = userdata;

	inquest_follow_cause(service);
	if (service->control_fingerprint)
		service_reconcile(service);
}

Service *service_new(Manager *manager, ServiceRecord *record) {
	Service *service = NEW(Service);

	service->manager = manager;
	service->record = MOVE(*record);
	service->lock_poll = timer_new(on_lock_poll, service);
	service->tidy_up = timer_new(on_tidy_up, service);
	principal_init(&service->principal, on_principal_exit, service);
	cycle_init(service);
	return service;
}

static void forget_unit(Service *service) {
	pending_cancel(&service->unit_watch);
	pending_cancel(&service->inquest);
	pending_cancel(&service->cause_watch);
	principal_follow(&service->principal, 0);
	unit_state_clear(&service->unit);
	service->unit_heard = false;
	service->late_stop = (LateStop){};
	service->observed = false;
}

void service_free(Service *service) {
	cycle_clear(service);
	forget_unit(service);
	fences_forget(service);
	list_remove(&service->link);
	timer_free(service->lock_poll);
	timer_free(service->tidy_up);
	findings_clear(&service->findings);
	strings_clear(&service->failing_reported);
	service_record_clear(&service->record);
	recap_clear(&service->recap);
	free(service->published.reason);
	free(service->unit_name);
	free(service);
}

void service_retire(Service *service) {
	NOTIFY_OBSERVER(service->manager, service_removing, service);
	cycle_stop(service);
	forget_unit(service);
	timer_stop(service->lock_poll);
	fences_forget(service);
	findings_clear(&service->findings);
	service->spec = NULL;
	service_publish(service, 0);
}

static void carry_findings(Service *service, const ServiceSpec *spec) {
	AUTO(findings_clear) Findings old = service->findings;

	service->findings = findings_new(spec);
	service->findings.n_reloads = old.n_reloads;
	for (size_t i = 0; i < spec->checks.count; i++) {
		for (size_t j = 0; j < old.count; j++) {
			const ServiceCheck *now = &spec->checks.items[i];
			const ServiceCheck *then = &service->spec->checks.items[j];
			if (now->check.fingerprint == then->check.fingerprint &&
			    now->section == then->section && streq(now->check.name, then->check.name))
				finding_assign(&service->findings.items[i], &old.items[j]);
		}
	}
}

static void carry_progress(Service *service, const ServiceSpec *spec) {
	RuleRecords old = MOVE(service->record.rules);

	FOR_EACH (rule, spec->rules) {
		RuleRecord *record = PUSH(service->record.rules);
		record->name = xstrdup(rule->name);
		FOR_EACH (earlier, old) {
			if (!streq(earlier->name, rule->name))
				continue;
			record->progress = MOVE(earlier->progress);
			record->reported = earlier->reported;
		}
	}
	rule_records_clear(&old);
}

static void follow_unit(Service *service) {
	const Site *site = &service->manager->site;
	const ServiceSpec *spec = service->spec;
	uint64_t fingerprint = spec->control ? spec->control->action.fingerprint : 0;

	if (!streq(service->unit_name, spec->unit) || service->control_fingerprint != fingerprint) {
		/* Nothing that was seen of another unit says anything about this one. */
		if (service->unit_name)
			service_restart_windows(service);
		forget_unit(service);
		replace_string(&service->unit_name, xstrdup(spec->unit));
		service->control_fingerprint = fingerprint;
	}
	/* That watch points into the old generation. */
	if (spec->control)
		pending_cancel(&service->unit_watch);
	if (!site_has_backend(site, spec) || (spec->control && !spec->enabled))
		service->unit_heard = true;
	else if (!service->unit_watch)
		service->unit_watch = site_watch(site, spec, on_unit_changed, service);
}

/* `monitor:` speaks when a service first appears, and when its value changes. */
static void apply_monitor_mode(Service *service, const ServiceSpec *old) {
	MonitorMode mode = service->spec->monitor;
	Switch *pause = &service->record.pause;
	bool silent = (old && old->monitor == mode) || (mode == MONITOR_PREVIOUS && !came_with_a_stop(pause));
	Switch wanted = { mode == MONITOR_DISABLED, CHANGED_BY_CONFIG, clock_wall() };

	if (!wanted.on && service_is_stopped_by_hand(service))
		wanted = (Switch){ true, service->record.stopped_by, clock_wall() };
	if (silent || (wanted.on == pause->on && came_with_a_stop(&wanted) == came_with_a_stop(pause)))
		return;
	*pause = wanted;
	service->observed = false;
	findings_forget(&service->findings);
	service_save(service);
}

void service_configure(Service *service, const ServiceSpec *spec) {
	const ServiceSpec *old = service->spec;

	cycle_abandon(service);
	carry_findings(service, spec);
	carry_progress(service, spec);
	service->spec = spec;
	follow_unit(service);
	if (!old)
		task_report_interrupted(service);
	apply_monitor_mode(service, old);
	service->record.from_earlier_boot = false;
	if (!spec->enabled) {
		service->observed = false;
		findings_forget(&service->findings);
	}

	if (!old)
		NOTIFY_OBSERVER(service->manager, service_added, service);
	service_publish(service, old ? CHANGED_CONFIG | CHANGED_MONITORING | CHANGED_CHECKS : 0);
	locking_review(service);
	cycle_schedule(service);
}

static void recall_pause(Service *service, const ServiceRecord *stored) {
	ServiceRecord *record = &service->record;
	bool remembers = !service->spec || service->spec->monitor == MONITOR_PREVIOUS;

	/* Someone has decided since. A stop or a start in the meantime decides nothing about a pause by hand.
	 */
	if (change_was_requested(record->pause.source))
		return;
	record->stopped_by = record->stopped_by ?: stored->stopped_by;

	bool paused = stored->pause.on && remembers && !came_with_a_stop(&stored->pause);
	if (!service->spec)
		record->pause = stored->pause;
	else if (paused || record->stopped_by)
		service_set_paused(service, true, paused ? stored->pause.source : record->stopped_by);
}

/* Or an alert that someone has been told of would seem to be over. */
static void recall_alerts(Service *service, ServiceRecord *stored) {
	for (size_t i = 0; service->spec && i < service->spec->rules.count; i++) {
		RuleRecord *rule = &service->record.rules.items[i];
		FOR_EACH (earlier, stored->rules)
			if (service->spec->rules.items[i].type == RULE_ALERT &&
			    streq(earlier->name, rule->name))
				rule->progress.firing |= earlier->progress.firing;
	}
}

void service_recall(Service *service, ServiceRecord *stored) {
	ServiceRecord *record = &service->record;
	PolicyState blank = record->policy;

	/* Without the store no rule has acted, so only the stored limits have anything in them. */
	record->policy = stored->policy;
	stored->policy = blank;
	record->stop_unproven |= stored->stop_unproven;
	record->awaited_unit = record->awaited_unit ?: MOVE(stored->awaited_unit);
	FOR_EACH (handle, stored->residuals)
		*PUSH(record->residuals) = *handle;
	recall_pause(service, stored);
	recall_alerts(service, stored);

	/* Too much may have happened since for an interrupted operation to be finished now. */
	if (record->intent.action == ACTION_NONE && !service->task) {
		record->intent = MOVE(stored->intent);
		record->from_earlier_boot = stored->from_earlier_boot;
		task_report_interrupted(service);
		if (record->intent.action == ACTION_STOP && !record->intent.automatic && service->spec)
			service_note_stop(service, CHANGED_BY_CLI_STOP);
		intent_clear(&record->intent);
		record->from_earlier_boot = false;
	}
	if (!service->spec)
		return;
	inquest_follow_cause(service);
	service_reconcile(service);
}
