/*
 * Two years of 100 services with four checks each at 30 s, through the ledger, the roll-up and the pruning.
 *
 * Time is compressed. What only a coarse tier will keep of a year arrives as one sample for each bucket of
 * that tier, with the counts of all the cycles in it. So at the end of a year every tier is as full, and its
 * numbers as large, as they would be; and the last hours go cycle by cycle.
 */

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "store/database.h"
#include "store/ledger.h"

#define N_SERVICES 100
#define N_YEARS 2
#define N_TRIES 21
#define INTERVAL (30 * SECOND)
#define YEAR (370 * DAY)
#define CACHE_SIZE ((int64_t)2 * 1024 * 1024)

#define SIZE_LIMIT_MB 200
#define GROWTH_LIMIT 1.02
#define ONE_SERVICE_LIMIT (20 * MSEC)
#define ALL_SERVICES_LIMIT (200 * MSEC)

static const char *const checks[] = { "http", "port", "process", "command" };

typedef struct Bench {
	Database database;
	Ledger *ledger;
	Retention retention; /* its `now` is the simulated clock */
	char names[N_SERVICES][16];
	usec_t longest_step;
	bool missed;
} Bench;

static void commit(Bench *bench) {
	database_run(&bench->database, "COMMIT", "");
	if (bench->database.failure == 0)
		return;
	fprintf(stderr, "%s\n", bench->database.error.message);
	exit(EXIT_FAILURE);
}

static void flush(Bench *bench) {
	AUTO(arena_free) Arena *arena = arena_new();

	ledger_advance(bench->ledger, bench->retention.now);
	const Unwritten batch = ledger_seal(bench->ledger, arena);
	database_run(&bench->database, "BEGIN", "");
	database_write_history(&bench->database, &batch);
	commit(bench);
	ledger_forget(bench->ledger, batch.batch);
}

static void tidy(Bench *bench) {
	for (bool more = true; more;) {
		clock_t began = clock();
		database_run(&bench->database, "BEGIN", "");
		more = database_tidy_history(&bench->database, &bench->retention, &(Compaction){});
		commit(bench);
		bench->longest_step = MAX(bench->longest_step, (clock() - began) * SECOND / CLOCKS_PER_SEC);
	}
}

/* One cycle as the daemon records it, and the rest of `length` at a stroke. */
static void record(Bench *bench, const SeriesName *name, Standing standing, usec_t length) {
	int64_t n = length / INTERVAL - 1;
	double value = 1 + drand48() * 1e6;
	Tally rest = { .n = n, .sum = value * (double)n, .min = value / 3, .max = value * 3 };
	usec_t now = bench->retention.now;

	ledger_measure(bench->ledger, name, value, now);
	if (standing != STANDING_UNKNOWN) {
		ledger_observe(bench->ledger, name,
			       &(Sighting){ standing, INTERVAL, "http", "no answer within 10s" }, now);
		rest.up = rest.total = n;
		rest.observed = n * INTERVAL;
	}
	ledger_add(bench->ledger, name, &rest, now);
}

static void pass(Bench *bench, usec_t length) {
	for (size_t i = 0; i < N_SERVICES; i++) {
		const char *service = bench->names[i];
		Standing standing = drand48() < 0.05 ? STANDING_DOWN : STANDING_UP;

		record(bench, &(SeriesName){ SERIES_SERVICE, service }, standing, length);
		for (size_t j = 0; j < COUNT(checks); j++)
			record(bench, &(SeriesName){ SERIES_CHECK, service, checks[j] }, standing, length);
		for (SeriesKind kind = SERIES_CPU; kind <= SERIES_FDS; kind++)
			record(bench, &(SeriesName){ kind, service }, STANDING_UNKNOWN, length);
	}
	bench->retention.now += length;
	if (bench->retention.now % MINUTE == 0)
		flush(bench);
	if (bench->retention.now % (5 * MINUTE) == 0)
		tidy(bench);
}

static void live_a_year(Bench *bench) {
	usec_t end = bench->retention.now + YEAR;

	for (int tier = TIER_1D; tier > TIER_1M; tier--) {
		usec_t width = tier_widths[tier] * MINUTE;
		while (bench->retention.now + width < end - bench->retention.tiers[tier - 1])
			pass(bench, width);
	}
	while (bench->retention.now < end)
		pass(bench, INTERVAL);
}

static double megabytes(Bench *bench) {
	return (double)database_number(&bench->database, "PRAGMA page_count") *
	       (double)database_number(&bench->database, "PRAGMA page_size") / 1e6;
}

static int compare_times(const void *a, const void *b) {
	return (*(const usec_t *)a > *(const usec_t *)b) - (*(const usec_t *)a < *(const usec_t *)b);
}

/* SQLite's own cache is emptied before each try; the kernel's is not. */
static void time_query(Bench *bench, const char *what, HistoryQuery question, usec_t limit) {
	usec_t times[N_TRIES];

	question.now = question.to = bench->retention.now;
	for (size_t i = 0; i < N_TRIES; i++) {
		AUTO(arena_free) Arena *arena = arena_new();
		HistoryQuery query = question;

		sqlite3_db_release_memory(bench->database.sqlite);
		usec_t began = clock_now();
		query.unwritten = ledger_copy(bench->ledger, arena, &query.series);
		database_query_history(&bench->database, arena, &query);
		times[i] = clock_now() - began;
		bench->missed |= bench->database.failure < 0;
	}
	qsort(times, N_TRIES, sizeof *times, compare_times);
	usec_t median = times[N_TRIES / 2];
	printf("%-34s median %6.1f ms, slowest %6.1f ms (limit %" PRIi64 ")\n", what, (double)median / MSEC,
	       (double)times[N_TRIES - 1] / MSEC, limit / MSEC);
	bench->missed |= median >= limit;
}

static void time_queries(Bench *bench) {
	ServiceSla slas[N_SERVICES];
	const SeriesName one = { SERIES_SERVICE, bench->names[0] };
	usec_t now = bench->retention.now;

	for (size_t i = 0; i < N_SERVICES; i++)
		slas[i] = (ServiceSla){ bench->names[i] };
	time_query(bench, "five windows of one service",
		   (HistoryQuery){ QUERY_WINDOWS, one, .sla = { slas, 1 } }, ONE_SERVICE_LIMIT);
	for (size_t i = 0; i < N_SLA_WINDOWS; i++) {
		AUTO_FREE char *what = xformat("its series of the last %s", sla_windows[i].name);
		time_query(bench, what,
			   (HistoryQuery){ QUERY_POINTS, one, .from = now - sla_windows[i].length },
			   ONE_SERVICE_LIMIT);
	}
	time_query(bench, "its report of a year",
		   (HistoryQuery){ QUERY_REPORT, one, .from = now - 365 * DAY }, ONE_SERVICE_LIMIT);
	time_query(bench, "five windows of all services",
		   (HistoryQuery){ QUERY_WINDOWS, .sla = { slas, N_SERVICES } }, ALL_SERVICES_LIMIT);

	for (size_t i = 0; i < N_SERVICES; i++)
		for (size_t j = 0; j < N_SLA_WINDOWS; j++)
			if (slas[i].windows[j].total != sla_windows[j].length / INTERVAL) {
				printf("The %s of %s has lost cycles.\n", sla_windows[j].name,
				       slas[i].service);
				bench->missed = true;
			}
}

int main(int argc, char *argv[]) {
	static Bench bench = {
		.retention = { { 3 * HOUR, 30 * HOUR, 216 * HOUR, 2400 * HOUR, 8784 * HOUR },
			       .now = 20000 * DAY },
	};
	double size = 0;
	Error error = { .message = "usage: bench-history DIRECTORY" };

	if (argc != 2 || database_open(&bench.database, argv[1], CACHE_SIZE, &error) < 0) {
		fprintf(stderr, "%s\n", error.message);
		return EXIT_FAILURE;
	}
	/* Waiting for the disk would change neither the file nor the answers. */
	database_run(&bench.database, "PRAGMA synchronous = OFF", "");
	bench.ledger = ledger_new(1, bench.retention.now);
	for (size_t i = 0; i < N_SERVICES; i++)
		snprintf(bench.names[i], sizeof bench.names[i], "service%zu", i);

	for (int year = 1; year <= N_YEARS; year++) {
		double before = size;
		live_a_year(&bench);
		size = megabytes(&bench);
		printf("after year %d: %.1f MB, %" PRIi64 " rows, %" PRIi64 " incidents\n", year, size,
		       database_count_archives(&bench.database),
		       database_number(&bench.database, "SELECT count(*) FROM spans WHERE service != ''"));
		fflush(stdout);
		bench.missed |= size >= SIZE_LIMIT_MB || (year > 1 && size > before * GROWTH_LIMIT);
	}
	printf("longest step of a roll-up: %.1f ms of CPU\n", (double)bench.longest_step / MSEC);
	time_queries(&bench);

	ledger_free(bench.ledger);
	database_close(&bench.database);
	puts(bench.missed ? "A target was missed." : "All targets were met.");
	return bench.missed ? EXIT_FAILURE : EXIT_SUCCESS;
}
