#include "check/service/rate.h"

/* The counters with the highest totals are remembered one by one, and any others as their sum. */
#define ENTRIES_MAX 2000

typedef struct Entry {
	pid_t pid;
	uint32_t start_ticks; /* the low half is enough to tell a recycled PID */
	uint64_t total;
} Entry;

/* It is remembered only as far as the entries go. */
typedef struct Baseline {
	ProcessHandle subject;
	usec_t taken_at;
	double rate; /* up to that moment, or negative if this is the first sample */
	size_t n_others;
	uint64_t others_total;
	size_t count;
	Entry entries[ENTRIES_MAX]; /* sorted */
} Baseline;

static_assert(sizeof(Baseline) <= CHECK_MEMORY_MAX, "a baseline must fit a check's memory");

static size_t baseline_size(size_t count) {
	return offsetof(Baseline, entries) + count * sizeof(Entry);
}

static Entry entry_of(const Counter *counter) {
	return (Entry){ counter->owner.pid, (uint32_t)counter->owner.start_ticks, counter->total };
}

static int compare_owners(const void *a, const void *b) {
	const Entry *left = a;
	const Entry *right = b;

	if (left->pid != right->pid)
		return left->pid - right->pid;
	return (left->start_ticks > right->start_ticks) - (left->start_ticks < right->start_ticks);
}

static int compare_highest_first(const void *a, const void *b) {
	const Counter *left = a;
	const Counter *right = b;

	return (left->total < right->total) - (left->total > right->total);
}

static bool recall(const CheckContext *context, Baseline *baseline) {
	size_t size = context->memory ? context->memory->size : 0;

	return size >= baseline_size(0) && size <= sizeof *baseline &&
	       check_recall(context, baseline, size) && baseline->count <= ENTRIES_MAX &&
	       size == baseline_size(baseline->count);
}

static void remember(RateSample *sample, usec_t now, double rate, CheckResult *result) {
	AUTO_FREE Baseline *baseline = NEW(Baseline);

	baseline->subject = sample->subject;
	baseline->taken_at = now;
	baseline->rate = rate;
	if (sample->counters.count > ENTRIES_MAX)
		qsort(sample->counters.items, sample->counters.count, sizeof(Counter), compare_highest_first);
	FOR_EACH (counter, sample->counters) {
		if (baseline->count < ENTRIES_MAX) {
			baseline->entries[baseline->count++] = entry_of(counter);
		} else {
			baseline->n_others++;
			baseline->others_total += counter->total;
		}
	}
	qsort(baseline->entries, baseline->count, sizeof(Entry), compare_owners);
	check_remember(result, baseline, baseline_size(baseline->count));
}

static uint64_t rise(uint64_t from, uint64_t to) {
	return to > from ? to - from : 0;
}

static uint64_t rise_since(const Baseline *baseline, const RateSample *sample) {
	uint64_t sum = 0;
	uint64_t highest = 0;
	uint64_t others_total = 0;
	size_t n_others = 0;

	FOR_EACH (counter, sample->counters) {
		const Entry key = entry_of(counter);
		const Entry *entry =
			bsearch(&key, baseline->entries, baseline->count, sizeof key, compare_owners);

		/* A newborn began at zero. When an older stranger did its work is not known. */
		if (entry || ticks_to_usec(counter->owner.start_ticks) >= baseline->taken_at) {
			uint64_t own = rise(entry ? entry->total : 0, counter->total);
			sum += own;
			highest = MAX(highest, own);
		} else {
			n_others++;
			others_total += counter->total;
		}
	}
	if (sample->of == RATE_OF_BUSIEST)
		return highest;
	/* One that has joined the others would bring its whole past with it. */
	return n_others <= baseline->n_others ? sum + rise(baseline->others_total, others_total) : sum;
}

bool rate_measure(RateSample *sample, const CheckContext *context, CheckResult *result, double *ret) {
	AUTO_FREE Baseline *baseline = NEW(Baseline);
	usec_t now = clock_now();

	if (!recall(context, baseline) || !handle_equals(baseline->subject, sample->subject)) {
		remember(sample, now, -1, result);
		return false;
	}

	double rate = baseline->rate;
	usec_t span = now - baseline->taken_at;
	if (span >= RATE_SPAN_MIN) {
		rate = (double)rise_since(baseline, sample) * SECOND / (double)span;
		remember(sample, now, rate, result);
	}
	if (rate < 0)
		return false;
	*ret = rate;
	return true;
}

double rate_to_cpu_percent(double rate, unsigned n_cpus) {
	return rate * 100 / SECOND / n_cpus;
}
