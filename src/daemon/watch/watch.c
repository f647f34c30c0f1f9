#include "daemon/watch/watch.h"

#include "daemon/notify/herald.h"
#include "daemon/watch/cycle.h"
#include "daemon/watch/errand.h"
#include "daemon/watch/mounting.h"
#include "daemon/watch/rule-watch.h"
#include "daemon/watch/sampling.h"

#define WINDOW_RECORD "firing"
#define CYCLES_UNTIL_STALE 3

bool watch_result_fires(const WatchSpec *spec, const CheckResult *result) {
	return result->status != CHECK_UNAVAILABLE &&
	       (result->status == CHECK_OK) == (spec->check.type->style == STYLE_CONDITION);
}

Severity watch_result_severity(const WatchSpec *spec, const CheckResult *result) {
	return check_result_is_required(&spec->check, result) ? SEVERITY_ERROR : SEVERITY_WARNING;
}

static WatchState decide_state(const Watch *watch) {
	const WatchSpec *spec = watch->spec;
	const CheckResult *result = &watch->finding.result;

	if (!watch_is_monitored(watch))
		return WATCH_DISABLED;
	if (!watch->finding.known)
		return WATCH_STARTING;
	if (clock_now() - watch->sampled_at > CYCLES_UNTIL_STALE * spec->interval + spec->check.timeout)
		return WATCH_STALE;

	Observation seen = check_observe(&spec->check, result);
	if (seen != OBSERVED_FAILING)
		return seen == OBSERVED_UNAVAILABLE ? WATCH_WARNING : WATCH_OK;
	/* What has not yet lasted as long as its window is no failure yet. */
	bool is_proven = watch_progress(watch)->firing || window_is_immediate(&spec->window);
	return is_proven && watch_result_severity(spec, result) == SEVERITY_ERROR ? WATCH_FAILED
										  : WATCH_WARNING;
}

static void set_listed(Watch *watch, bool is_listed) {
	if (is_listed && !watch->is_listed)
		NOTIFY_OBSERVER(watch->manager, watch_added, watch);
	if (!is_listed && watch->is_listed)
		NOTIFY_OBSERVER(watch->manager, watch_removing, watch);
	watch->is_listed = is_listed;
}

void watch_publish(Watch *watch, bool is_reconfigured) {
	Manager *manager = watch->manager;

	recap_touch(&watch->recap);
	if (watch->spec && watch->spec->rule) {
		rule_watch_mirror(watch);
		set_listed(watch, watch->record.pause.on);
		return;
	}

	WatchState state = decide_state(watch);
	bool is_firing = watch_progress(watch)->firing;
	bool has_changed = is_reconfigured || state != watch->state || is_firing != watch->was_firing;

	if (state != watch->state || watch->state_changed_at == 0)
		watch->state_changed_at = clock_wall();
	watch->state = state;
	watch->was_firing = is_firing;
	manager->n_unobserved -= watch->is_unobserved;
	watch->is_unobserved = state == WATCH_STARTING;
	manager->n_unobserved += watch->is_unobserved;

	if (has_changed && watch->spec)
		NOTIFY_OBSERVER(manager, watch_changed, watch);
	if (has_changed) {
		watch_sample_monitoring(watch);
		herald_follow_watch(watch, is_reconfigured);
	}
	manager_check_readiness(manager);
}

void watch_save(Watch *watch) {
	if (watch->manager->site.store)
		store_save_service(watch->manager->site.store, &watch->record, NULL, NULL);
}

/* The next cycle only observes, and takes a new baseline. */
static void forget_sample(Watch *watch) {
	pending_cancel(&watch->sampling);
	finding_forget(&watch->finding);
	buffer_clear(&watch->finding.memory);
	watch->has_reacted = false;
}

static void forget_episode(Watch *watch) {
	progress_clear(watch_progress(watch));
	memset(watch->reported, 0, sizeof watch->reported);
	watch->is_blind = false;
	watch->has_seen_onset = false;
}

static bool switch_pause(Watch *watch, bool paused, ChangeSource source) {
	if (watch->record.pause.on == paused)
		return false;
	watch->record.pause = (Switch){ paused, source, clock_wall() };
	forget_sample(watch);
	forget_episode(watch);
	watch_save(watch);
	if (watch->spec && watch->spec->rule)
		rule_watch_reset_rule(watch);
	return true;
}

bool watch_set_paused(Watch *watch, bool paused, ChangeSource source) {
	if (!switch_pause(watch, paused, source))
		return false;
	watch_publish(watch, false);
	watch_cycle_schedule(watch);
	return true;
}

void watch_configure(Watch *watch, const WatchSpec *spec) {
	const WatchSpec *old = watch->spec;

	pending_cancel(&watch->sampling);
	if (!spec->enabled || !old || old->check.fingerprint != spec->check.fingerprint)
		forget_sample(watch);
	watch->spec = spec;
	if (!spec->enabled || watch_fires_by_incident(spec)) {
		bool was_firing = watch_progress(watch)->firing;

		progress_clear(watch_progress(watch));
		if (was_firing)
			watch_save(watch);
	}

	/* `monitor:` speaks when a watch first appears, and when its value changes. */
	if (spec->monitor != MONITOR_PREVIOUS && (!old || old->monitor != spec->monitor))
		switch_pause(watch, spec->monitor == MONITOR_DISABLED, CHANGED_BY_CONFIG);
	if (!spec->rule)
		set_listed(watch, true);
	watch_publish(watch, true);
	watch_cycle_schedule(watch);
}

void watch_retire(Watch *watch) {
	set_listed(watch, false);
	watch_cycle_stop(watch);
	forget_sample(watch);
	forget_episode(watch);
	watch->spec = NULL;
	watch_save(watch);
	watch_publish(watch, true);
}

void watch_recall(Watch *watch, ServiceRecord *stored) {
	PolicyState blank = watch->record.policy;
	bool remembers = !watch->spec || watch->spec->monitor == MONITOR_PREVIOUS;

	/* Without the store nothing was charged, so only the stored limits have anything in them. */
	watch->record.policy = stored->policy;
	stored->policy = blank;
	FOR_EACH (rule, stored->rules)
		watch_progress(watch)->firing |= rule->progress.firing && watch_is_monitored(watch);
	if (stored->pause.on && remembers && !change_was_requested(watch->record.pause.source))
		watch_set_paused(watch, true, stored->pause.source);
}

Watch *watch_new(Manager *manager, ServiceRecord *record) {
	Watch *watch = NEW(Watch);

	watch->manager = manager;
	watch->record = MOVE(*record);
	watch->name = watch->record.name + strlen(WATCH_KEY_PREFIX);
	if (watch->record.rules.count == 0)
		PUSH(watch->record.rules)->name = xstrdup(WINDOW_RECORD);
	watch_cycle_init(watch);
	return watch;
}

void watch_free(Watch *watch) {
	forget_sample(watch);
	pending_cancel(&watch->acting);
	errand_free(watch->errand);
	mountings_abandon(watch);
	tick_stop(&watch->tick);
	list_remove(&watch->link);
	service_record_clear(&watch->record);
	recap_clear(&watch->recap);
	free(watch);
}
