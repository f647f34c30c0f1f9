/* The event log's table. */

#include "store/database.h"

const char *const event_kind_names[] = {
	"action",
	"suppressed",
	"error",
	"alert",
	"firing",
	"recovered",
	"dry-run",
	"reload",
	"cascade",
	"kill",
	"notify",
	"notify-failed",
	"notify-suppressed",
	"warning",
	"panic-suppressed",
	"hook",
	"hook-failed",
	"kill-failed",
	"expand",
	"expand-failed",
	"expand-skipped",
	"makestep",
	"makestep-failed",
	"makestep-skipped",
	NULL,
};

char *event_headline(const Event *event) {
	if (event->action && event->status)
		return xformat("%s %s: %s", event->action, event->status, event->message);
	return xstrdup(event->message);
}

Event event_copy(Arena *arena, const Event *event) {
	Event copy = *event;
	const char **strings[] = {
		&copy.service, &copy.watch,  &copy.rule,    &copy.check,
		&copy.action,  &copy.status, &copy.message, &copy.output,
	};

	for (size_t i = 0; i < COUNT(strings); i++)
		*strings[i] = arena_strdup(arena, *strings[i]);
	return copy;
}

/* No sermod keeps up an event every millisecond. */
int64_t event_id_after_loss(void) {
	return clock_wall() / MSEC;
}

/* An event comes again if its commit failed, and that commit may have reached the disk all the same. */
void database_add_event(Database *database, const Event *event) {
	database_run(database,
		     "INSERT OR IGNORE INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, -1), ?)",
		     "iissssssssis", event->id, event->time, event_kind_names[event->kind], event->service,
		     event->rule, event->check, event->action, event->status, event->message, event->output,
		     event->has_caller ? (int64_t)event->caller_uid : (int64_t)-1, event->watch);
}

int64_t database_last_event_id(Database *database) {
	return database_number(database, "SELECT max(ifnull((SELECT max(id) FROM events), 0),"
					 " ifnull((SELECT value FROM counters WHERE name = 'event_id'), 0))");
}

int64_t database_surplus_events(Database *database, int64_t kept) {
	AUTO(sqlite3_finalize)
	sqlite3_stmt *row = database_query(
		database, "SELECT id FROM events ORDER BY id DESC LIMIT 1 OFFSET ?", "i", kept);

	return database_next(database, row) ? sqlite3_column_int64(row, 0) : 0;
}

int64_t database_prune_events(Database *database, usec_t before, int64_t last_id, int64_t limit) {
	int64_t highest = database_last_event_id(database);

	database_run(
		database,
		"DELETE FROM events WHERE id IN (SELECT id FROM events WHERE time < ? AND id <= ? LIMIT ?)",
		"iii", before, last_id, limit);
	int64_t count = database->failure < 0 ? 0 : sqlite3_changes(database->sqlite);
	if (count > 0)
		database_run(database, "REPLACE INTO counters VALUES ('event_id', ?)", "i", highest);
	return count;
}

Events database_list_events(Database *database, Arena *arena, const EventFilter *filter) {
	/* The plus keeps SQLite from the index of times, after which it would have to sort. */
	AUTO_FREE char *sql =
		xformat("SELECT id, time, kind, service, rule, check_name, action, status, message, output, "
			"caller_uid, watch"
			" FROM events WHERE %s %s id > ?2 AND id < ?3 AND +time >= ?4 AND +time < ?5"
			" AND kind = ifnull(?6, kind) AND (?9 IS NULL OR status = ?9)"
			" AND (?10 IS NULL OR instr(?10, '/' || service || '/'))"
			" AND (NOT ?11 OR kind IN ('error', 'alert', 'firing') OR kind LIKE '%%-failed')"
			" ORDER BY id %s LIMIT ?8",
			filter->service ? "service = ?1 AND" : "", filter->watch ? "watch = ?7 AND" : "",
			filter->oldest_first ? "ASC" : "DESC");
	AUTO(sqlite3_finalize)
	sqlite3_stmt *row =
		database_query(database, sql, "siiiississi", filter->service, filter->after_id,
			       filter->before_id ?: INT64_MAX, filter->since, filter->until ?: INT64_MAX,
			       filter->kind, filter->watch, (int64_t)filter->limit, filter->status,
			       filter->services, (int64_t)filter->only_errors);
	Events events = {};

	while (database_next(database, row)) {
		*ARENA_PUSH(arena, events) = (Event){
			.id = sqlite3_column_int64(row, 0),
			.time = sqlite3_column_int64(row, 1),
			.kind = column_choice(row, 2, event_kind_names),
			.service = arena_strdup(arena, column_text(row, 3)),
			.watch = arena_strdup(arena, column_text(row, 11)),
			.rule = arena_strdup(arena, column_text(row, 4)),
			.check = arena_strdup(arena, column_text(row, 5)),
			.action = arena_strdup(arena, column_text(row, 6)),
			.status = arena_strdup(arena, column_text(row, 7)),
			.message = arena_strdup(arena, column_text(row, 8)),
			.output = arena_strdup(arena, column_text(row, 9)),
			.has_caller = sqlite3_column_type(row, 10) != SQLITE_NULL,
			.caller_uid = (uid_t)sqlite3_column_int64(row, 10),
		};
	}
	return events;
}
