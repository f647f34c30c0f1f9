#include "store/ledger.h"

#include "store/database.h"
#include "support.h"

/* A midnight in 2025. */
#define BEGINNING (20100 * DAY)
#define INTERVAL (30 * SECOND)

static const SeriesName web = { SERIES_SERVICE, "web" };
static Database database;
static Ledger *ledger;
static usec_t now;
static Retention retention = { { 3 * HOUR, 30 * HOUR, 216 * HOUR, 2400 * HOUR, 8784 * HOUR } };

static void start_daemon(void) {
	static int64_t writer;

	ledger_free(ledger);
	ledger = ledger_new(++writer, now);
}

static void open_database(const char *directory) {
	Error error = {};

	database_close(&database);
	cr_assert_eq(database_open(&database, test_path(directory), 1 << 20, &error), 0, "%s", error.message);
	database_run(&database, "PRAGMA synchronous = OFF", "");
	database_run(&database, "BEGIN", "");
	now = BEGINNING;
	start_daemon();
}

static void set_up(void) {
	open_database("state");
}

static void tear_down(void) {
	ledger_free(ledger);
	database_close(&database);
}

TestSuite(history, .init = set_up, .fini = tear_down);

static Unwritten seal(void) {
	ledger_advance(ledger, now);
	return ledger_seal(ledger, test_arena());
}

static void flush(void) {
	const Unwritten batch = seal();

	database_write_history(&database, &batch);
	ledger_forget(ledger, batch.batch);
}

static Compaction compact(void) {
	Compaction progress = {};

	retention.now = now;
	while (database_tidy_history(&database, &retention, &progress))
		continue;
	cr_assert_eq(database.failure, 0, "%s", database.error.message);
	return progress;
}

static HistoryQuery question(QueryKind kind, usec_t from, usec_t to) {
	HistoryQuery query = { kind, web, now, from, to };

	ledger_advance(ledger, now);
	query.unwritten = ledger_copy(ledger, test_arena(), &web);
	ARENA_PUSH(test_arena(), query.sla)->service = web.service;
	return query;
}

static HistoryQuery answer(HistoryQuery query) {
	database_query_history(&database, test_arena(), &query);
	cr_assert_eq(database.failure, 0, "%s", database.error.message);
	return query;
}

static HistoryQuery report(usec_t from, usec_t to) {
	return answer(question(QUERY_REPORT, from, to));
}

static void run_cycles(Standing standing, usec_t interval, usec_t length) {
	for (usec_t end = now + length; now < end; now += interval)
		ledger_observe(ledger, &web, &(Sighting){ standing, interval, "http", "no answer" }, now);
}

/* Enough to fill every bucket, and cheap. */
static void run_sparsely(usec_t spacing, usec_t length) {
	for (usec_t end = now + length; now < end; now += spacing)
		ledger_observe(ledger, &web, &(Sighting){ STANDING_UP, SECOND }, now);
}

Test(history, a_gap_is_not_downtime_before_or_after_the_roll_up) {
	run_cycles(STANDING_UP, INTERVAL, 50 * MINUTE);
	run_cycles(STANDING_DOWN, INTERVAL, 10 * MINUTE);
	now += HOUR;

	for (int stage = 0; stage < 3; stage++) {
		const Sla sla = report(BEGINNING, now).whole.sla;
		cr_expect(sla.up == 100 && sla.total == 120 && sla.down_buckets == 10, "stage %d", stage);
		cr_expect_float_eq(sla.coverage, 0.5, 1e-9, "stage %d", stage);
		if (stage == 0)
			flush();
		else
			compact();
	}
}

Test(history, coverage_is_time_whatever_the_interval) {
	static const usec_t intervals[] = { 300 * MSEC, HOUR };

	for (size_t i = 0; i < COUNT(intervals); i++) {
		now += DAY;
		run_cycles(STANDING_UP, intervals[i], 2 * HOUR);
		cr_expect_float_eq(answer(question(QUERY_WINDOWS, 0, 0)).sla.items->windows[0].coverage, 1,
				   1e-9);
		now += 15 * MINUTE;
		cr_expect_float_eq(answer(question(QUERY_WINDOWS, 0, 0)).sla.items->windows[0].coverage, 0.75,
				   1e-9);
	}
}

Test(history, an_old_report_keeps_the_minute_of_an_incident_and_the_cause_of_each_gap) {
	run_cycles(STANDING_UP, INTERVAL, 187 * MINUTE);
	run_cycles(STANDING_DOWN, INTERVAL, MINUTE);
	run_cycles(STANDING_UP, INTERVAL, 2 * MINUTE);
	run_cycles(STANDING_MAINTENANCE, INTERVAL, 20 * MINUTE);
	run_cycles(STANDING_UNKNOWN, INTERVAL, 5 * MINUTE);
	ledger_interrupt(ledger, web.service, true, now);
	now += 25 * MINUTE;
	flush();
	now = BEGINNING + DAY;
	start_daemon();
	run_sparsely(6 * HOUR, 110 * DAY);
	flush();
	cr_expect_gt(compact().pruned, 0);

	const HistoryQuery old = report(BEGINNING + 3 * HOUR, BEGINNING + 4 * HOUR);
	cr_expect(old.from == BEGINNING && old.to == BEGINNING + DAY);
	cr_expect(old.whole.sla.total - old.whole.sla.up == 2 && old.whole.sla.down_buckets == 1);
	cr_assert_eq(old.incidents.count, 1);
	cr_expect_eq(old.incidents.items->start, BEGINNING + 187 * MINUTE);
	cr_expect_eq(old.incidents.items->end, BEGINNING + 188 * MINUTE);
	cr_expect_str_eq(old.incidents.items->check, "http");
	cr_expect_eq(old.unobserved.maintenance, 20 * MINUTE);
	cr_expect_eq(old.unobserved.other, 5 * MINUTE);
	cr_expect_eq(old.unobserved.paused, 25 * MINUTE);
	cr_expect_eq(old.unobserved.down, 20 * HOUR);
}

Test(history, flapping_is_one_incident) {
	for (int i = 0; i < 100; i++) {
		run_cycles(STANDING_DOWN, SECOND, SECOND);
		run_cycles(STANDING_UP, SECOND, i == 49 ? MINUTE : SECOND);
		if (i % 7 == 0)
			flush();
	}
	run_cycles(STANDING_DOWN, SECOND, SECOND);

	const Spans incidents = report(BEGINNING, now).incidents;
	cr_assert_eq(incidents.count, 2);
	cr_expect(!incidents.items[0].ongoing && incidents.items[1].ongoing);
}

Test(history, a_clock_that_leaps_a_year_ahead_and_returns_destroys_nothing) {
	run_sparsely(HOUR, 20 * DAY);
	run_cycles(STANDING_DOWN, INTERVAL, 10 * MINUTE);
	flush();
	compact();
	const HistoryQuery before = answer(question(QUERY_WINDOWS, 0, 0));

	ledger_step_clock(ledger, now, now + 400 * DAY);
	now += 400 * DAY;
	run_cycles(STANDING_DOWN, INTERVAL, 10 * MINUTE);
	flush();
	compact();
	ledger_step_clock(ledger, now, now - 400 * DAY - 10 * MINUTE);
	now -= 400 * DAY + 10 * MINUTE;
	flush();
	compact();

	const HistoryQuery after = answer(question(QUERY_WINDOWS, 0, 0));
	cr_expect_arr_eq(after.sla.items->windows, before.sla.items->windows,
			 sizeof after.sla.items->windows);
	const Spans incidents = report(BEGINNING, now).incidents;
	cr_assert_eq(incidents.count, 1);
	cr_expect_eq(incidents.items->end - incidents.items->start, 10 * MINUTE);
}

Test(history, an_hour_that_comes_twice_counts_twice) {
	run_cycles(STANDING_DOWN, INTERVAL, HOUR);
	flush();
	compact();
	ledger_step_clock(ledger, now, BEGINNING);
	now = BEGINNING;
	run_cycles(STANDING_UP, INTERVAL, HOUR);
	flush();
	compact();

	const HistoryQuery twice = report(BEGINNING, now);
	cr_expect(twice.whole.sla.up == 120 && twice.whole.sla.total == 240);
	cr_expect(twice.whole.sla.coverage == 1 && twice.unobserved.down == 0);
}

Test(history, a_store_that_takes_nothing_costs_bounded_memory_and_leaves_a_gap) {
	run_cycles(STANDING_UP, MINUTE, 100 * DAY);

	const HistoryQuery held = report(BEGINNING, now);
	cr_expect_eq(held.unwritten.samples.count, 65536);
	cr_expect(held.whole.sla.up == 65536 && held.whole.sla.total == 65536);
	cr_expect_float_eq(held.whole.sla.coverage, 65536.0 * MINUTE / (100 * DAY), 1e-9);
	cr_expect(held.incidents.count == 0 && held.unobserved.down == 0);

	ledger_forget(ledger, ledger_seal(ledger, test_arena()).batch);
	run_cycles(STANDING_UP, MINUTE, HOUR);
	cr_expect_eq(report(now - HOUR, now).whole.sla.total, 60);
}

Test(history, compacting_before_a_time_drops_the_whole_days_before_it) {
	run_cycles(STANDING_DOWN, INTERVAL, MINUTE);
	ledger_measure(ledger, &(SeriesName){ SERIES_CPU, "gone" }, 1, now);
	run_cycles(STANDING_UP, INTERVAL, MINUTE);
	now = BEGINNING + DAY;
	run_cycles(STANDING_UP, INTERVAL, 2 * HOUR);
	flush();
	retention.before = now;
	compact();

	const HistoryQuery left = report(BEGINNING, now);
	cr_expect(left.whole.sla.total == 240 && left.incidents.count == 0);
	cr_expect_eq(answer(question(QUERY_WINDOWS, 0, 0)).sla.items->windows[0].total, 120);
	cr_expect_eq(database_number(&database, "SELECT count(*) FROM series"), 1);
}

/* The property: whatever was written, lost, repeated or rolled up when, the figures are the raw samples'. */

typedef struct Raw {
	usec_t at;
	usec_t observed; /* from then on; if 0, it is a cycle */
	bool up;
	double value;
} Raw;

static struct {
	Raw *items;
	size_t count;
} raws;
static usec_t observed_until;
static usec_t latest;

static int64_t below(int64_t bound) {
	return (int64_t)(drand48() * (double)bound);
}

/* Every order of magnitude is as likely as another. */
static usec_t up_to(usec_t most) {
	return 1 + below(most >> below(16));
}

static Tally add_up_raw(usec_t from, usec_t to) {
	Tally tally = {};

	FOR_EACH (raw, raws) {
		if (raw->observed > 0)
			tally.observed += MAX(MIN(raw->at + raw->observed, to) - MAX(raw->at, from), 0);
		if (raw->observed > 0 || raw->at < from || raw->at >= to)
			continue;
		bool first_failure = !raw->up;
		for (const Raw *other = raws.items; first_failure && other < raw; other++)
			first_failure =
				other->observed > 0 || other->up || other->at / MINUTE != raw->at / MINUTE;
		tally.min = tally.n > 0 ? MIN(tally.min, raw->value) : raw->value;
		tally.max = tally.n > 0 ? MAX(tally.max, raw->value) : raw->value;
		tally.sum += raw->value;
		tally.n++;
		tally.total++;
		tally.up += raw->up;
		tally.down_buckets += first_failure;
	}
	return tally;
}

static void expect_raw(const Tally *got, usec_t from, usec_t to, int seed) {
	const Tally want = add_up_raw(from, to);

	cr_assert(got->up == want.up && got->total == want.total && got->down_buckets == want.down_buckets &&
			  got->observed == want.observed && got->n == want.n && got->sum == want.sum &&
			  got->min == want.min && got->max == want.max,
		  "seed %d: %ld of %ld, but the samples say %ld of %ld", seed, (long)got->up,
		  (long)got->total, (long)want.up, (long)want.total);
}

static void compare_with_raw(int seed) {
	usec_t from = now - up_to(60 * DAY);
	usec_t to = from + up_to(60 * DAY);
	usec_t end = round_up(now + 1, MINUTE);
	HistoryQuery span = question(QUERY_REPORT, from, to);
	HistoryQuery series = question(QUERY_POINTS, from, 0);
	HistoryQuery windows = question(QUERY_WINDOWS, 0, 0);

	/* The store runs a write before the reads that were queued ahead of it. */
	if (below(3) == 0)
		flush();
	span = answer(span);
	cr_assert(span.from <= from && span.to >= MIN(to, now));
	cr_assert_lt(from - span.from, latest - from < HOUR ? MINUTE : DAY);
	expect_raw(&span.whole.tally, span.from, to > now ? end : round_up(span.to, MINUTE), seed);

	series = answer(series);
	expect_raw(&series.whole.tally, series.from, round_up(end, series.step), seed);
	FOR_EACH (point, series.points)
		expect_raw(&point->tally, point->start, point->start + series.step, seed);

	const Sla year = answer(windows).sla.items->windows[TIER_1D];
	const Tally all = add_up_raw(0, end);
	cr_assert(year.up == all.up && year.total == all.total && year.down_buckets == all.down_buckets);
}

static void take_random_sample(void) {
	const Raw raw = { now, .up = below(3) > 0, .value = (double)(below(2000) - 1000) };
	usec_t valid_for = up_to(10 * MINUTE);

	*ARENA_PUSH(test_arena(), raws) = raw;
	ledger_observe(ledger, &web, &(Sighting){ raw.up ? STANDING_UP : STANDING_DOWN, valid_for }, now);
	ledger_measure(ledger, &web, raw.value, now);
	ledger_observe(ledger, &(SeriesName){ SERIES_SERVICE, "other" }, &(Sighting){ STANDING_DOWN }, now);
	observed_until = now + valid_for;
}

static void pass_time(usec_t length) {
	if (observed_until > now)
		*ARENA_PUSH(test_arena(), raws) = (Raw){ now, MIN(length, observed_until - now) };
	now += length;
	latest = MAX(latest, now);
}

static void disturb(void) {
	usec_t earlier = MAX(now - up_to(30 * MINUTE), latest - 30 * MINUTE);

	switch (below(8)) {
	case 0: /* a write that fails */
		seal();
		break;
	case 1: { /* one whose success is not heard of */
		const Unwritten batch = seal();
		database_write_history(&database, &batch);
		break;
	}
	case 2:
		flush();
		start_daemon();
		observed_until = 0;
		break;
	case 3:
		ledger_step_clock(ledger, now, earlier);
		observed_until -= now - earlier;
		now = earlier;
		break;
	case 4:
	case 5:
		compact();
		break;
	default:
		flush();
	}
}

Test(history, figures_equal_the_raw_samples) {
	retention = (Retention){ { 2 * HOUR, 6 * HOUR, 2 * DAY, 5 * DAY, 400 * DAY } };

	for (int seed = 1; seed <= 6; seed++) {
		srand48(seed);
		open_database(FORMAT("%d", seed));
		raws = (__typeof__(raws)){};
		observed_until = latest = 0;
		for (int step = 0; step < 300; step++) {
			take_random_sample();
			pass_time(up_to(DAY));
			if (below(2) == 0)
				disturb();
			if (below(8) == 0)
				compare_with_raw(seed);
		}
		cr_assert_eq(database_number(&database, "SELECT count(*) FROM horizons"), 4,
			     "too little was pruned");
	}
}
