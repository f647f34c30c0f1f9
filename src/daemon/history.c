#include "daemon/history.h"

#include "daemon/meters.h"
#include "daemon/own-usage.h"
#include "daemon/sampling.h"
#include "daemon/watch/sampling.h"

/* A smaller change of the clocks' distance is not worth cutting every span in two. */
#define CLOCK_STEP_MIN SECOND

struct History {
	Manager *manager;
	Ledger *ledger;
	Meters *meters;
	OwnUsage own_usage;
	usec_t wall_offset; /* from a clock that stands still during a suspend, which thus is a step */
	Timer *tick;
	Pending *writing;
	Pending *tidying;
	usec_t tidied_at;
};

typedef struct Question {
	Pending pending;
	Pending *waiting;
	HistoryFn done;
	void *userdata;
} Question;

typedef struct Tidying {
	Pending pending;
	History *history;
	Pending *waiting;
	usec_t before;
	bool counts; /* the archives, which takes a look at every page */
	Compaction progress;
	CompactedFn done;
	void *userdata;
} Tidying;

typedef struct TidyingStep {
	Retention retention;
	Compaction progress;
	bool has_more;
} TidyingStep;

Ledger *history_ledger(History *history) {
	return history->ledger;
}

Meters *history_meters(History *history) {
	return history->meters;
}

usec_t history_now(History *history) {
	usec_t awake = clock_awake();
	usec_t offset = clock_wall() - awake;

	if (llabs(offset - history->wall_offset) >= CLOCK_STEP_MIN) {
		ledger_step_clock(history->ledger, awake + history->wall_offset, awake + offset);
		history->wall_offset = offset;
	}
	return MAX(awake + history->wall_offset, 0);
}

static void run_write(struct Database *database, Arena *arena, void *data) {
	database_write_history(database, data);
}

static Pending *write_ledger(History *history, usec_t until, StoreTaskDoneFn done, void *userdata) {
	static const StoreTask task = { run_write, .writes = true };
	Arena *arena = arena_new();
	Unwritten *unwritten = ARENA_NEW(arena, Unwritten);

	ledger_advance(history->ledger, until);
	*unwritten = ledger_seal(history->ledger, arena);
	return store_submit(history->manager->site.store, &task, arena, unwritten, done, userdata);
}

/* The store reports its own failures. What it did not take goes with the next batch. */
static void on_written(const char *failure, void *data, void *userdata) {
	History *history = userdata;
	const Unwritten *unwritten = data;

	history->writing = NULL;
	if (!failure)
		ledger_forget(history->ledger, unwritten->batch);
}

static void cancel_tidying(Pending *pending) {
	Tidying *tidying = CONTAINER_OF(pending, Tidying, pending);

	pending_cancel(&tidying->waiting);
	free(tidying);
}

static void run_count(struct Database *database, Arena *arena, void *data) {
	((TidyingStep *)data)->progress.archives = database_count_archives(database);
}

static void run_tidy(struct Database *database, Arena *arena, void *data) {
	TidyingStep *step = data;

	step->has_more = database_tidy_history(database, &step->retention, &step->progress);
}

static const StoreTask count_task = { run_count };
static const StoreTask tidy_task = { run_tidy, .writes = true };

static void submit_step(Tidying *tidying, const StoreTask *task);

static void on_step(const char *failure, void *data, void *userdata) {
	Tidying *tidying = userdata;
	const TidyingStep *step = data;

	tidying->progress = step->progress;
	if (!failure && step->has_more) {
		submit_step(tidying, &tidy_task);
	} else if (!failure && MOVE(tidying->counts)) {
		submit_step(tidying, &count_task);
	} else {
		tidying->done(failure, &tidying->progress, tidying->userdata);
		free(tidying);
	}
}

static void submit_step(Tidying *tidying, const StoreTask *task) {
	const Manager *manager = tidying->history->manager;
	const EngineSettings *engine = &manager->generation->settings.engine;
	Arena *arena = arena_new();
	TidyingStep *step = ARENA_NEW(arena, TidyingStep);

	step->progress = tidying->progress;
	step->retention = (Retention){
		.tiers = { engine->retention_1m, engine->retention_5m, engine->retention_1h,
			   engine->retention_6h, engine->retention_1d },
		.now = history_now(tidying->history),
		.before = tidying->before,
	};
	tidying->waiting = store_submit(manager->site.store, task, arena, step, on_step, tidying);
}

static Tidying *tidy(History *history, usec_t before, CompactedFn done, void *userdata) {
	Tidying *tidying = NEW(Tidying);

	*tidying = (Tidying){ .pending.cancel = cancel_tidying,
			      .history = history,
			      .before = before,
			      .done = done,
			      .userdata = userdata };
	submit_step(tidying, &tidy_task);
	return tidying;
}

Pending *history_compact(History *history, usec_t before, CompactedFn done, void *userdata) {
	usec_t now = history_now(history);

	if (!history->writing)
		history->writing = write_ledger(history, now, on_written, history);
	Tidying *tidying = tidy(history, MIN(before, now), done, userdata);
	tidying->counts = true;
	return &tidying->pending;
}

static void on_tidied(const char *failure, const Compaction *result, void *userdata) {
	((History *)userdata)->tidying = NULL;
}

/* On the full minute, so that a series usually has one row in a batch. */
static void schedule(History *history) {
	timer_set(history->tick, clock_now() + MINUTE - history_now(history) % MINUTE);
}

static void on_tick(void *userdata) {
	History *history = userdata;
	usec_t interval = history->manager->generation->settings.engine.rollup_interval;
	usec_t minute = round_down(history_now(history), MINUTE);

	schedule(history);
	/* What the last write, a reload or a large reply has left. */
	return_free_memory();
	if (!history->writing)
		history->writing = write_ledger(history, minute, on_written, history);
	own_usage_record(&history->own_usage, history->ledger, history_now(history));
	if (!history->tidying && clock_now() - history->tidied_at >= interval - MINUTE / 2) {
		history->tidied_at = clock_now();
		history->tidying = &tidy(history, 0, on_tidied, history)->pending;
	}
}

static void cancel_question(Pending *pending) {
	Question *question = CONTAINER_OF(pending, Question, pending);

	pending_cancel(&question->waiting);
	free(question);
}

static void run_query(struct Database *database, Arena *arena, void *data) {
	database_query_history(database, arena, data);
}

static void on_answer(const char *failure, void *data, void *userdata) {
	AUTO_FREE Question *question = userdata;

	question->done(failure, data, question->userdata);
}

static HistoryQuery *query_new(History *history, Arena *arena, QueryKind kind, const SeriesName *series) {
	HistoryQuery *query = ARENA_NEW(arena, HistoryQuery);

	query->kind = kind;
	query->series = (SeriesName){ series->kind, arena_strdup(arena, series->service),
				      arena_strdup(arena, series->check) };
	query->now = history_now(history);
	ledger_advance(history->ledger, query->now);
	query->unwritten = ledger_copy(history->ledger, arena, series);
	return query;
}

static Pending *ask(History *history, Arena *arena, HistoryQuery *query, HistoryFn done, void *userdata) {
	static const StoreTask task = { run_query };
	Question *question = NEW(Question);

	*question = (Question){ .pending.cancel = cancel_question, .done = done, .userdata = userdata };
	question->waiting =
		store_submit(history->manager->site.store, &task, arena, query, on_answer, question);
	return &question->pending;
}

Pending *history_ask_windows(History *history, const char *service, const char *check, HistoryFn done,
			     void *userdata) {
	const SeriesName series = { check ? SERIES_CHECK : SERIES_SERVICE, service, check };
	Arena *arena = arena_new();
	HistoryQuery *query = query_new(history, arena, QUERY_WINDOWS, &series);

	if (service)
		ARENA_PUSH(arena, query->sla)->service = query->series.service;
	else
		FOR_EACH (spec, history->manager->generation->services)
			ARENA_PUSH(arena, query->sla)->service = arena_strdup(arena, spec->name);
	return ask(history, arena, query, done, userdata);
}

Pending *history_ask_points(History *history, const SeriesName *series, usec_t since, HistoryFn done,
			    void *userdata) {
	Arena *arena = arena_new();
	HistoryQuery *query = query_new(history, arena, QUERY_POINTS, series);

	query->from = query->now - since;
	return ask(history, arena, query, done, userdata);
}

Pending *history_ask_report(History *history, const char *service, usec_t from, usec_t to, HistoryFn done,
			    void *userdata) {
	Arena *arena = arena_new();
	HistoryQuery *query =
		query_new(history, arena, QUERY_REPORT, &(SeriesName){ SERIES_SERVICE, service });

	query->from = MIN(from, query->now);
	query->to = to;
	return ask(history, arena, query, done, userdata);
}

History *history_new(Manager *manager) {
	if (!manager->site.store)
		return NULL;

	History *history = NEW(History);
	usec_t wall = clock_wall();
	*history = (History){
		.manager = manager,
		.ledger = ledger_new((int64_t)hash_text(clock_boot_id(), clock_now()), wall),
		.meters = meters_new(),
		.wall_offset = wall - clock_awake(),
		.tick = timer_new(on_tick, history),
		.tidied_at = clock_now(),
	};
	manager->history = history;
	LIST_FOR_EACH (Service, service, manager->services)
		sampling_note_monitoring(service);
	LIST_FOR_EACH (Watch, watch, manager->watches)
		watch_sample_monitoring(watch);
	own_usage_record(&history->own_usage, history->ledger, history_now(history));
	schedule(history);
	return history;
}

void history_free(History *history) {
	if (!history)
		return;
	pending_cancel(&history->tidying);
	pending_cancel(&history->writing);
	write_ledger(history, history_now(history), NULL, NULL);
	history->manager->history = NULL;
	timer_free(history->tick);
	meters_free(history->meters);
	ledger_free(history->ledger);
	free(history);
}
