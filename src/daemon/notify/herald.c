#include "daemon/notify/herald.h"

#include <inttypes.h>

#include "base/quantity.h"
#include "base/text.h"
#include "daemon/event-log.h"
#include "daemon/notify/internal.h"
#include "daemon/watch/rule-watch.h"
#include "store/outbox.h"

#define FAILED_CYCLES_TO_TELL 2
#define PROBATION_MAX (1 * MINUTE)
#define STOPPED_QUIET (15 * MINUTE)
/* A slow disk can stall and recover all day. */
#define STORE_NEWS_GAP (1 * HOUR)
/* With a store that is slower than this, telling someone twice is better than not at all. */
#define LOAD_PATIENCE (5 * SECOND)

static Dossier *dossier_of(Service *service) {
	Herald *herald = service->manager->herald;

	if (herald && !service->dossier)
		service->dossier = dossier_new(herald->outbox, service, NULL);
	return service->dossier;
}

Episode *herald_open_episode(Dossier *dossier, const char *topic, usec_t since, const char *message) {
	const Herald *herald = dossier->manager->herald;

	return herald->loading && clock_now() < herald->load_deadline
		       ? NULL
		       : dossier_open(dossier, topic, since, message);
}

static void close_if_over(Dossier *dossier, Episode *episode) {
	const Service *service = dossier->service;
	const char *rule_name = after_prefix(episode->topic, TOPIC_RULE);
	const Progress *progress = NULL;
	const Rule *rule = dossier_find_rule(dossier, rule_name, &progress);
	bool is_well = dossier->is_proven_well;

	if (streq(episode->topic, TOPIC_BUDGET)) {
		if (!service->spec || (is_well && !policy_is_spent(&service->spec->policy,
								   &service->record.policy, clock_now())))
			dossier_close(dossier, episode, NULL, false);
	} else if (!service->spec) {
		dossier_close(dossier, episode, "it was removed from the configuration", false);
	} else if (streq(episode->topic, TOPIC_STOPPED)) {
		bool is_started =
			service->unit.status == UNIT_ACTIVE || service->unit.in_transition || service->task;
		if (!service_is_stopped_by_hand(service) && service->unit_heard)
			dossier_close(dossier, episode,
				      is_started ? "it was started again"
						 : "it is still down, and is monitored again",
				      is_started);
	} else if (!service_is_monitored(service)) {
		dossier_close(dossier, episode,
			      service_is_stopped_by_hand(service)
				      ? "someone has stopped it, so it is not monitored for now"
				      : "someone has turned its monitoring off",
			      false);
	} else if (!rule_name) {
		if (is_well) {
			dossier_close(dossier, episode, "recovered", true);
			episode->ended_at = dossier->well_since;
		}
	} else if (rule && rule_is_paused(service, rule)) {
		dossier_close(dossier, episode, "someone has turned its monitoring off", false);
	} else if (!progress || !progress->firing) {
		AUTO_FREE char *ending =
			xformat("%s: %s", progress ? "over" : "its rule was removed", episode->message);
		dossier_close(dossier, episode, ending, progress);
	}
}

static void follow_external_stop(Dossier *dossier) {
	const Service *service = dossier->service;

	/* Whoever turned its monitoring off first has planned the stop. */
	if (!service->record.pause.on || service->record.pause.source != CHANGED_BY_EXTERNAL_STOP ||
	    !service_is_stopped_by_hand(service) || !service->spec->enabled)
		return;
	/* Once the stop has been judged, the record says when that was. */
	usec_t since = service->inquest ? clock_now() : service->record.accounted_until;
	Episode *episode =
		herald_open_episode(dossier, TOPIC_STOPPED, since,
				    "it was stopped from outside Sermo, and nobody has started it since");
	if (episode)
		episode->quiet_for = STOPPED_QUIET;
}

/* The first process that it sees is no restart, or every boot would be reported. */
static void follow_principal(Dossier *dossier) {
	const Service *service = dossier->service;
	pid_t pid = service->unit.status == UNIT_ACTIVE ? principal_live_pid(&service->principal) : 0;
	pid_t old_pid = dossier->principal;

	/* What an operation starts may show only after its end. */
	if (service->task && service->action != ACTION_RELOAD && service->action != ACTION_RESUME)
		dossier->principal = 0;
	if (pid == 0 || pid == old_pid || service->task)
		return;
	dossier->principal = pid;
	if (old_pid != 0 && service_is_monitored(service))
		herald_announce_restart(dossier, old_pid);
}

/* A unit that crashes in a loop is healthy for a moment each time, so only a scheduled cycle proves it well.
 */
static void follow_health(Dossier *dossier) {
	const Service *service = dossier->service;

	if (!service->published.healthy || service->task) {
		dossier->well_since = 0;
		dossier->is_proven_well = false;
	} else if (dossier->well_since == 0) {
		dossier->well_since = clock_now();
	}

	if (!service_is_monitored(service) || dossier->is_proven_well) {
		dossier->failing_since = 0;
		dossier->n_failed_cycles = 0;
		dossier->is_cycle_undecided = false;
	} else if (service->published.state == STATE_FAILED && dossier->failing_since == 0) {
		dossier->failing_since = clock_now();
	}
}

void herald_follow(Service *service, bool is_reconfigured) {
	Dossier *dossier = dossier_of(service);

	if (!dossier)
		return;
	follow_health(dossier);
	LIST_FOR_EACH (Episode, episode, dossier->episodes)
		if (!episode->ending)
			close_if_over(dossier, episode);
	if (is_reconfigured && dossier->episodes.count > 0)
		dossier_wake(dossier);

	if (!service->spec)
		return;
	follow_external_stop(dossier);
	follow_principal(dossier);
}

static void note_failed_check(Episode *episode, const Service *service) {
	ssize_t position = -1;

	for (size_t i = 0; i < service->findings.count && position < 0; i++) {
		const ServiceCheck *entry = &service->spec->checks.items[i];
		const Finding *finding = &service->findings.items[i];
		if (entry->section == SECTION_CHECKS && finding->known &&
		    check_result_is_required(&entry->check, &finding->result) &&
		    check_observe(&entry->check, &finding->result) == OBSERVED_FAILING)
			position = (ssize_t)i;
	}
	replace_string(&episode->check,
		       position < 0 ? NULL : xstrdup(service->spec->checks.items[position].check.name));
	replace_string(&episode->output,
		       position < 0 ? NULL : xstrdup(service->findings.items[position].result.output));
}

/* A unit that crashes in a loop may be on its way up, or just up, at every scheduled cycle. */
static bool is_on_probation(const Dossier *dossier) {
	const Service *service = dossier->service;
	usec_t probation = MIN(service->spec->interval / 2, PROBATION_MAX);
	bool is_young = service->unit.started_at > 0 && clock_now() < service->unit.started_at + probation;

	return dossier->failing_since > 0 && service->published.state != STATE_FAILED &&
	       (service->unit.in_transition || is_young);
}

/* Returns whether it has failed. One that decides nothing fails later, if the unit goes down again. */
static bool judge_scheduled_cycle(Dossier *dossier) {
	const Published *published = &dossier->service->published;

	dossier->is_cycle_undecided = is_on_probation(dossier);
	if (dossier->is_cycle_undecided)
		return false;
	dossier->is_proven_well |= published->healthy;
	if (published->state != STATE_FAILED)
		dossier->n_failed_cycles = 0;
	return published->state == STATE_FAILED;
}

/* A cycle off the grid can follow another within moments, so it only settles an undecided one. */
static bool judge_extra_cycle(Dossier *dossier) {
	const Service *service = dossier->service;
	bool is_down_again = service->published.state == STATE_FAILED && service->unit.status != UNIT_ACTIVE;

	return is_down_again && MOVE(dossier->is_cycle_undecided);
}

void herald_note_cycle(Service *service, CycleKind kind) {
	Dossier *dossier = dossier_of(service);

	if (!dossier)
		return;
	bool has_failed = kind == CYCLE_GRID ? judge_scheduled_cycle(dossier) : judge_extra_cycle(dossier);
	herald_follow(service, false);
	if (!has_failed || ++dossier->n_failed_cycles < FAILED_CYCLES_TO_TELL)
		return;

	AUTO_FREE char *message = xformat("failed: %s", service->published.reason ?: "it is not healthy");
	Episode *episode =
		herald_open_episode(dossier, TOPIC_FAILED, dossier->failing_since ?: clock_now(), message);
	if (episode)
		note_failed_check(episode, service);
}

void herald_note_alert(Service *service, const Rule *rule, const Event *alert) {
	Dossier *dossier = dossier_of(service);
	AUTO_FREE char *topic = xformat(TOPIC_RULE "%s", rule->name);
	Episode *episode = dossier ? herald_open_episode(dossier, topic, clock_now(), alert->message) : NULL;

	if (!episode)
		return;
	replace_string(&episode->check, xstrdup(alert->check));
	replace_string(&episode->output, xstrdup(alert->output));
	if (rule->notify_emission == EMISSION_EVERY_CYCLE) {
		episode->is_to_repeat = true;
		dossier_wake(dossier);
	}
}

void herald_note_spent_budget(Service *service) {
	Dossier *dossier = dossier_of(service);
	const Policy *policy = &service->spec->policy;
	AUTO_FREE char *message =
		xformat("Sermo has stopped acting on it: max_actions of %" PRIi64 " in %s is spent",
			policy->max_actions, format_duration(policy->max_actions_window).text);

	if (dossier)
		herald_open_episode(dossier, TOPIC_BUDGET, dossier->failing_since ?: clock_now(), message);
}

/* A failing preflight check ends an attempt in every cycle, and charges nothing to the policy. */
static bool repeats_last_result(Dossier *dossier, const Event *event) {
	const PolicyState *policy = &dossier->service->record.policy;
	usec_t last_action = policy->actions.count > 0 ? policy->actions.items[policy->actions.count - 1] : 0;
	uint64_t cause = hash_text(event->rule ?: "",
				   hash_text(event->check ?: "", last_action + dossier->failing_since));
	uint64_t result = hash_text(event->status ?: "", hash_text(event->action, cause));
	bool repeats = result == dossier->last_told_result;

	dossier->last_told_result = result;
	return repeats;
}

static bool is_news(Dossier *dossier, const Event *event) {
	switch (event->kind) {
	case EVENT_ALERT:
	case EVENT_ACTION:
		return true;
	case EVENT_ERROR:
		return event->status && !repeats_last_result(dossier, event);
	case EVENT_DRY_RUN:
		return !after_prefix(event->message, "dry run: would not") &&
		       !repeats_last_result(dossier, event);
	default:
		return false;
	}
}

/* Those of an operation: the result of an automatic one, its rule's alerts, and the alert that it is overdue.
 */
void herald_note_event(Manager *manager, const Event *event) {
	Service *service = manager->herald && event->service ? manager_find(manager, event->service) : NULL;

	/* When that rule fires again, it is another incident. */
	if (service && event->kind == EVENT_RECOVERED && event->rule)
		dossier_of(service)->last_told_result = 0;
	if (!service || table_index(action_names, event->action) <= 0 ||
	    (event->has_caller && event->kind != EVENT_ALERT))
		return;

	Dossier *dossier = dossier_of(service);
	const Rule *rule = dossier_find_rule(dossier, event->rule, NULL);
	const Draft draft = {
		.event = *event,
		.is_failure = event->kind != EVENT_ACTION,
		.since = event->kind != EVENT_ACTION && dossier->failing_since
				 ? clock_to_wall(dossier->failing_since)
				 : 0,
	};

	if (is_news(dossier, event))
		dossier_announce(dossier,
				 rule ? &rule->recipients.notifiers : &service->spec->recipients.notifiers,
				 &draft);
	if (event->kind == EVENT_ALERT || event->kind == EVENT_CASCADE)
		return;
	dossier_note_deed(dossier, event);
}

static void store_episodes(const Herald *herald) {
	store_remove_all_episodes(herald->manager->site.store);
	LIST_FOR_EACH (Service, service, herald->manager->services)
		if (service->dossier)
			dossier_save(service->dossier);
	LIST_FOR_EACH (Watch, watch, herald->manager->watches)
		if (watch->dossier)
			dossier_save(watch->dossier);
}

static Dossier *dossier_for_key(const Manager *manager, const char *key) {
	const char *watch_name = after_prefix(key, WATCH_KEY_PREFIX);
	Watch *watch = watch_name ? hashmap_get(&manager->watches_by_name, watch_name) : NULL;
	Service *service = hashmap_get(&manager->services_by_name, key);

	return watch ? herald_dossier_of_watch(watch) : service ? dossier_of(service) : NULL;
}

static void on_loaded(const char *failure, void *data, void *userdata) {
	Herald *herald = userdata;
	const StoredEpisodes *episodes = data;

	herald->loading = NULL;
	if (failure)
		return;
	herald->has_loaded = true;
	FOR_EACH (stored, *episodes) {
		Dossier *dossier = dossier_for_key(herald->manager, stored->service);
		if (!dossier || dossier_find(dossier, stored->topic))
			continue;

		Episode *episode = episode_decode(stored->topic, stored->state, clock_now(), clock_wall());
		if (episode)
			list_append(&dossier->episodes, &episode->link);
	}
	store_episodes(herald);
	LIST_FOR_EACH (Service, service, herald->manager->services)
		herald_follow(service, true);
	LIST_FOR_EACH (Watch, watch, herald->manager->watches)
		herald_follow_watch(watch, true);
}

bool herald_find_failure(const Service *service, usec_t *ret_since) {
	const Dossier *dossier = service->dossier;

	if (!dossier || dossier->failing_since == 0)
		return false;
	/* One that somebody has been told of outlasts the daemon. */
	const Episode *episode = dossier_find(dossier, TOPIC_FAILED);
	*ret_since = episode ? MIN(episode->since, dossier->failing_since) : dossier->failing_since;
	return true;
}

Unsent herald_unsent(const Manager *manager, const char *notifier) {
	return manager->herald ? outbox_unsent(manager->herald->outbox, notifier) : (Unsent){};
}

void herald_meet_store(Manager *manager) {
	Herald *herald = manager->herald;

	if (!herald || !manager->site.store)
		return;
	outbox_meet_store(herald->outbox);
	pending_cancel(&herald->loading);
	if (herald->has_loaded)
		store_episodes(herald);
	else
		herald->loading = store_load_episodes(manager->site.store, on_loaded, herald);
}

void herald_tell_of_host(Manager *manager, const Event *event) {
	AUTO(arena_free) Arena *arena = arena_new();
	const Notice notice = compose_for_host(arena, event);

	if (manager->herald)
		outbox_post(manager->herald->outbox, &manager->generation->notifying.by_default, &notice);
}

void herald_tell_store_news(Manager *manager, EventKind kind) {
	Herald *herald = manager->herald;
	const Event event = { .time = clock_wall(), .kind = kind, .message = manager->store_news };
	bool is_recovery = kind == EVENT_RECOVERED;

	if (!herald || !event.message ||
	    (is_recovery ? !herald->owes_store_recovery : clock_now() < herald->store_quiet_until))
		return;
	herald->owes_store_recovery = !is_recovery;
	if (!is_recovery)
		herald->store_quiet_until = clock_now() + STORE_NEWS_GAP;
	herald_tell_of_host(manager, &event);
}

Herald *herald_new(Manager *manager) {
	Herald *herald = NEW(Herald);

	*herald = (Herald){ .manager = manager,
			    .outbox = outbox_new(manager),
			    .load_deadline = clock_now() + LOAD_PATIENCE };
	manager->herald = herald;
	herald_meet_store(manager);
	herald_tell_store_news(manager, EVENT_ERROR);
	return herald;
}

void herald_free(Herald *herald) {
	if (!herald)
		return;
	herald->manager->herald = NULL;
	pending_cancel(&herald->loading);
	LIST_FOR_EACH (Service, service, herald->manager->services)
		dossier_free(MOVE(service->dossier));
	LIST_FOR_EACH (Watch, watch, herald->manager->watches)
		dossier_free(MOVE(watch->dossier));
	outbox_free(herald->outbox);
	free(herald);
}
