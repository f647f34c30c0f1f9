/* The event log's table. */

#include "store/database.h"

#define EVENTS_KEPT ((int64_t)100000)

const char *const event_kind_names[] = {
	"action",  "suppressed", "error",   "alert", "firing", "recovered",
	"dry-run", "reload",     "cascade", "kill",  NULL,
};

void database_add_event(Database *database, const Event *event) {
	database_run(database, "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, -1))",
		     "iissssssssi", event->id, event->time, event_kind_names[event->kind], event->service,
		     event->rule, event->check, event->action, event->status, event->message, event->output,
		     event->has_caller ? (int64_t)event->caller_uid : (int64_t)-1);
	if (event->id > EVENTS_KEPT)
		database_run(database, "DELETE FROM events WHERE id <= ?", "i", event->id - EVENTS_KEPT);
}

#define SELECT_EVENTS                                                                                        \
	"SELECT id, time, kind, service, rule, check_name, action, status, message, output, caller_uid "     \
	"FROM events"

Events database_list_events(Database *database, Arena *arena, const EventFilter *filter) {
	const char *sql = filter->service ? SELECT_EVENTS " WHERE service = ?1 ORDER BY id DESC LIMIT ?2"
					  : SELECT_EVENTS " ORDER BY id DESC LIMIT ?2";
	AUTO(sqlite3_finalize)
	sqlite3_stmt *row = database_query(database, sql, "si", filter->service, (int64_t)filter->limit);
	Events events = {};

	while (database_next(database, row)) {
		*ARENA_PUSH(arena, events) = (Event){
			.id = sqlite3_column_int64(row, 0),
			.time = sqlite3_column_int64(row, 1),
			.kind = column_choice(row, 2, event_kind_names),
			.service = arena_strdup(arena, column_text(row, 3)),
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
