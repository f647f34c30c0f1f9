/* A unit's state: read once, or followed through signals. */

#include "base/loop.h"
#include "base/text.h"
#include "systemd/internal.h"

#define RETRY_DELAY (5 * SECOND)

typedef struct Query {
	Pending pending;
	Pending *call;
	UnitStateFn done;
	ShutdownFn shutdown_done;
	void *userdata;
} Query;

typedef struct Watch {
	Pending pending;
	Link link;
	struct Watch *next_on_path;
	Systemd *systemd;
	char *unit;
	char *path;
	UnitState state;
	bool was_up; /* it stays set while a job takes the unit down */
	Pending *query;
	Pending *glance; /* in place of `query`, when all units are read */
	Timer *retry;
	UnitStateFn changed;
	void *userdata;
} Watch;

static void on_properties(CallEnd end, sd_bus_message *reply, void *userdata) {
	AUTO_FREE Query *query = userdata;
	AUTO(unit_state_clear) UnitState state = {};

	if (reply &&
	    (sd_bus_message_is_method_error(reply, NULL) || systemd_read_properties(reply, &state) < 0))
		unit_state_clear(&state);
	query->done(&state, query->userdata);
}

static void cancel_query(Pending *pending) {
	Query *query = CONTAINER_OF(pending, Query, pending);

	pending_cancel(&query->call);
	free(query);
}

Pending *systemd_query(Backend *backend, const char *unit, UnitStateFn done, void *userdata) {
	Query *query = NEW(Query);

	*query = (Query){ .pending.cancel = cancel_query, .done = done, .userdata = userdata };
	query->call = connection_read_unit(systemd_of(backend)->connection, unit, on_properties, query);
	return &query->pending;
}

static void on_system_state(CallEnd end, sd_bus_message *reply, void *userdata) {
	AUTO_FREE Query *query = userdata;
	const char *state = NULL;

	if (reply && !sd_bus_message_is_method_error(reply, NULL))
		sd_bus_message_read(reply, "v", "s", &state);
	query->shutdown_done(state ? streq(state, "stopping") : -EIO, query->userdata);
}

Pending *systemd_query_shutdown(Backend *backend, ShutdownFn done, void *userdata) {
	Query *query = NEW(Query);

	*query = (Query){ .pending.cancel = cancel_query, .shutdown_done = done, .userdata = userdata };
	query->call = connection_read_property(systemd_of(backend)->connection, NULL,
					       (PropertyName){ SYSTEMD_MANAGER, "SystemState" },
					       on_system_state, query);
	return &query->pending;
}

static void tell(Watch *watch, UnitNews news) {
	if (watch->state.answered && !unit_is_down(&watch->state))
		watch->was_up = true;
	else if (watch->state.answered && (!watch->state.has_job || news != NEWS_NONE))
		watch->was_up = false;

	watch->state.news = news;
	watch->changed(&watch->state, watch->userdata);
}

static void leave_path(Watch *watch) {
	Hashmap *map = &watch->systemd->watches_by_path;
	Watch *first = hashmap_get(map, watch->path);
	Watch **link = &first;

	while (*link != watch)
		link = &(*link)->next_on_path;
	*link = watch->next_on_path;
	if (first)
		hashmap_set(map, first->path, first);
	else
		hashmap_remove(map, watch->path);
	replace_string(&watch->path, NULL);
}

static void join_path(Watch *watch, const char *unit) {
	watch->path = systemd_unit_path(unit);
	watch->next_on_path = hashmap_get(&watch->systemd->watches_by_path, watch->path);
	hashmap_set(&watch->systemd->watches_by_path, watch->path, watch);
}

static void on_refreshed(const UnitState *state, void *userdata) {
	Watch *watch = userdata;

	watch->query = NULL;
	watch->glance = NULL;
	unit_state_assign(&watch->state, state);
	if (!state->answered)
		timer_set(watch->retry, clock_now() + RETRY_DELAY);
	/* Signals come under the real name, and ours may have become an alias since it was configured. */
	if (state->id) {
		leave_path(watch);
		join_path(watch, state->id);
	}
	tell(watch, watch->was_up && unit_is_down(state) && !state->has_job ? NEWS_FOUND_DOWN : NEWS_NONE);
}

static void refresh(void *userdata) {
	Watch *watch = userdata;

	pending_cancel(&watch->glance);
	/* Answers and signals share one connection, so an answer still to come is new enough. */
	if (!watch->query)
		watch->query = systemd_query(&watch->systemd->backend, watch->unit, on_refreshed, watch);
}

static void refresh_among_many(Watch *watch) {
	pending_cancel(&watch->glance);
	if (!watch->query)
		watch->glance = systemd_glance(watch->systemd, watch->unit, on_refreshed, watch);
}

static void cancel_watch(Pending *pending) {
	Watch *watch = CONTAINER_OF(pending, Watch, pending);

	leave_path(watch);
	list_remove(&watch->link);
	pending_cancel(&watch->query);
	pending_cancel(&watch->glance);
	timer_free(watch->retry);
	unit_state_clear(&watch->state);
	free(watch->unit);
	free(watch);
}

Pending *systemd_watch(Backend *backend, const char *unit, UnitStateFn changed, void *userdata) {
	Watch *watch = NEW(Watch);

	*watch = (Watch){
		.pending.cancel = cancel_watch,
		.systemd = systemd_of(backend),
		.unit = xstrdup(unit),
		.was_up = true,
		.retry = timer_new(refresh, watch),
		.changed = changed,
		.userdata = userdata,
	};
	list_append(&watch->systemd->watches, &watch->link);
	join_path(watch, unit);
	refresh_among_many(watch);
	return &watch->pending;
}

static void apply(Watch *watch, sd_bus_message *signal) {
	char invocation[sizeof watch->state.invocation];

	text_copy(invocation, sizeof invocation, watch->state.invocation);
	if (!watch->state.answered || sd_bus_message_rewind(signal, true) < 0 ||
	    sd_bus_message_skip(signal, "s") < 0 || systemd_read_properties(signal, &watch->state) < 0) {
		refresh(watch);
		return;
	}
	/* ControlGroup and LoadState have no signal, and a glance may have passed what this one changes. */
	if (watch->glance || (*watch->state.invocation && !streq(invocation, watch->state.invocation)))
		refresh(watch);
	tell(watch, NEWS_NONE);
}

void systemd_watches_apply(Systemd *systemd, sd_bus_message *properties_changed) {
	Watch *watch = hashmap_get(&systemd->watches_by_path, sd_bus_message_get_path(properties_changed));

	for (; watch; watch = watch->next_on_path)
		apply(watch, properties_changed);
}

/* systemd sends a unit's pending changes before JobRemoved, so the state is that at the job's end. */
void systemd_watches_note_job(Systemd *systemd, const char *unit, bool is_foreign_success) {
	AUTO_FREE char *path = systemd_unit_path(unit);

	for (Watch *watch = hashmap_get(&systemd->watches_by_path, path); watch;
	     watch = watch->next_on_path) {
		/* A stop of a unit that is down already says just as well that it is to stay so. */
		if (!unit_is_down(&watch->state))
			continue;
		watch->was_up = false;
		if (is_foreign_success)
			tell(watch, NEWS_STOPPED);
	}
}

void systemd_watches_refresh_all(Systemd *systemd, bool lost_signals) {
	LIST_FOR_EACH (Watch, watch, systemd->watches) {
		/* News of a missed stop must come before the answer to any later question, and so in one
		 * call. */
		if (lost_signals)
			refresh(watch);
		else
			refresh_among_many(watch);
	}
}

void systemd_watches_refresh(Systemd *systemd, const char *unit) {
	AUTO_FREE char *path = systemd_unit_path(unit);
	for (Watch *watch = hashmap_get(&systemd->watches_by_path, path); watch; watch = watch->next_on_path)
		refresh(watch);
}
