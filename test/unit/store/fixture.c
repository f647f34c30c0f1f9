#include "fixture.h"

Store *store;
Snapshot snapshot;
const char *answer;

void close_store(void) {
	store_close(MOVE(store));
	snapshot_clear(&snapshot);
}

void reopen(void) {
	Error error = {};

	close_store();
	cr_assert_eq(store_open(test_path("state"), CACHE_SIZE, &snapshot, &store, &error), 0, "%s",
		     error.message);
}

const char *database_path(void) {
	return test_path("state/" DATABASE_FILE);
}

static int add_row(void *userdata, int count, char **values, char **names) {
	for (int i = 0; i < count; i++) {
		buffer_separate(userdata, ",");
		buffer_puts(userdata, values[i] ?: "NULL");
	}
	return 0;
}

const char *query(const char *path, const char *sql) {
	AUTO(buffer_clear) Buffer rows = {};
	sqlite3 *sqlite;

	cr_assert_eq(sqlite3_open(path, &sqlite), SQLITE_OK);
	cr_assert_eq(sqlite3_exec(sqlite, sql, add_row, &rows, NULL), SQLITE_OK, "%s: %s", sql,
		     sqlite3_errmsg(sqlite));
	sqlite3_close(sqlite);
	return FORMAT("%s", buffer_text(&rows));
}

void edit(const char *sql) {
	close_store();
	query(database_path(), sql);
}

void on_done(const char *failure, void *userdata) {
	answer = FORMAT("%s", failure ?: "done");
}

const char *await_answer(void) {
	RUN_LOOP_UNTIL(answer);
	return MOVE(answer);
}

const char *flush(void) {
	store_flush(store, on_done, NULL);
	return await_answer();
}

static void on_events(const char *failure, const Events *events, void *userdata) {
	AUTO(buffer_clear) Buffer messages = {};

	FOR_EACH (event, *events)
		buffer_puts(&messages, event->message);
	answer = FORMAT("%s", failure ?: buffer_text(&messages));
}

const char *list(EventFilter filter) {
	filter.limit = filter.limit ?: UINT32_MAX;
	store_list_events(store, &filter, on_events, NULL);
	return await_answer();
}
