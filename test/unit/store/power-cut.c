/* The power is cut before every change to the disk, and each time a copy of what is left is examined. */

#include "disk.h"
#include "fixture.h"
#include "store/history.h"
#include "store/tidy.h"

#define N_OPERATIONS 12

static const char *remains;
static _Atomic int64_t n_acknowledged;
static unsigned n_cuts;
static Error first_problem;

TestSuite(power_cut, .init = disk_install, .fini = disk_remove);

static int examine(Database *database, int64_t acknowledged, Error *error) {
	AUTO(snapshot_clear) Snapshot found = {};

	database_load(database, &found, clock_now(), clock_wall());
	bool is_sound =
		database_number(database, "SELECT integrity_check = 'ok' FROM pragma_integrity_check");
	int64_t n_events = database_number(database, "SELECT count(*) FROM events WHERE service = 'web'");
	int64_t n_minutes = database_number(database, "SELECT count(DISTINCT start) FROM samples");
	int64_t n_charged =
		found.services.count > 0 ? (int64_t)found.services.items[0].policy.actions.count : 0;

	if (database->failure < 0 || !is_sound)
		return error_set(error, -EIO, "it is damaged: %s", database->error.message);
	if (n_events < acknowledged || n_charged < acknowledged || found.last_event_id < acknowledged)
		return error_set(error, -ENOENT,
				 "%d operations were acknowledged, and it has %d events and %d charges",
				 (int)acknowledged, (int)n_events, (int)n_charged);
	if (n_minutes < acknowledged)
		return error_set(error, -ENOENT, "it has %d of %d minutes of samples", (int)n_minutes,
				 (int)acknowledged);
	return 0;
}

static void cut_power(void) {
	static const unsigned percents_surviving[] = { 0, 50, 0, 95 };
	int64_t acknowledged = n_acknowledged;
	Database database = {};
	Error error;

	disk_cut_power(remains, percents_surviving[n_cuts++ % COUNT(percents_surviving)]);
	int r = database_open(&database, remains, CACHE_SIZE, &error);
	if (r >= 0)
		r = examine(&database, acknowledged, &error);
	database_abandon(&database);
	if (r < 0 && !*first_problem.message)
		error_set(&first_problem, r, "after cut %u: %s", n_cuts, error.message);
}

static void write_minute(Database *database, Arena *arena, void *data) {
	static const SeriesName series = { SERIES_SERVICE, "web" };
	int64_t number = *(int64_t *)data;
	Sample sample = { &series, number, 29000000 + number, { .up = 2, .total = 2 } };

	database_write_history(database, &(Unwritten){ 1, number, { &sample, 1 } });
}

static void end_minute(int64_t number) {
	static const StoreTask task = { write_minute, .writes = true };
	Arena *arena = arena_new();

	store_submit(store, &task, arena, arena_copy(arena, &number, sizeof number), NULL, NULL);
}

/* As the daemon does it: the intent, then the result, and the reply after a flush. */
static void operate(int64_t number) {
	usec_t charges[N_OPERATIONS] = {};
	ServiceRecord record = { FORMAT("web"), .policy.actions = { charges, number },
				 .intent = { ACTION_RESTART } };

	store_save_service(store, &record, on_done, NULL);
	cr_assert_str_eq(await_answer(), "done");
	record.intent.action = ACTION_NONE;
	store_add_event(store, &(Event){ number, 1, .service = "web", .message = repeat("restarted ", 300) });
	store_save_service(store, &record, NULL, NULL);
	cr_assert_str_eq(flush(), "done");
	n_acknowledged = number;
}

static void on_vacuumed(const char *failure, int64_t bytes, void *userdata) {
	on_done(failure, NULL);
}

Test(power_cut, loses_no_acknowledged_operation_and_no_minute_of_samples_that_had_ended) {
	remains = test_path("remains");
	disk.before_change = cut_power;

	/* Also while the file is created, checkpointed and closed. */
	reopen();
	for (int64_t number = 1; number <= N_OPERATIONS; number++) {
		end_minute(number);
		operate(number);
		if (number == N_OPERATIONS / 3)
			reopen();
		if (number != N_OPERATIONS * 2 / 3)
			continue;
		store_vacuum(store, on_vacuumed, NULL);
		cr_assert_str_eq(await_answer(), "done");
	}
	close_store();

	cr_expect_str_empty(first_problem.message, "%s", first_problem.message);
	cr_expect_gt(n_cuts, 300);
}
