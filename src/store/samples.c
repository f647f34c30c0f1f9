/* Writes a ledger's samples to the fresh tier. */

#include "store/samples.h"

const int64_t tier_widths[N_TIERS] = { 1, 5, 60, 360, 1440 };

void tally_add(Tally *tally, const Tally *more) {
	if (more->n > 0) {
		tally->min = tally->n > 0 ? MIN(tally->min, more->min) : more->min;
		tally->max = tally->n > 0 ? MAX(tally->max, more->max) : more->max;
	}
	tally->up += more->up;
	tally->total += more->total;
	tally->down_buckets += more->down_buckets;
	tally->observed += more->observed;
	tally->n += more->n;
	tally->sum += more->sum;
}

int64_t database_last_batch(Database *database, int64_t writer) {
	AUTO(sqlite3_finalize)
	sqlite3_stmt *row =
		database_query(database, "SELECT batch FROM last_batch WHERE writer = ?", "i", writer);

	return database_next(database, row) ? sqlite3_column_int64(row, 0) : 0;
}

#define FIND_SERIES "SELECT id, last_day FROM series WHERE service = ? AND kind = ? AND check_name = ?"

static bool find_series(Database *database, sqlite3_stmt *find, const SeriesName *name) {
	if (database->failure < 0)
		return false;
	sqlite3_reset(find);
	sqlite3_bind_text(find, 1, name->service, -1, SQLITE_STATIC);
	sqlite3_bind_int64(find, 2, name->kind);
	sqlite3_bind_text(find, 3, name->check ?: "", -1, SQLITE_STATIC);
	return database_next(database, find);
}

int64_t database_find_series(Database *database, const SeriesName *name) {
	AUTO(sqlite3_finalize) sqlite3_stmt *find = database_query(database, FIND_SERIES, "");
	return find_series(database, find, name) ? sqlite3_column_int64(find, 0) : 0;
}

/* A series is removed along with its last day. */
static int64_t register_series(Database *database, sqlite3_stmt *find, const Sample *sample) {
	const SeriesName *name = sample->series;
	int64_t day = round_down(sample->minute, tier_widths[TIER_1D]);

	if (!find_series(database, find, name)) {
		database_run(database,
			     "INSERT INTO series (service, kind, check_name, last_day) VALUES (?, ?, ?, ?)",
			     "sisi", name->service, (int64_t)name->kind, name->check ?: "", day);
		return sqlite3_last_insert_rowid(database->sqlite);
	}
	int64_t id = sqlite3_column_int64(find, 0);
	if (sqlite3_column_int64(find, 1) < day)
		database_run(database, "UPDATE series SET last_day = ? WHERE id = ?", "ii", day, id);
	return id;
}

bool database_minute_is_down(Database *database, SeriesKind kind, int64_t series, int64_t minute) {
	AUTO(sqlite3_finalize)
	sqlite3_stmt *row =
		database_query(database,
			       "SELECT 1 FROM samples WHERE tier IN (?, ?) AND start = ?"
			       " AND kind = ? AND series = ? AND down_buckets > 0",
			       "iiiii", (int64_t)TIER_FRESH, (int64_t)TIER_1M, minute, (int64_t)kind, series);

	return database_next(database, row);
}

static void write_sample(Database *database, sqlite3_stmt *insert, int64_t series, const Sample *sample) {
	const Tally *tally = &sample->tally;
	SeriesKind kind = sample->series->kind;
	bool newly_down =
		tally->down_buckets > 0 && !database_minute_is_down(database, kind, series, sample->minute);
	const int64_t integers[] = { TIER_FRESH, sample->minute,  kind,    series, tally->up, tally->total,
				     newly_down, tally->observed, tally->n };
	const double reals[] = { tally->sum, tally->min, tally->max };
	int parameter = 1;

	if (database->failure < 0)
		return;
	sqlite3_reset(insert);
	for (size_t i = 0; i < COUNT(integers); i++)
		sqlite3_bind_int64(insert, parameter++, integers[i]);
	for (size_t i = 0; i < COUNT(reals); i++)
		sqlite3_bind_double(insert, parameter++, reals[i]);
	database_next(database, insert);
}

void database_write_history(Database *database, const Unwritten *unwritten) {
	int64_t written = database_last_batch(database, unwritten->writer);
	int64_t listed_minute = -1;
	AUTO(sqlite3_finalize) sqlite3_stmt *find = database_query(database, FIND_SERIES, "");
	AUTO(sqlite3_finalize)
	sqlite3_stmt *insert = database_query(
		database, "INSERT INTO samples VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)" OR_ADD_TO_SAMPLE,
		"");

	FOR_EACH (sample, unwritten->samples) {
		if (sample->batch <= written)
			continue;
		if (sample->minute != listed_minute)
			database_run(database, "INSERT OR IGNORE INTO buckets VALUES (?, ?)", "ii",
				     (int64_t)TIER_FRESH, sample->minute);
		listed_minute = sample->minute;
		write_sample(database, insert, register_series(database, find, sample), sample);
	}
	database_write_spans(database, &unwritten->spans);
	database_run(database, "REPLACE INTO last_batch VALUES (1, ?, ?)", "ii", unwritten->writer,
		     MAX(written, unwritten->batch));
}
