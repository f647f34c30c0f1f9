/* Files and disks that fail. test_storage.py has real full and stalled disks, and what the daemon says. */

#include <fcntl.h>
#include <glob.h>
#include <unistd.h>

#include "base/io.h"
#include "disk.h"
#include "fixture.h"

#define FILE_MAX ((size_t)1 << 22)

static const char *news = ""; /* all that the store has told of its health */

TestSuite(trouble, .fini = close_store);

static void on_health(const StoreHealth *health, void *userdata) {
	const char *word = health->trouble ? "trouble" : health->damage ? "replaced" : "well";

	news = FORMAT("%s%s", news, word);
	if (health->n_events_dropped > 0)
		news = FORMAT("%s less %zu", news, health->n_events_dropped);
	news = FORMAT("%s%s;", news, health->snapshot && health->snapshot->panic.on ? " in panic" : "");
}

static uint64_t digest(const char *path) {
	AUTO(buffer_clear) Buffer content = {};

	cr_assert_eq(read_file(path, FILE_MAX, &content), 0, "%s", path);
	return hash_bytes(content.data, content.size, 0);
}

static const char *log_of(const char *path) {
	return FORMAT("%s-wal", path);
}

/* The one file that was set aside. */
static const char *set_aside(void) {
	glob_t found;

	cr_assert_eq(glob(FORMAT("%s.corrupt-*Z", database_path()), 0, NULL, &found), 0);
	cr_assert_eq(found.gl_pathc, 1);
	const char *path = FORMAT("%s", found.gl_pathv[0]);
	globfree(&found);
	return path;
}

/* As a crash leaves it: with the change still in the log. */
static void edit_into_log(const char *sql) {
	Database database = {};

	close_store();
	cr_assert_eq(database_open(&database, test_path("state"), CACHE_SIZE, NULL), 0);
	database_run_script(&database, sql);
	cr_assert_eq(database.failure, 0);
	database_abandon(&database);
}

static void ruin_table(const char *table) {
	int64_t page = 0;
	int64_t size = 0;

	close_store();
	parse_int(query(database_path(), "PRAGMA page_size"), &size);
	parse_int(
		query(database_path(), FORMAT("SELECT rootpage FROM sqlite_master WHERE name = '%s'", table)),
		&page);
	AUTO_CLOSE int fd = open(database_path(), O_WRONLY | O_CLOEXEC);
	cr_assert_eq(pwrite(fd, repeat("?", size), size, (page - 1) * size), size);
}

static void expect_refused_and_untouched(const char *cause) {
	uint64_t before = digest(database_path());
	Error error = {};

	cr_assert_lt(store_open(test_path("state"), CACHE_SIZE, &snapshot, &store, &error), 0);
	expect_contains(error.message, database_path());
	expect_contains(error.message, cause);
	cr_expect_eq(digest(database_path()), before);
}

Test(trouble, a_newer_schema_and_its_log_are_left_alone) {
	edit_into_log("PRAGMA user_version = 1000");
	uint64_t log = digest(log_of(database_path()));

	expect_refused_and_untouched("from a newer Sermo");
	cr_expect_eq(digest(log_of(database_path())), log);
}

Test(trouble, the_database_of_another_program_is_left_alone) {
	test_write("state/" DATABASE_FILE, "");
	edit("CREATE TABLE theirs (a)");
	expect_refused_and_untouched("another program");
}

static void expect_set_aside_at_opening(void) {
	uint64_t file = digest(database_path());
	uint64_t log = digest(log_of(database_path()));

	reopen();
	expect_contains(snapshot.damage, set_aside());
	cr_expect(digest(set_aside()) == file && digest(log_of(set_aside())) == log);
	cr_expect(snapshot.panic.on && snapshot.panic.source == CHANGED_BY_DAEMON);
	cr_expect_gt(snapshot.last_event_id, 1000000);
	cr_expect_str_eq(flush(), "done");

	reopen();
	cr_expect(snapshot.panic.on && !snapshot.damage);
}

Test(trouble, garbage_is_set_aside_and_the_fresh_file_begins_in_panic) {
	test_write("state/" DATABASE_FILE, repeat("garbage ", 1000));
	test_write("state/" DATABASE_FILE "-wal", repeat("more ", 1000));
	expect_set_aside_at_opening();
}

Test(trouble, a_file_that_was_cut_to_nothing_is_set_aside_with_its_log) {
	edit_into_log("INSERT INTO counters VALUES ('a', 1)");
	test_write("state/" DATABASE_FILE, "");
	expect_set_aside_at_opening();
}

Test(trouble, a_damaged_table_of_state_is_found_at_opening) {
	reopen();
	ruin_table("actions");
	edit_into_log("INSERT INTO counters VALUES ('a', 1)");
	expect_set_aside_at_opening();
}

Test(trouble, a_crash_while_a_file_is_set_aside_still_ends_in_panic) {
	AUTO_FREE char *damage = NULL;

	reopen();
	close_store();
	cr_assert_eq(database_set_aside(test_path("state"), "", &damage, NULL), 0);
	reopen();
	cr_expect(snapshot.panic.on && snapshot.damage);
}

Test(trouble, damage_that_is_found_later_is_told_once_and_costs_no_new_event) {
	reopen();
	ruin_table("events_by_time");
	reopen();
	cr_assert_null(snapshot.damage);
	store_watch_health(store, on_health, NULL);

	store_add_event(store, &(Event){ 1, .message = "a" });
	store_add_event(store, &(Event){ 2, .message = "b" });
	RUN_LOOP_UNTIL(*news);
	cr_expect_str_eq(flush(), "done");
	cr_expect_str_eq(news, "replaced;");
	cr_expect_str_eq(list((EventFilter){}), "ba");
	cr_expect(access(set_aside(), F_OK) == 0);
}

Test(trouble, events_wait_out_a_failing_disk_up_to_a_bound, .init = disk_install, .fini = disk_remove) {
	reopen();
	store_watch_health(store, on_health, NULL);
	store_add_event(store, &(Event){ 1, .message = "a" });
	cr_assert_str_eq(flush(), "done");

	disk.broken = true;
	store_add_event(store, &(Event){ 2, .message = "b" });
	expect_contains(flush(), "disk I/O error");
	store_add_event(store, &(Event){ 3, .message = "c" });
	cr_expect_str_eq(list((EventFilter){}), "cba");
	cr_expect_str_eq(list((EventFilter){ .after_id = 1, .oldest_first = true, .limit = 1 }), "b");
	for (int64_t id = 4; id < 1003; id++)
		store_add_event(store, &(Event){ id, .message = "" });

	disk.broken = false;
	RUN_LOOP_UNTIL(!store_trouble(store));
	cr_expect_str_eq(news, "trouble;well less 1;");
	reopen();
	cr_expect_str_eq(list((EventFilter){}), "ca");
	cr_expect_eq(snapshot.last_event_id, 1002);
}

static void write_and_err(Database *database, Arena *arena, void *data) {
	database_save_panic(database, &(Switch){ .on = true });
	database_run(database, "DELETE FROM nowhere", "");
}

static void on_task_done(const char *failure, void *data, void *userdata) {
	on_done(failure, NULL);
}

Test(trouble, a_mistake_in_one_task_undoes_that_task_alone) {
	static const StoreTask task = { write_and_err, .writes = true };

	reopen();
	store_add_event(store, &(Event){ 1, .message = "a" });
	store_submit(store, &task, arena_new(), NULL, on_task_done, NULL);
	store_add_event(store, &(Event){ 2, .message = "b" });
	expect_contains(await_answer(), "no such table");
	cr_expect_null(store_trouble(store));
	reopen();
	cr_expect_str_eq(list((EventFilter){}), "ba");
	cr_expect(!snapshot.panic.on);
}
