#pragma once

/*
 * What was observed of the services, on the wall clock. Samples gather in a ledger (ledger.h), are written
 * to the fresh tier, and move from there into every other tier at once. All of that only adds, so a
 * sample that comes late, or twice in one minute of a clock that stepped back, is as good as any other.
 */

#include "base/arena.h"
#include "base/sla.h"

struct Database;

/* The numbers of these three enumerations are stored. */
typedef enum Tier {
	TIER_1M,
	TIER_5M,
	TIER_1H,
	TIER_6H,
	TIER_1D,
	TIER_FRESH, /* minutes that have not been rolled up */
} Tier;

#define N_TIERS TIER_FRESH

typedef enum SeriesKind {
	SERIES_SERVICE, /* availability, and the latency of the slowest check */
	SERIES_CHECK,   /* availability and latency */
	SERIES_VALUE,
	SERIES_CPU,
	SERIES_MEMORY,
	SERIES_IO_READ,
	SERIES_IO_WRITE,
	SERIES_FDS,
} SeriesKind;

typedef enum SpanKind {
	SPAN_INCIDENT,
	SPAN_MAINTENANCE,
	SPAN_PAUSED,
	SPAN_RUNNING, /* of the daemon, whose `service` is empty */
} SpanKind;

#define N_SPAN_KINDS (SPAN_RUNNING + 1)

/* Of a bucket, in minutes. */
extern const int64_t tier_widths[N_TIERS];

typedef struct SeriesName {
	SeriesKind kind;
	const char *service;
	const char *check; /* may be NULL */
} SeriesName;

typedef struct Tally {
	int64_t up;
	int64_t total;
	int64_t down_buckets; /* minutes with a failure */
	usec_t observed;
	int64_t n; /* of measurements; without any, the rest mean nothing */
	double sum;
	double min;
	double max;
} Tally;

void tally_add(Tally *tally, const Tally *more);

typedef struct Sample {
	const SeriesName *series;
	int64_t batch;
	int64_t minute; /* since the epoch */
	Tally tally;
} Sample;

typedef struct Samples {
	Sample *items;
	size_t count;
} Samples;

/* A later copy, with the same start, replaces it. */
typedef struct Span {
	SpanKind kind;
	const char *service;
	usec_t start;
	usec_t end;
	bool ongoing;   /* not stored */
	char check[64]; /* what an incident began with; either may be empty */
	char message[160];
} Span;

typedef struct Spans {
	Span *items;
	size_t count;
} Spans;

/*
 * What a ledger does not know to be in the file. The file remembers the last batch that it took, so no
 * sample counts twice, however writes, retries and queries overtake each other.
 */
typedef struct Unwritten {
	int64_t writer;
	int64_t batch; /* the latest */
	Samples samples;
	Spans spans;
} Unwritten;

/* samples.c */
void database_write_history(struct Database *database, const Unwritten *unwritten);
/* 0 if the file has nothing from that writer. */
int64_t database_last_batch(struct Database *database, int64_t writer);
/* 0 if there is none. */
int64_t database_find_series(struct Database *database, const SeriesName *name);
bool database_minute_is_down(struct Database *database, SeriesKind kind, int64_t series, int64_t minute);

typedef struct Retention {
	usec_t tiers[N_TIERS];
	usec_t now;
	usec_t before; /* the days that ended by then go regardless; or 0 */
} Retention;

/* In rows. */
typedef struct Compaction {
	int64_t rolled;
	int64_t pruned;
	int64_t archives; /* left in the tiers */
} Compaction;

/* rollup.c. Does a few milliseconds of rolling up and pruning, and returns whether there is more. */
bool database_tidy_history(struct Database *database, const Retention *retention, Compaction *progress);
int64_t database_count_archives(struct Database *database);

_Static_assert(N_SLA_WINDOWS == N_TIERS, "each window is drawn from the tier of the same number");

typedef struct Sla {
	int64_t up;
	int64_t total;
	int64_t down_buckets;
	double coverage;
} Sla;

typedef struct ServiceSla {
	const char *service;
	Sla windows[N_SLA_WINDOWS];
} ServiceSla;

typedef struct Point {
	usec_t start;
	Tally tally;
	Sla sla;
} Point;

typedef struct Unobserved {
	usec_t maintenance;
	usec_t paused;
	usec_t down; /* the daemon or the host */
	usec_t other;
} Unobserved;

typedef enum QueryKind {
	QUERY_WINDOWS, /* for each service that `sla` names */
	QUERY_POINTS,  /* from `from` until now */
	QUERY_REPORT,  /* from `from` to `to` */
} QueryKind;

/* A question, and then its answer. */
typedef struct HistoryQuery {
	QueryKind kind;
	SeriesName series; /* without a service if `sla` names several */
	usec_t now;
	usec_t from; /* the answer widens both to the buckets that are left of that time */
	usec_t to;
	Unwritten unwritten;

	struct {
		ServiceSla *items;
		size_t count;
	} sla;
	Point whole;
	usec_t step;
	struct {
		Point *items;
		size_t count;
	} points; /* oldest first, and none that is empty */
	Spans incidents;
	Unobserved unobserved;
} HistoryQuery;

/* figures.c */
void database_query_history(struct Database *database, Arena *arena, HistoryQuery *query);
/* spans.c: the incidents and the unobserved time of a report whose figures are known. */
void database_query_spans(struct Database *database, Arena *arena, HistoryQuery *query);
void database_write_spans(struct Database *database, const Spans *spans);

/* For numbers that are not negative. */
static inline int64_t round_down(int64_t number, int64_t step) {
	return number - number % step;
}

static inline int64_t round_up(int64_t number, int64_t step) {
	return round_down(number + step - 1, step);
}
