#pragma once

/* The SQLite file. Everything here blocks, and only the store's thread calls it once that runs. */

#include <sqlite3.h>

#include "base/arena.h"
#include "base/error.h"
#include "store/event.h"
#include "store/record.h"

#define DATABASE_FILE "sermo.db"

typedef struct Database {
	sqlite3 *sqlite;
	/* The first failure since it was last cleared. While it is set, statements do nothing. */
	int failure;
	Error error;
} Database;

/* schema.c: opens or creates it, and brings an older schema up to date. A newer one is left alone. */
int database_open(Database *database, const char *directory, int64_t cache_size, Error *error);
void database_close(Database *database);

/*
 * database.c. `types` has a letter for each parameter: 's' for a string, which may be NULL, and 'i'
 * for an int64_t.
 */
void database_run(Database *database, const char *sql, const char *types, ...);
sqlite3_stmt *database_query(Database *database, const char *sql, const char *types, ...);
bool database_next(Database *database, sqlite3_stmt *statement);
/* The first column of the first row, or 0. */
int64_t database_number(Database *database, const char *sql);
DEFINE_AUTO(sqlite3_stmt, sqlite3_finalize)

static inline const char *column_text(sqlite3_stmt *row, int column) {
	return (const char *)sqlite3_column_text(row, column);
}

/* The position of the column's text in a table of names, or 0. */
unsigned column_choice(sqlite3_stmt *row, int column, const char *const *names);

/* events.c */
void database_add_event(Database *database, const Event *event);
/* Newest first, in the arena. */
Events database_list_events(Database *database, Arena *arena, const EventFilter *filter);

/* state.c. `now` and `wall` are one moment on the two clocks. */
void database_save_service(Database *database, const ServiceRecord *record, usec_t now, usec_t wall);
void database_save_panic(Database *database, const Switch *panic);
void database_load(Database *database, Snapshot *snapshot, usec_t now, usec_t wall);
