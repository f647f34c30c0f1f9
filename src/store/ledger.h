#pragma once

/*
 * History on its way to the file. It reads no clock: `wall` never runs backward, except through
 * ledger_step_clock(). When it is full it drops what is new, which leaves a gap.
 */

#include "store/history.h"

typedef struct Ledger Ledger;

typedef enum Standing {
	STANDING_UNKNOWN,
	STANDING_UP,
	STANDING_DOWN,
	STANDING_MAINTENANCE,
	STANDING_PAUSED,
} Standing;

/* What one cycle made of a service or a check. */
typedef struct Sighting {
	Standing standing;
	usec_t valid_for;  /* the time counts as observed for that long, or until the next one */
	const char *check; /* why a service is down; either may be NULL */
	const char *message;
} Sighting;

/* `writer` must differ from that of the ledger that wrote to the file last. */
Ledger *ledger_new(int64_t writer, usec_t wall);
void ledger_free(Ledger *ledger);

void ledger_observe(Ledger *ledger, const SeriesName *name, const Sighting *sighting, usec_t wall);
void ledger_measure(Ledger *ledger, const SeriesName *name, double value, usec_t wall);
/* What the two above come to. */
void ledger_add(Ledger *ledger, const SeriesName *name, const Tally *tally, usec_t wall);

/* Ends what was last seen of a service and its checks. A pause lasts until the next call. */
void ledger_interrupt(Ledger *ledger, const char *service, bool paused, usec_t wall);
bool ledger_is_paused(Ledger *ledger, const char *service);

/* Accounts for the time until then. */
void ledger_advance(Ledger *ledger, usec_t wall);
void ledger_step_clock(Ledger *ledger, usec_t from, usec_t to);

/* A copy for a query: the samples of that series, or without a service those of its kind. */
Unwritten ledger_copy(Ledger *ledger, Arena *arena, const SeriesName *name);
/* A copy of everything, to be written. What follows belongs to the next batch. */
Unwritten ledger_seal(Ledger *ledger, Arena *arena);
/* That batch is in the file, and so are all before it. */
void ledger_forget(Ledger *ledger, int64_t batch);
