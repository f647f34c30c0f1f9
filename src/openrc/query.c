/* A service's state, read once. */

#include "openrc/internal.h"
#include "openrc/launch.h"

#define READ_TRIES 5

typedef struct Query {
	Pending pending;
	Openrc *openrc;
	Trail *trail;
	Timer *begin;
	bool is_asking; /* the script; it then outlives a cancellation */
	bool is_cancelled;
	uint64_t n_events; /* of the trail, when the script was asked */
	unsigned n_tries;
	ReadingFn read;
	UnitStateFn done;
	ShutdownFn shutdown_done;
	void *userdata;
} Query;

/* A process that a stop ended between two of the reads would pass for a crash, so those are repeated. */
Reading openrc_read_now(Openrc *openrc, Trail *trail) {
	for (int i = 0; i < READ_TRIES && trails_catch_up(openrc->trails); i++) {
		uint64_t n_events = trail->n_events;
		AUTO(reading_clear) Reading reading = state_read(trail->unit, trail);

		/* The script is taken over last, so that our own first look at it is not someone else's. */
		bool is_current = trails_catch_up(openrc->trails) && trail->n_events == n_events;
		trail->script = reading.script;
		if (!is_current)
			continue;
		trail->run = reading.run;
		if (reading.unit.status == UNIT_ACTIVE && !reading.unit.has_job && trail->act == ACT_START)
			trail->act = ACT_NONE;
		deptree_relate(&openrc->deptree, trail->unit, &reading.unit);
		return MOVE(reading);
	}
	return (Reading){};
}

static void cancel(Pending *pending) {
	Query *query = CONTAINER_OF(pending, Query, pending);

	query->is_cancelled = true;
	if (query->is_asking)
		return;
	timer_free(query->begin);
	free(query);
}

static void answer(Query *query, Reading *reading) {
	const Query asked = *query;

	cancel(&query->pending);
	if (asked.read)
		asked.read(reading, asked.userdata);
	else
		asked.done(&reading->unit, asked.userdata);
}

static void accept_verdict(Openrc *openrc, Trail *trail, Verdict verdict) {
	Run *run = &trail->run;

	if (verdict == run->verdict)
		return;
	trail->n_unmarked_starts += verdict == VERDICT_RUNNING && run->verdict != VERDICT_NONE;
	run->verdict = verdict;
	if (verdict != VERDICT_RUNNING) {
		run->witness = (ProcessHandle){};
		/* One that began while we were asking, or before we were listening, has gone unnoticed. */
		trails_look_for_runner(openrc->trails, trail);
	}
	openrc_watches_refresh(trail);
}

static void on_status(int status, const char *output, void *userdata) {
	Query *query = userdata;
	Trail *trail = query->trail;

	query->is_asking = false;
	trails_catch_up(query->openrc->trails);
	trail->n_own_readers--;
	if (query->is_cancelled) {
		cancel(&query->pending);
		return;
	}
	if (trail->n_events != query->n_events) {
		timer_set(query->begin, 0);
		return;
	}
	accept_verdict(query->openrc, trail, script_verdict(&trail->script, status));

	AUTO(reading_clear) Reading reading = openrc_read_now(query->openrc, trail);
	answer(query, &reading);
}

static void begin(void *userdata) {
	Query *query = userdata;
	AUTO(reading_clear) Reading reading = openrc_read_now(query->openrc, query->trail);
	const LaunchRequest request = {
		.unit = query->trail->unit,
		.directory = reading.script.directory,
		.actions = (const char *const[]){ "status", NULL },
		.timeout = SCRIPT_STATUS_TIMEOUT,
		.done = on_status,
		.userdata = query,
	};

	query->n_events = query->trail->n_events;
	query->is_asking = reading.wants_verdict && script_may_be_asked() && query->n_tries++ < READ_TRIES &&
			   launch_script(&query->openrc->launches, &request, NULL) >= 0;
	if (query->is_asking)
		query->trail->n_own_readers++;
	else
		answer(query, &reading);
}

static Query *query_new(Openrc *openrc, Trail *trail, LoopFn run, void *userdata) {
	Query *query = NEW(Query);

	*query = (Query){
		.pending.cancel = cancel,
		.openrc = openrc,
		.trail = trail,
		.begin = timer_new(run, query),
		.userdata = userdata,
	};
	timer_set(query->begin, 0);
	return query;
}

Pending *openrc_read(Openrc *openrc, Trail *trail, ReadingFn done, void *userdata) {
	Query *query = query_new(openrc, trail, begin, userdata);

	query->read = done;
	return &query->pending;
}

Pending *openrc_query(Backend *backend, const char *unit, UnitStateFn done, void *userdata) {
	Openrc *openrc = openrc_of(backend);
	Query *query = query_new(openrc, trails_get(openrc->trails, unit), begin, userdata);

	query->done = done;
	return &query->pending;
}

static void read_runlevel(void *userdata) {
	Query *query = userdata;
	const Query asked = *query;

	cancel(&query->pending);
	asked.shutdown_done(state_is_shutting_down(), asked.userdata);
}

Pending *openrc_query_shutdown(Backend *backend, ShutdownFn done, void *userdata) {
	Query *query = query_new(openrc_of(backend), NULL, read_runlevel, userdata);

	query->shutdown_done = done;
	return &query->pending;
}
