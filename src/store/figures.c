/* Adds samples up: those in the tiers, the fresh ones, and those that are not written yet. */

#include <inttypes.h>

#include "base/hashmap.h"
#include "store/samples.h"

/* One series that was asked about. */
typedef struct Subject {
	int64_t id; /* 0 if the file does not know it */
	size_t position;
	Tally tally;
} Subject;

typedef struct Addend {
	Subject *subject;
	int64_t minute;
	Tally tally;
} Addend;

/* All times in it are minutes. */
typedef struct Reading {
	Database *database;
	HistoryQuery *query;
	int64_t horizons[N_TIERS];
	struct {
		Subject *items;
		size_t count;
	} subjects; /* by id */
	struct {
		Addend *items;
		size_t count;
	} unwritten;
	Point *points; /* NULL, or one for each step from the query's start */
} Reading;

static int compare_ids(const void *a, const void *b) {
	const Subject *left = a;
	const Subject *right = b;

	return (left->id > right->id) - (left->id < right->id);
}

static const char *service_at(const HistoryQuery *query, size_t position) {
	return query->kind == QUERY_WINDOWS ? query->sla.items[position].service : query->series.service;
}

static void find_subjects(Reading *reading, Arena *arena) {
	const HistoryQuery *query = reading->query;
	size_t count = query->kind == QUERY_WINDOWS ? query->sla.count : 1;

	for (size_t i = 0; i < count; i++) {
		const SeriesName name = { query->series.kind, service_at(query, i), query->series.check };
		*ARENA_PUSH(arena, reading->subjects) =
			(Subject){ database_find_series(reading->database, &name), i };
	}
	qsort(reading->subjects.items, count, sizeof(Subject), compare_ids);
}

/* Takes them as database_write_history() will. */
static void take_unwritten(Reading *reading, Arena *arena) {
	const HistoryQuery *query = reading->query;
	int64_t written = database_last_batch(reading->database, query->unwritten.writer);
	AUTO(hashmap_clear) Hashmap subjects = {};
	AUTO(hashmap_clear) Hashmap down_minutes = {};

	FOR_EACH (subject, reading->subjects)
		hashmap_set(&subjects, service_at(query, subject->position), subject);
	FOR_EACH (sample, query->unwritten.samples) {
		Subject *subject = hashmap_get(&subjects, sample->series->service);
		if (!subject || sample->batch <= written)
			continue;
		Addend *addend = ARENA_PUSH(arena, reading->unwritten);
		*addend = (Addend){ subject, sample->minute, sample->tally };
		if (sample->tally.down_buckets == 0)
			continue;

		const char *key = arena_format(arena, "%zu/%" PRIi64, subject->position, sample->minute);
		if (hashmap_get(&down_minutes, key) ||
		    database_minute_is_down(reading->database, query->series.kind, subject->id,
					    sample->minute))
			addend->tally.down_buckets = 0;
		hashmap_set(&down_minutes, key, subject);
	}
}

/* From its horizon on, a tier and all coarser ones can make up any span that its own buckets could. */
static void find_horizons(Reading *reading) {
	int64_t all_gone = database_horizon(reading->database, TIER_1D);

	for (int tier = TIER_6H; tier >= 0; tier--) {
		int64_t own = database_horizon(reading->database, tier);
		own = own > all_gone ? round_up(own, tier_widths[tier + 1]) : 0;
		reading->horizons[tier] = MAX(own, reading->horizons[tier + 1]);
	}
}

static Tier finest_tier_at(const Reading *reading, int64_t minute) {
	Tier tier = TIER_1M;

	while (tier < TIER_1D && minute < reading->horizons[tier])
		tier++;
	return tier;
}

static void count(Reading *reading, const Addend *addend) {
	const HistoryQuery *query = reading->query;

	tally_add(&addend->subject->tally, &addend->tally);
	if (reading->points)
		tally_add(&reading->points[(addend->minute * MINUTE - query->from) / query->step].tally,
			  &addend->tally);
}

static Tally tally_of_row(sqlite3_stmt *row) {
	return (Tally){
		.up = sqlite3_column_int64(row, 0),
		.total = sqlite3_column_int64(row, 1),
		.down_buckets = sqlite3_column_int64(row, 2),
		.observed = sqlite3_column_int64(row, 3),
		.n = sqlite3_column_int64(row, 4),
		.sum = sqlite3_column_double(row, 5),
		.min = sqlite3_column_double(row, 6),
		.max = sqlite3_column_double(row, 7),
	};
}

static void count_tier(Reading *reading, Tier tier, int64_t from, int64_t to) {
	Subject *subjects = reading->subjects.items;
	size_t n_subjects = reading->subjects.count;

	if (from >= to)
		return;
	/* CROSS JOIN fixes the order of the loops: one seek for each bucket. */
	AUTO(sqlite3_finalize)
	sqlite3_stmt *row = database_query(
		reading->database,
		"SELECT " TALLY_COLUMNS ", series, b.start FROM buckets b CROSS JOIN samples s"
		" ON s.tier = b.tier AND s.start = +b.start AND kind = ? AND series BETWEEN ? AND ?"
		" WHERE b.tier = ? AND b.start >= ? AND b.start < ?",
		"iiiiii", (int64_t)reading->query->series.kind, subjects[0].id, subjects[n_subjects - 1].id,
		(int64_t)tier, from, to);
	while (database_next(reading->database, row)) {
		const Subject key = { .id = sqlite3_column_int64(row, 8) };
		Subject *subject = bsearch(&key, subjects, n_subjects, sizeof key, compare_ids);
		if (subject)
			count(reading, &(Addend){ subject, sqlite3_column_int64(row, 9), tally_of_row(row) });
	}
}

static void count_recent(Reading *reading, int64_t from, int64_t to) {
	count_tier(reading, TIER_FRESH, from, to);
	FOR_EACH (addend, reading->unwritten)
		if (addend->minute >= from && addend->minute < to)
			count(reading, addend);
}

/* Widens the span as far as pruning demands. Its ends come from fine buckets, and its middle from coarse. */
static void count_span(Reading *reading, usec_t *from, usec_t *to) {
	int64_t left = MAX(*from, 0) / MINUTE;
	int64_t right = round_up(*to, MINUTE) / MINUTE;

	left = round_down(left, tier_widths[finest_tier_at(reading, left)]);
	right = round_up(right, tier_widths[finest_tier_at(reading, right - 1)]);
	*from = left * MINUTE;
	*to = MIN(right * MINUTE, reading->query->now);

	count_recent(reading, left, right);
	for (Tier tier = TIER_1M; tier < TIER_1D; tier++) {
		int64_t inner_left = MIN(round_up(left, tier_widths[tier + 1]), right);
		int64_t inner_right = MAX(round_down(right, tier_widths[tier + 1]), inner_left);
		count_tier(reading, tier, left, inner_left);
		count_tier(reading, tier, inner_right, right);
		left = inner_left;
		right = inner_right;
	}
	count_tier(reading, TIER_1D, left, right);
}

static Sla sla_of(const Tally *tally, usec_t length) {
	/* An hour that the clock went through twice is observed twice. */
	double coverage = length > 0 ? MIN((double)tally->observed / (double)length, 1) : 0;

	return (Sla){ tally->up, tally->total, tally->down_buckets, coverage };
}

static void answer_windows(Reading *reading) {
	HistoryQuery *query = reading->query;

	for (size_t i = 0; i < N_SLA_WINDOWS; i++) {
		usec_t from = query->now - sla_windows[i].length;
		usec_t to = query->now + 1;
		count_span(reading, &from, &to);
		FOR_EACH (subject, reading->subjects) {
			const Tally tally = MOVE(subject->tally);
			query->sla.items[subject->position].windows[i] = sla_of(&tally, to - from);
		}
	}
}

static void sum_up(const Reading *reading) {
	HistoryQuery *query = reading->query;
	const Tally *tally = &reading->subjects.items->tally;

	query->whole = (Point){ query->from, *tally, sla_of(tally, query->to - query->from) };
}

static void answer_points(Reading *reading, Arena *arena) {
	HistoryQuery *query = reading->query;
	Tier tier = finest_tier_at(reading, MAX(query->from, 0) / MINUTE);

	while (tier < TIER_1D && query->now - query->from > sla_windows[tier].length)
		tier++;
	query->step = tier_widths[tier] * MINUTE;
	query->from = round_down(MAX(query->from, 0), query->step);
	query->to = query->now;

	usec_t end = round_up(query->now + 1, query->step);
	size_t n_steps = (end - query->from) / query->step;
	reading->points = arena_alloc(arena, n_steps, sizeof(Point));
	count_tier(reading, tier, query->from / MINUTE, end / MINUTE);
	count_recent(reading, query->from / MINUTE, end / MINUTE);
	sum_up(reading);

	for (size_t i = 0; i < n_steps; i++) {
		const Tally *tally = &reading->points[i].tally;
		usec_t start = query->from + (usec_t)i * query->step;
		if (tally->total > 0 || tally->observed > 0 || tally->n > 0)
			*ARENA_PUSH(arena, query->points) =
				(Point){ start, *tally, sla_of(tally, MIN(query->step, query->now - start)) };
	}
}

void database_query_history(Database *database, Arena *arena, HistoryQuery *query) {
	Reading reading = { .database = database, .query = query };

	if (query->kind == QUERY_WINDOWS && query->sla.count == 0)
		return;
	/* Or each of the many statements would lock the file anew. */
	database_run(database, "SAVEPOINT reading", "");
	find_subjects(&reading, arena);
	take_unwritten(&reading, arena);
	find_horizons(&reading);

	switch (query->kind) {
	case QUERY_WINDOWS:
		answer_windows(&reading);
		break;
	case QUERY_POINTS:
		answer_points(&reading, arena);
		break;
	case QUERY_REPORT:
		query->to = MIN(query->to, query->now + 1);
		count_span(&reading, &query->from, &query->to);
		sum_up(&reading);
		database_query_spans(database, arena, query);
		break;
	}
	sqlite3_exec(database->sqlite, "RELEASE reading", NULL, NULL, NULL);
}
