#include "store/database.h"

#include "base/text.h"

static void check(Database *database, int code) {
	if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE || database->failure < 0)
		return;
	database->failure = error_set(&database->error, code == SQLITE_FULL ? -ENOSPC : -EIO, "%s",
				      sqlite3_errmsg(database->sqlite));
}

static sqlite3_stmt *prepare(Database *database, const char *sql, const char *types, va_list values) {
	sqlite3_stmt *statement = NULL;

	if (database->failure < 0)
		return NULL;
	check(database, sqlite3_prepare_v2(database->sqlite, sql, -1, &statement, NULL));
	for (int i = 0; statement && types[i]; i++) {
		if (types[i] == 's')
			check(database, sqlite3_bind_text(statement, i + 1, va_arg(values, const char *), -1,
							  SQLITE_STATIC));
		else
			check(database, sqlite3_bind_int64(statement, i + 1, va_arg(values, int64_t)));
	}
	return statement;
}

sqlite3_stmt *database_query(Database *database, const char *sql, const char *types, ...) {
	va_list values;

	va_start(values, types);
	sqlite3_stmt *statement = prepare(database, sql, types, values);
	va_end(values);
	return statement;
}

bool database_next(Database *database, sqlite3_stmt *statement) {
	if (database->failure < 0)
		return false;

	int code = sqlite3_step(statement);
	check(database, code);
	return code == SQLITE_ROW;
}

void database_run(Database *database, const char *sql, const char *types, ...) {
	va_list values;

	va_start(values, types);
	AUTO(sqlite3_finalize) sqlite3_stmt *statement = prepare(database, sql, types, values);
	va_end(values);
	database_next(database, statement);
}

int64_t database_number(Database *database, const char *sql) {
	AUTO(sqlite3_finalize) sqlite3_stmt *statement = database_query(database, sql, "");
	return database_next(database, statement) ? sqlite3_column_int64(statement, 0) : 0;
}

unsigned column_choice(sqlite3_stmt *row, int column, const char *const *names) {
	int index = table_index(names, column_text(row, column));
	return MAX(index, 0);
}
