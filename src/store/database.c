#include "store/database.h"

#include "base/text.h"

static int classify(int code, int system_error) {
	switch (code) {
	case SQLITE_CORRUPT:
	case SQLITE_NOTADB:
		return DATABASE_DAMAGED;
	case SQLITE_FULL:
		return -ENOSPC;
	case SQLITE_ERROR:
	case SQLITE_CONSTRAINT:
	case SQLITE_MISMATCH:
	case SQLITE_RANGE:
	case SQLITE_TOOBIG:
		return DATABASE_REFUSED;
	default:
		return system_error == ENOSPC ? -ENOSPC : -EIO;
	}
}

void database_check(Database *database, int code) {
	database->progress++;
	if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE || database->failure < 0)
		return;

	bool from_system = code == SQLITE_IOERR || code == SQLITE_CANTOPEN;
	int system_error = from_system ? sqlite3_system_errno(database->sqlite) : 0;
	database->failure = classify(code, system_error);
	if (database->failure == -ENOSPC)
		error_set(&database->error, 0, "the disk is full");
	else if (system_error != 0)
		error_set_errno(&database->error, -system_error, "%s", sqlite3_errmsg(database->sqlite));
	else
		error_set(&database->error, 0, "%s", sqlite3_errmsg(database->sqlite));
}

static sqlite3_stmt *prepare(Database *database, const char *sql, const char *types, va_list values) {
	sqlite3_stmt *statement = NULL;

	if (database->failure < 0)
		return NULL;
	database_check(database, sqlite3_prepare_v2(database->sqlite, sql, -1, &statement, NULL));
	for (int i = 0; statement && types[i]; i++) {
		if (types[i] == 's')
			database_check(database,
				       sqlite3_bind_text(statement, i + 1, va_arg(values, const char *), -1,
							 SQLITE_STATIC));
		else
			database_check(database,
				       sqlite3_bind_int64(statement, i + 1, va_arg(values, int64_t)));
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
	database_check(database, code);
	return code == SQLITE_ROW;
}

void database_run(Database *database, const char *sql, const char *types, ...) {
	va_list values;

	va_start(values, types);
	AUTO(sqlite3_finalize) sqlite3_stmt *statement = prepare(database, sql, types, values);
	va_end(values);
	database_next(database, statement);
}

void database_run_script(Database *database, const char *sql) {
	if (database->failure == 0)
		database_check(database, sqlite3_exec(database->sqlite, sql, NULL, NULL, NULL));
}

int64_t database_number(Database *database, const char *sql) {
	AUTO(sqlite3_finalize) sqlite3_stmt *statement = database_query(database, sql, "");
	return database_next(database, statement) ? sqlite3_column_int64(statement, 0) : 0;
}

unsigned column_choice(sqlite3_stmt *row, int column, const char *const *names) {
	int index = table_index(names, column_text(row, column));
	return MAX(index, 0);
}
