#include "store/store.h"

#include <sys/stat.h>

#include "base/io.h"
#include "base/text.h"
#include "store/database.h"
#include "support.h"

#define CACHE_SIZE 65536

static Store *store;
static Snapshot snapshot;
static const char *answer; /* NULL until a callback has run */

static void close_store(void) {
	store_close(MOVE(store));
	snapshot_clear(&snapshot);
}

static void reopen(void) {
	Error error = {};

	close_store();
	cr_assert_eq(store_open(test_path("state"), CACHE_SIZE, &snapshot, &store, &error), 0, "%s",
		     error.message);
}

TestSuite(store, .fini = close_store);

static const char *database_path(void) {
	return test_path("state/" DATABASE_FILE);
}

static void edit(const char *sql) {
	sqlite3 *sqlite;

	close_store();
	cr_assert_eq(sqlite3_open(database_path(), &sqlite), SQLITE_OK);
	cr_assert_eq(sqlite3_exec(sqlite, sql, NULL, NULL, NULL), SQLITE_OK, "%s", sql);
	sqlite3_close(sqlite);
}

static void on_done(const char *failure, void *userdata) {
	answer = FORMAT("%s", failure ?: "done");
}

static void on_events(const char *failure, const Events *events, void *userdata) {
	answer = FORMAT("%s", failure ?: "");
	FOR_EACH (event, *events)
		answer = FORMAT("%s%s", answer, event->message);
}

static const char *await_answer(void) {
	RUN_LOOP_UNTIL(answer);
	return MOVE(answer);
}

/* The messages, run together. */
static const char *list(const char *service, unsigned limit) {
	store_list_events(store, &(EventFilter){ service, limit }, on_events, NULL);
	return await_answer();
}

/* Last acted on a minute before `now`. */
static void save_sample(usec_t now) {
	const Progress progress = {
		true, { 2, now - 5 }, { 1, now - 6 }, { (Match[]){ { 3, now - 7 } }, 1 }
	};
	const ServiceRecord record = {
		.name = FORMAT("it's"),
		.pause = { true, CHANGED_BY_EXTERNAL_STOP, 1234 },
		.policy = { { (usec_t[]){ now - HOUR, now - MINUTE }, 2 }, .backoff = 8 * MINUTE },
		.rules = { (RuleRecord[]){ { FORMAT("wedged"), progress } }, 1 },
		.residuals = { (ProcessHandle[]){ { 42, 5000000000 } }, 1 },
		.intent = { ACTION_RESTART, .automatic = true },
	};

	store_save_service(store, &record, NULL, NULL);
}

Test(store, starts_empty_and_private) {
	struct stat status;

	reopen();
	cr_expect(snapshot.services.count == 0 && !snapshot.panic.on && snapshot.last_event_id == 0);
	cr_expect(stat(database_path(), &status) == 0 && (status.st_mode & 077) == 0);
}

Test(store, what_is_queued_at_closing_is_there_after_a_restart) {
	reopen();
	save_sample(0);
	store_save_panic(store, &(Switch){ true, CHANGED_BY_CLI, 99 }, NULL, NULL);
	reopen();

	cr_expect(snapshot.panic.on && snapshot.panic.source == CHANGED_BY_CLI &&
		  snapshot.panic.changed_at == 99);
	cr_assert_eq(snapshot.services.count, 1);
	const ServiceRecord *record = snapshot.services.items;
	cr_expect(streq(record->name, "it's") && !record->from_earlier_boot);
	cr_expect(record->pause.on && record->pause.source == CHANGED_BY_EXTERNAL_STOP &&
		  record->pause.changed_at == 1234);
	cr_expect(record->intent.action == ACTION_RESTART && record->intent.automatic &&
		  !record->intent.reported);
	cr_assert(record->policy.actions.count == 2 && record->residuals.count == 1 &&
		  record->rules.count == 1);
	cr_expect(record->policy.actions.items[1] == -MINUTE && record->policy.backoff == 8 * MINUTE);
	cr_expect(handle_equals(record->residuals.items[0], (ProcessHandle){ 42, 5000000000 }));

	const Progress *progress = &record->rules.items[0].progress;
	cr_expect(progress->firing && progress->true_streak.cycles == 2 && progress->true_streak.since == -5);
	cr_expect(progress->false_streak.cycles == 1 && progress->false_streak.since == -6);
	cr_assert_eq(progress->matches.count, 1);
	cr_expect(progress->matches.items[0].cycles_ago == 3 && progress->matches.items[0].at == -7);
}

Test(store, saving_replaces_the_whole_record) {
	reopen();
	save_sample(0);
	store_save_service(store, &(ServiceRecord){ FORMAT("it's") }, on_done, NULL);
	cr_expect_str_eq(await_answer(), "done");
	reopen();

	cr_assert_eq(snapshot.services.count, 1);
	const ServiceRecord *record = snapshot.services.items;
	cr_expect(!record->pause.on &&
		  record->policy.actions.count + record->rules.count + record->residuals.count == 0);
}

Test(store, a_cooldown_keeps_its_remaining_time_across_a_reboot) {
	static const struct {
		const char *name;
		bool rebooted;
		long long wall_moved;
		usec_t want_left;
	} rows[] = {
		{ "down for ten minutes", true, 10 * MINUTE, 49 * MINUTE },
		{ "down for longer than the cooldown", true, DAY, 0 },
		{ "the wall clock went back", true, -365 * DAY, 59 * MINUTE },
		{ "same boot, clock stepped forward", false, 365 * DAY, 59 * MINUTE },
		{ "same boot, clock stepped back", false, -HOUR, 59 * MINUTE },
	};

	reopen();
	for (size_t i = 0; i < COUNT(rows); i++) {
		usec_t began = clock_now();
		save_sample(began);
		edit(FORMAT("UPDATE services SET saved_wall = saved_wall - (%lld)", rows[i].wall_moved));
		/* That boot had been up for a month longer. */
		if (rows[i].rebooted)
			edit("UPDATE services SET boot_id = 'earlier', saved_at = saved_at + 2592000000000;"
			     "UPDATE actions SET at = at + 2592000000000");
		reopen();

		const ServiceRecord *record = snapshot.services.items;
		usec_t now = clock_now();
		usec_t left = policy_judge(&(Policy){ .cooldown = HOUR }, &record->policy, now).until - now;
		cr_expect_leq(llabs(left - rows[i].want_left), now - began + MSEC, "%s", rows[i].name);
		cr_expect_eq(record->from_earlier_boot, rows[i].rebooted, "%s", rows[i].name);
		cr_expect_eq(record->residuals.count, !rows[i].rebooted, "%s", rows[i].name);
	}
}

static void expect_refused_and_untouched(const char *cause) {
	AUTO(buffer_clear) Buffer before = {};
	AUTO(buffer_clear) Buffer after = {};
	Error error = {};

	cr_assert_eq(read_file(database_path(), 1 << 20, &before), 0);
	cr_assert_lt(store_open(test_path("state"), CACHE_SIZE, &snapshot, &store, &error), 0);
	expect_contains(error.message, database_path());
	expect_contains(error.message, cause);
	cr_assert_eq(read_file(database_path(), 1 << 20, &after), 0);
	cr_expect(before.size == after.size && memcmp(before.data, after.data, before.size) == 0);
}

Test(store, leaves_a_newer_schema_alone) {
	reopen();
	edit("PRAGMA user_version = 1000");
	expect_refused_and_untouched("from a newer Sermo");
}

Test(store, leaves_the_database_of_another_program_alone) {
	test_write("state/" DATABASE_FILE, "");
	edit("CREATE TABLE theirs (a)");
	expect_refused_and_untouched("another program");
}

Test(store, leaves_a_corrupt_file_alone) {
	test_write("state/" DATABASE_FILE, repeat("garbage ", 1000));
	expect_refused_and_untouched("not a database");
}

Test(store, events_come_newest_first_whatever_the_wall_clock_did) {
	static const Event events[] = {
		{ 1, 300, .service = "web", .message = "a" },
		{ 2, 200, .message = "b" },
		{ 3, 100, .service = "web2", .message = "c" },
		{ 4, 0, .service = "web", .message = "d" },
	};

	reopen();
	for (size_t i = 0; i < COUNT(events); i++)
		store_add_event(store, &events[i]);
	cr_expect_str_eq(list(NULL, 10), "dcba");
	cr_expect_str_eq(list(NULL, 3), "dcb");
	cr_expect_str_eq(list("web", 2), "da");
	cr_expect_str_empty(list("we%", 10));
	reopen();
	cr_expect_eq(snapshot.last_event_id, 4);
}

static void on_full_events(const char *failure, const Events *events, void *userdata) {
	cr_assert_eq(events->count, 2);
	const Event *event = &events->items[1];

	cr_expect(event->time == 5 && event->kind == EVENT_DRY_RUN && event->has_caller &&
		  event->caller_uid == 0);
	cr_expect(!events->items[0].has_caller && !events->items[0].service);
	answer = FORMAT("%s%s%s%s%s%s%s", event->service, event->rule, event->check, event->action,
			event->status, event->message, event->output);
}

Test(store, an_event_keeps_every_field_and_root_is_a_caller) {
	reopen();
	store_add_event(store, &(Event){ 1, 5, EVENT_DRY_RUN, "a", "b", "c", "d", "e", "f", "g", true, 0 });
	store_add_event(store, &(Event){ 2, .message = "" });
	store_list_events(store, &(EventFilter){ .limit = 10 }, on_full_events, NULL);
	cr_expect_str_eq(await_answer(), "abcdefg");
}

Test(store, a_cancelled_write_is_silent_but_happens) {
	reopen();
	Pending *pending = store_save_panic(store, &(Switch){ .on = true }, on_done, NULL);
	pending_cancel(&pending);
	store_list_events(store, &(EventFilter){}, on_events, NULL);
	cr_expect_str_empty(await_answer());
	reopen();
	cr_expect(snapshot.panic.on);
}

Test(store, says_when_writes_fail_and_when_they_work_again) {
	reopen();
	edit("CREATE TRIGGER full BEFORE INSERT ON events BEGIN SELECT raise(ABORT, 'no space'); END");
	reopen();
	store_watch_health(store, on_done, NULL);

	store_add_event(store, &(Event){ 1, .message = "a" });
	cr_expect_str_eq(await_answer(), "no space");
	store_save_panic(store, &(Switch){}, NULL, NULL);
	cr_expect_str_eq(await_answer(), "done");
}
