/* Incidents, and the times in which nothing was observed. They are never rolled up, so they stay exact. */

#include "base/text.h"
#include "store/database.h"
#include "store/history.h"

void database_write_spans(Database *database, const Spans *spans) {
	FOR_EACH (span, *spans)
		database_run(
			database,
			"INSERT INTO spans VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (service, kind, start_wall)"
			" DO UPDATE SET end_wall = max(end_wall, excluded.end_wall)",
			"siiiss", span->service, (int64_t)span->kind, span->start, span->end, span->check,
			span->message);
}

static int compare_starts(const void *a, const void *b) {
	const Span *left = a;
	const Span *right = b;

	return (left->start > right->start) - (left->start < right->start);
}

/* They overlap where one is both stored and unwritten, or the clock has stepped back. */
static void merge_overlaps(Spans *spans) {
	size_t count = 0;

	if (spans->count > 0)
		qsort(spans->items, spans->count, sizeof(Span), compare_starts);
	FOR_EACH (span, *spans) {
		Span *last = count > 0 ? &spans->items[count - 1] : NULL;
		if (last && span->start <= last->end) {
			last->end = MAX(last->end, span->end);
			last->ongoing |= span->ongoing;
		} else {
			spans->items[count++] = *span;
		}
	}
	spans->count = count;
}

/* Those that reach into the query's span, whole and oldest first. */
static Spans list_spans(Database *database, Arena *arena, const HistoryQuery *query, SpanKind kind) {
	const char *service = kind == SPAN_RUNNING ? "" : query->series.service;
	Spans spans = {};
	AUTO(sqlite3_finalize)
	sqlite3_stmt *row =
		database_query(database,
			       "SELECT start_wall, end_wall, check_name, message FROM spans"
			       " WHERE service = ? AND kind = ? AND start_wall < ? AND end_wall >= ?",
			       "siii", service, (int64_t)kind, query->to, query->from);

	while (database_next(database, row)) {
		Span *span = ARENA_PUSH(arena, spans);
		*span = (Span){ kind, service, sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1) };
		text_copy(span->check, sizeof span->check, column_text(row, 2) ?: "");
		text_copy(span->message, sizeof span->message, column_text(row, 3) ?: "");
	}
	FOR_EACH (span, query->unwritten.spans)
		if (span->kind == kind && streq(span->service, service) && span->start < query->to &&
		    span->end >= query->from)
			*ARENA_PUSH(arena, spans) = *span;
	merge_overlaps(&spans);
	return spans;
}

static usec_t measure_spans(Database *database, Arena *arena, const HistoryQuery *query, SpanKind kind) {
	const Spans spans = list_spans(database, arena, query, kind);
	usec_t length = 0;

	FOR_EACH (span, spans)
		length += MIN(span->end, query->to) - MAX(span->start, query->from);
	return length;
}

/* Before that, nothing says that the daemon was down, rather than not installed. */
static usec_t find_first_run(Database *database, const HistoryQuery *query) {
	usec_t first = query->to;
	AUTO(sqlite3_finalize)
	sqlite3_stmt *row = database_query(
		database,
		"SELECT start_wall FROM spans WHERE service = '' AND kind = ? ORDER BY start_wall LIMIT 1",
		"i", (int64_t)SPAN_RUNNING);

	if (database_next(database, row))
		first = MIN(first, sqlite3_column_int64(row, 0));
	FOR_EACH (span, query->unwritten.spans)
		if (span->kind == SPAN_RUNNING)
			first = MIN(first, span->start);
	return first;
}

void database_query_spans(Database *database, Arena *arena, HistoryQuery *query) {
	Unobserved *unobserved = &query->unobserved;
	usec_t first_run = find_first_run(database, query);
	usec_t running = measure_spans(database, arena, query, SPAN_RUNNING);

	query->incidents = list_spans(database, arena, query, SPAN_INCIDENT);
	unobserved->maintenance = measure_spans(database, arena, query, SPAN_MAINTENANCE);
	unobserved->paused = measure_spans(database, arena, query, SPAN_PAUSED);
	unobserved->down = MAX(query->to - MAX(query->from, first_run) - running, 0);

	usec_t explained =
		query->whole.tally.observed + unobserved->maintenance + unobserved->paused + unobserved->down;
	unobserved->other = MAX(query->to - query->from - explained, 0);
}
