/* Moves fresh samples into the tiers, and prunes those. The fresh tier is never pruned. */

#include "store/samples.h"

/* An operation's intent may be waiting behind a step. One bucket is done whole, however large. */
#define CHANGES_PER_STEP 4000
#define SPANS_PER_DELETE 1000

/* The start of the bucket that has `newer` buckets after it, or of the oldest if that is -1; or -1. */
static int64_t find_bucket(Database *database, Tier tier, int64_t newer) {
	const char *sql =
		newer < 0 ? "SELECT start FROM buckets WHERE tier = ? ORDER BY start LIMIT 1 OFFSET ?"
			  : "SELECT start FROM buckets WHERE tier = ? ORDER BY start DESC LIMIT 1 OFFSET ?";
	AUTO(sqlite3_finalize)
	sqlite3_stmt *row = database_query(database, sql, "ii", (int64_t)tier, MAX(newer, 0));

	return database_next(database, row) ? sqlite3_column_int64(row, 0) : -1;
}

int64_t database_horizon(Database *database, Tier tier) {
	AUTO(sqlite3_finalize)
	sqlite3_stmt *row =
		database_query(database, "SELECT start FROM horizons WHERE tier = ?", "i", (int64_t)tier);

	return database_next(database, row) ? sqlite3_column_int64(row, 0) : 0;
}

static int64_t count_changes(const Database *database) {
	return database->failure < 0 ? 0 : sqlite3_changes(database->sqlite);
}

/* Returns how many rows it held. */
static int64_t delete_bucket(Database *database, Tier tier, int64_t start) {
	database_run(database, "DELETE FROM buckets WHERE tier = ? AND start = ?", "ii", (int64_t)tier,
		     start);
	database_run(database, "DELETE FROM samples WHERE tier = ? AND start = ?", "ii", (int64_t)tier,
		     start);
	return count_changes(database);
}

static bool roll_up_minute(Database *database, Compaction *progress) {
	int64_t minute = find_bucket(database, TIER_FRESH, -1);

	if (minute < 0)
		return false;
	for (int64_t tier = 0; tier < N_TIERS; tier++) {
		int64_t start = round_down(minute, tier_widths[tier]);
		database_run(database,
			     "INSERT INTO samples SELECT ?, ?, kind, series, " TALLY_COLUMNS
			     " FROM samples WHERE tier = ? AND start = ?" OR_ADD_TO_SAMPLE,
			     "iiii", tier, start, (int64_t)TIER_FRESH, minute);
		database_run(database, "INSERT OR IGNORE INTO buckets VALUES (?, ?)", "ii", tier, start);
		/* The clock was ahead, and has been set right. */
		database_run(database, "UPDATE horizons SET start = ?2 WHERE tier = ?1 AND start > ?2", "ii",
			     tier, start);
	}
	progress->rolled += delete_bucket(database, TIER_FRESH, minute);
	return true;
}

/* Age alone is not enough: a clock that leaps ahead makes everything old, but fills no bucket. */
static bool has_expired(Database *database, const Retention *retention, Tier tier, int64_t start) {
	usec_t width = tier_widths[tier] * MINUTE;
	usec_t end = start * MINUTE + width;

	if (end <= round_down(retention->before, DAY))
		return true;
	return end <= retention->now - retention->tiers[tier] &&
	       find_bucket(database, tier, retention->tiers[tier] / width) >= start;
}

static bool prune_bucket(Database *database, const Retention *retention, Compaction *progress) {
	for (Tier tier = 0; tier < N_TIERS; tier++) {
		int64_t start = find_bucket(database, tier, -1);
		if (start < 0 || !has_expired(database, retention, tier, start))
			continue;
		progress->pruned += delete_bucket(database, tier, start);
		database_run(database, "REPLACE INTO horizons VALUES (?, ?)", "ii", (int64_t)tier,
			     start + tier_widths[tier]);
		return true;
	}
	return false;
}

/* Spans and names last as long as the days do. */
static bool prune_rest(Database *database, const Retention *retention, Compaction *progress) {
	usec_t horizon = database_horizon(database, TIER_1D) * MINUTE;

	database_run(database,
		     "DELETE FROM spans WHERE (service, kind, start_wall) IN"
		     " (SELECT service, kind, start_wall FROM spans WHERE end_wall < ? LIMIT ?)",
		     "ii", MAX(horizon, round_down(retention->before, DAY)), (int64_t)SPANS_PER_DELETE);
	int64_t deleted = count_changes(database);
	progress->pruned += deleted;
	if (deleted == SPANS_PER_DELETE)
		return true;
	/* A finer tier may be kept for longer than the days are. */
	database_run(database, "DELETE FROM series WHERE last_day + ? <= (SELECT min(start) FROM buckets)",
		     "i", tier_widths[TIER_1D]);
	return false;
}

bool database_tidy_history(Database *database, const Retention *retention, Compaction *progress) {
	unsigned at_first = sqlite3_total_changes(database->sqlite);

	while ((unsigned)sqlite3_total_changes(database->sqlite) - at_first < CHANGES_PER_STEP)
		if (!roll_up_minute(database, progress) && !prune_bucket(database, retention, progress) &&
		    !prune_rest(database, retention, progress))
			return false;
	return true;
}

int64_t database_count_archives(Database *database) {
	return database_number(database, "SELECT count(*) FROM samples");
}
