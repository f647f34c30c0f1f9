#include "store/tidy.h"

#include "store/database.h"

#define EVENTS_PER_STEP 500
#define VACUUM_STEP "PRAGMA incremental_vacuum(256)"

/* What one step is given, and hands to the next. */
typedef struct Step {
	Pruning pruning;
	int64_t surplus_id;
	int64_t amount;
	const StoreTask *next; /* NULL at the end */
} Step;

typedef struct Tidying {
	Pending pending;
	Store *store;
	Pending *step;
	int64_t amount;
	TidiedFn done;
	void *userdata;
} Tidying;

static void prune_surplus(Database *database, Arena *arena, void *data) {
	Step *step = data;

	step->amount = database_prune_events(database, INT64_MAX, step->surplus_id, EVENTS_PER_STEP);
	if (step->amount < EVENTS_PER_STEP)
		step->next = NULL;
}

static void prune_old(Database *database, Arena *arena, void *data) {
	static const StoreTask surplus = { prune_surplus, .writes = true };
	Step *step = data;
	const Pruning *pruning = &step->pruning;

	step->amount = database_prune_events(database, pruning->before, pruning->last_id, EVENTS_PER_STEP);
	if (step->amount == EVENTS_PER_STEP)
		return;
	step->surplus_id = pruning->kept > 0 ? database_surplus_events(database, pruning->kept) : 0;
	step->next = step->surplus_id > 0 ? &surplus : NULL;
}

/* Only this shrinks the file. It cannot be part of a transaction. */
static void checkpoint(Database *database, Arena *arena, void *data) {
	Step *step = data;

	database_run(database, "PRAGMA wal_checkpoint(TRUNCATE)", "");
	step->next = NULL;
}

static void release_pages(Database *database, Arena *arena, void *data) {
	static const StoreTask last = { checkpoint };
	Step *step = data;
	int64_t pages = database_number(database, "PRAGMA page_count");

	database_run_script(database, VACUUM_STEP);
	pages -= database_number(database, "PRAGMA page_count");
	step->amount = pages * database_number(database, "PRAGMA page_size");
	if (pages <= 0)
		step->next = &last;
}

static void submit_step(Tidying *tidying, const Step *step);

static void on_step(const char *failure, void *data, void *userdata) {
	Tidying *tidying = userdata;
	const Step *step = data;

	if (!failure)
		tidying->amount += step->amount;
	if (!failure && step->next) {
		submit_step(tidying, step);
		return;
	}
	tidying->done(failure, tidying->amount, tidying->userdata);
	free(tidying);
}

static void submit_step(Tidying *tidying, const Step *step) {
	Arena *arena = arena_new();
	Step *copy = arena_copy(arena, step, sizeof *step);

	copy->amount = 0;
	tidying->step = store_submit(tidying->store, step->next, arena, copy, on_step, tidying);
}

static void cancel(Pending *pending) {
	Tidying *tidying = CONTAINER_OF(pending, Tidying, pending);

	pending_cancel(&tidying->step);
	free(tidying);
}

static Pending *begin(Store *store, const Step *first, TidiedFn done, void *userdata) {
	Tidying *tidying = NEW(Tidying);

	*tidying = (Tidying){ .pending.cancel = cancel, .store = store, .done = done, .userdata = userdata };
	submit_step(tidying, first);
	return &tidying->pending;
}

Pending *store_prune_events(Store *store, const Pruning *pruning, TidiedFn done, void *userdata) {
	static const StoreTask first = { prune_old, .writes = true };
	return begin(store, &(Step){ *pruning, .next = &first }, done, userdata);
}

Pending *store_vacuum(Store *store, TidiedFn done, void *userdata) {
	static const StoreTask first = { release_pages, .writes = true };
	return begin(store, &(Step){ .next = &first }, done, userdata);
}
