#include "store/ledger.h"

#include <math.h>

#include "base/hashmap.h"
#include "base/list.h"
#include "base/text.h"

/* An hour of a hundred services, in 6 MB; but always a few minutes, however many there are. */
#define SAMPLES_MAX 65536
#define MINUTES_MIN 4
#define PAST_SPANS_MAX 4096
/* Failures that are closer are one incident, so a flapping service cannot fill the disk. */
#define INCIDENT_SPACING MINUTE
/* No sum of such values overflows. */
#define VALUE_MAX 1e100
#define FOREVER (INT64_MAX / 2)

typedef struct Draft {
	Span span;
	int64_t batch; /* of its last change; 0 if there is no span */
} Draft;

typedef struct Series {
	Link link;
	struct Series *sibling; /* the next of the same service */
	SeriesName name;
	size_t latest; /* the number of its last sample, counting from 1 */
	const SeriesName *copy;

	Standing standing;
	usec_t accounted_until;
	usec_t valid_until;
	Draft *drafts; /* of a service that has not always been up: the latest span of each kind */
} Series;

struct Ledger {
	Arena *arena; /* holds the series */
	List series;
	Hashmap series_by_service; /* to the first of its siblings */
	int64_t writer;
	int64_t batch;
	int64_t written_batch;
	Samples samples;
	size_t n_forgotten;
	Draft running;
	struct {
		Draft *items;
		size_t count;
	} past;
};

static void begin_span(Ledger *ledger, Draft *draft, SpanKind kind, const char *service, usec_t wall) {
	draft->span.ongoing = false;
	if (draft->batch > ledger->written_batch && ledger->past.count < PAST_SPANS_MAX)
		*PUSH(ledger->past) = *draft;
	*draft = (Draft){ { kind, service, wall, wall, .ongoing = true }, ledger->batch };
}

static void extend_span(const Ledger *ledger, Draft *draft, usec_t wall) {
	if (wall <= draft->span.end)
		return;
	draft->span.end = wall;
	draft->batch = ledger->batch;
}

Ledger *ledger_new(int64_t writer, usec_t wall) {
	Ledger *ledger = NEW(Ledger);

	*ledger = (Ledger){ .arena = arena_new(), .writer = writer, .batch = 1 };
	begin_span(ledger, &ledger->running, SPAN_RUNNING, "", wall);
	return ledger;
}

void ledger_free(Ledger *ledger) {
	if (!ledger)
		return;
	hashmap_clear(&ledger->series_by_service);
	arena_free(ledger->arena);
	free(ledger->samples.items);
	free(ledger->past.items);
	free(ledger);
}

static SeriesName copy_name(Arena *arena, const SeriesName *name) {
	return (SeriesName){ name->kind, arena_strdup(arena, name->service),
			     arena_strdup(arena, name->check) };
}

static Series *series_of(Ledger *ledger, const SeriesName *name) {
	Series *first = hashmap_get(&ledger->series_by_service, name->service);
	Series *last = NULL;

	for (Series *series = first; series; last = series, series = series->sibling)
		if (series->name.kind == name->kind && streq(series->name.check ?: "", name->check ?: ""))
			return series;

	Series *series = ARENA_NEW(ledger->arena, Series);
	series->name = copy_name(ledger->arena, name);
	list_append(&ledger->series, &series->link);
	if (last)
		last->sibling = series;
	else
		hashmap_set(&ledger->series_by_service, series->name.service, series);
	return series;
}

static void add(Ledger *ledger, Series *series, const Tally *tally, usec_t wall) {
	Sample *sample = series->latest > ledger->n_forgotten
				 ? &ledger->samples.items[series->latest - ledger->n_forgotten - 1]
				 : NULL;

	if (!sample || sample->batch != ledger->batch || sample->minute != wall / MINUTE) {
		if (ledger->samples.count >= MAX(SAMPLES_MAX, MINUTES_MIN * ledger->series.count))
			return;
		sample = PUSH(ledger->samples);
		*sample = (Sample){ &series->name, ledger->batch, wall / MINUTE };
		series->latest = ledger->n_forgotten + ledger->samples.count;
	}
	tally_add(&sample->tally, tally);
	sample->tally.down_buckets = sample->tally.up < sample->tally.total;
}

void ledger_add(Ledger *ledger, const SeriesName *name, const Tally *tally, usec_t wall) {
	add(ledger, series_of(ledger, name), tally, wall);
}

void ledger_measure(Ledger *ledger, const SeriesName *name, double value, usec_t wall) {
	if (fabs(value) <= VALUE_MAX)
		ledger_add(ledger, name, &(Tally){ .n = 1, .sum = value, .min = value, .max = value }, wall);
}

static bool is_observed(Standing standing) {
	return standing == STANDING_UP || standing == STANDING_DOWN;
}

/* NULL if its standing is of no span. */
static Draft *draft_of(const Series *series) {
	if (!series->drafts)
		return NULL;
	switch (series->standing) {
	case STANDING_DOWN:
		return &series->drafts[SPAN_INCIDENT];
	case STANDING_MAINTENANCE:
		return &series->drafts[SPAN_MAINTENANCE];
	case STANDING_PAUSED:
		return &series->drafts[SPAN_PAUSED];
	case STANDING_UNKNOWN:
	case STANDING_UP:
		break;
	}
	return NULL;
}

static void advance(Ledger *ledger, Series *series, usec_t wall) {
	usec_t end = MIN(wall, series->valid_until);
	Draft *draft = draft_of(series);

	for (usec_t at = series->accounted_until; is_observed(series->standing) && at < end;) {
		usec_t next = MIN(end, round_up(at + 1, MINUTE));
		add(ledger, series, &(Tally){ .observed = next - at }, at);
		at = next;
	}
	if (draft)
		extend_span(ledger, draft, end);
	series->accounted_until = MAX(series->accounted_until, wall);
}

void ledger_advance(Ledger *ledger, usec_t wall) {
	LIST_FOR_EACH (Series, series, ledger->series)
		advance(ledger, series, wall);
	extend_span(ledger, &ledger->running, wall);
}

static void open_span(Ledger *ledger, Series *series, const Sighting *sighting, usec_t wall) {
	bool has_span = series->standing != STANDING_UP && series->standing != STANDING_UNKNOWN;

	if (has_span && series->name.kind == SERIES_SERVICE && !series->drafts)
		series->drafts = arena_alloc(ledger->arena, N_SPAN_KINDS, sizeof(Draft));
	Draft *draft = draft_of(series);
	if (!draft)
		return;
	SpanKind kind = (SpanKind)(draft - series->drafts);
	if (kind == SPAN_INCIDENT && draft->batch > 0 && wall >= draft->span.end &&
	    wall - draft->span.end < INCIDENT_SPACING) {
		draft->span.ongoing = true;
		extend_span(ledger, draft, wall);
		return;
	}
	AUTO_FREE char *check = text_sanitize(sighting->check, TEXT_LINE, sizeof draft->span.check - 1);
	AUTO_FREE char *message = text_sanitize(sighting->message, TEXT_LINE, sizeof draft->span.message - 1);
	begin_span(ledger, draft, kind, series->name.service, wall);
	text_copy(draft->span.check, sizeof draft->span.check, check);
	text_copy(draft->span.message, sizeof draft->span.message, message);
}

static void observe(Ledger *ledger, Series *series, const Sighting *sighting, usec_t wall) {
	Draft *draft = draft_of(series);

	advance(ledger, series, wall);
	/* An incident goes on through the restart that ends it, during which no cycle runs. */
	if (draft && series->standing == STANDING_DOWN && is_observed(sighting->standing))
		extend_span(ledger, draft, wall);
	series->valid_until = wall + sighting->valid_for;
	if (series->standing != sighting->standing) {
		if (draft)
			draft->span.ongoing = false;
		series->standing = sighting->standing;
		open_span(ledger, series, sighting, wall);
	}
	if (is_observed(sighting->standing))
		add(ledger, series, &(Tally){ .up = sighting->standing == STANDING_UP, .total = 1 }, wall);
}

void ledger_observe(Ledger *ledger, const SeriesName *name, const Sighting *sighting, usec_t wall) {
	observe(ledger, series_of(ledger, name), sighting, wall);
}

void ledger_interrupt(Ledger *ledger, const char *service, bool paused, usec_t wall) {
	for (Series *series = hashmap_get(&ledger->series_by_service, service); series;
	     series = series->sibling)
		observe(ledger, series, &(Sighting){ STANDING_UNKNOWN }, wall);
	if (paused)
		ledger_observe(ledger, &(SeriesName){ SERIES_SERVICE, service },
			       &(Sighting){ STANDING_PAUSED, FOREVER }, wall);
}

bool ledger_is_paused(Ledger *ledger, const char *service) {
	return series_of(ledger, &(SeriesName){ SERIES_SERVICE, service })->standing == STANDING_PAUSED;
}

/* No span crosses the step, or a year that never passed would be a year of downtime. */
static void restart_span(Ledger *ledger, Draft *draft, usec_t wall) {
	Span span = draft->span;

	begin_span(ledger, draft, span.kind, span.service, wall);
	span.start = span.end = wall;
	draft->span = span;
}

void ledger_step_clock(Ledger *ledger, usec_t from, usec_t to) {
	ledger_advance(ledger, from);
	restart_span(ledger, &ledger->running, to);
	LIST_FOR_EACH (Series, series, ledger->series) {
		Draft *draft = draft_of(series);
		series->accounted_until = to;
		series->valid_until += to - from;
		if (draft)
			restart_span(ledger, draft, to);
	}
}

static void copy_span(const Ledger *ledger, const Draft *draft, Arena *arena, Spans *spans) {
	if (draft->batch <= ledger->written_batch && !draft->span.ongoing)
		return;
	Span *span = ARENA_PUSH(arena, *spans);
	*span = draft->span;
	span->service = arena_strdup(arena, span->service);
}

static bool matches(const SeriesName *name, const SeriesName *wanted) {
	if (!wanted)
		return true;
	return name->kind == wanted->kind && (!wanted->service || (streq(name->service, wanted->service) &&
								   streq(name->check, wanted->check)));
}

Unwritten ledger_copy(Ledger *ledger, Arena *arena, const SeriesName *name) {
	Unwritten copy = { .writer = ledger->writer, .batch = ledger->batch };
	size_t n_samples = 0;

	copy_span(ledger, &ledger->running, arena, &copy.spans);
	FOR_EACH (draft, ledger->past)
		copy_span(ledger, draft, arena, &copy.spans);
	LIST_FOR_EACH (Series, series, ledger->series) {
		series->copy = NULL;
		if (!matches(&series->name, name))
			continue;
		const SeriesName own = copy_name(arena, &series->name);
		series->copy = arena_copy(arena, &own, sizeof own);
		for (size_t i = 0; series->drafts && i < N_SPAN_KINDS; i++)
			copy_span(ledger, &series->drafts[i], arena, &copy.spans);
	}

	FOR_EACH (sample, ledger->samples)
		n_samples += CONTAINER_OF(sample->series, Series, name)->copy != NULL;
	copy.samples.items = arena_alloc(arena, n_samples, sizeof(Sample));
	FOR_EACH (sample, ledger->samples) {
		const SeriesName *own = CONTAINER_OF(sample->series, Series, name)->copy;
		if (own)
			copy.samples.items[copy.samples.count++] =
				(Sample){ own, sample->batch, sample->minute, sample->tally };
	}
	return copy;
}

Unwritten ledger_seal(Ledger *ledger, Arena *arena) {
	const Unwritten copy = ledger_copy(ledger, arena, NULL);

	ledger->batch++;
	return copy;
}

void ledger_forget(Ledger *ledger, int64_t batch) {
	AUTO_FREE Sample *old = ledger->samples.items;
	size_t n_old = MOVE(ledger->samples).count;
	size_t n_past = 0;

	ledger->written_batch = MAX(ledger->written_batch, batch);
	for (size_t i = 0; i < n_old; i++) {
		if (old[i].batch > batch)
			*PUSH(ledger->samples) = old[i];
		else
			ledger->n_forgotten++;
	}
	FOR_EACH (draft, ledger->past)
		if (draft->batch > batch)
			ledger->past.items[n_past++] = *draft;
	ledger->past.count = n_past;
}
