#pragma once

/*
 * Starts the cycles of services and watches. Those that are due at one moment share a timer, so they cost
 * one turn of the loop. On a host too slow for its cycles, it holds them back until clients have had a turn.
 */

#include "base/list.h"
#include "base/loop.h"

typedef struct Metronome Metronome;

/* Its owner embeds it, and must stop it before it goes. */
typedef struct Tick {
	Link link;
	LoopFn fired;
	void *userdata;
} Tick;

Metronome *metronome_new(void);
void metronome_free(Metronome *metronome);

/* Fires once, at this moment of clock_now() or soon after. */
void tick_set(Tick *tick, Metronome *metronome, usec_t when);

static inline void tick_stop(Tick *tick) {
	list_remove(&tick->link);
}
