#include "daemon/metronome.h"

#include "base/alloc.h"

/* Once the loop has had no time for clients for this long, it gets a pause. */
#define BUSY_MAX (250 * MSEC)
#define PAUSE (100 * MSEC)
/* Cycles may not be what keeps it busy. */
#define POSTPONEMENT_MAX (5 * SECOND)

struct Metronome {
	List beats;
	Timer *lull;       /* fires when only clients are left to serve */
	usec_t busy_since; /* 0 unless that is awaited */
};

/* The ticks of one moment. */
typedef struct Beat {
	Link link;
	Metronome *metronome;
	usec_t when;
	Timer *timer;
	List ticks;
} Beat;

static void beat_free(Beat *beat) {
	assert(beat->ticks.count == 0);
	list_remove(&beat->link);
	timer_free(beat->timer);
	free(beat);
}

static void on_lull(void *userdata) {
	((Metronome *)userdata)->busy_since = 0;
}

static bool must_pause(const Beat *beat, usec_t now) {
	Metronome *metronome = beat->metronome;

	if (metronome->busy_since == 0) {
		metronome->busy_since = now;
		timer_set(metronome->lull, 0);
	}
	return now - metronome->busy_since > BUSY_MAX && now + PAUSE < beat->when + POSTPONEMENT_MAX;
}

static void on_beat(void *userdata) {
	Beat *beat = userdata;
	usec_t now = clock_now();

	if (must_pause(beat, now)) {
		timer_set(beat->timer, now + PAUSE);
		return;
	}
	/* So that no callback can add to it. */
	list_remove(&beat->link);
	for (Tick *tick; (tick = LIST_FIRST(Tick, beat->ticks));) {
		tick_stop(tick);
		tick->fired(tick->userdata);
	}
	beat_free(beat);
}

static Beat *beat_at(Metronome *metronome, usec_t when) {
	LIST_FOR_EACH (Beat, beat, metronome->beats)
		if (beat->when == when)
			return beat;

	Beat *beat = NEW(Beat);
	*beat = (Beat){ .metronome = metronome, .when = when, .timer = timer_new(on_beat, beat) };
	timer_set(beat->timer, when);
	list_prepend(&metronome->beats, &beat->link);
	return beat;
}

void tick_set(Tick *tick, Metronome *metronome, usec_t when) {
	list_append(&beat_at(metronome, when)->ticks, &tick->link);
}

Metronome *metronome_new(void) {
	Metronome *metronome = NEW(Metronome);

	metronome->lull = timer_new(on_lull, metronome);
	timer_set_priority(metronome->lull, PRIORITY_LULL);
	return metronome;
}

void metronome_free(Metronome *metronome) {
	if (!metronome)
		return;
	LIST_FOR_EACH (Beat, beat, metronome->beats)
		beat_free(beat);
	timer_free(metronome->lull);
	free(metronome);
}
