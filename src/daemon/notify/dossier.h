#pragma once

/* What there is to tell about one service or watch. It goes to the outbox once a look around shows that it
 * may. */

#include "daemon/notify/compose.h"
#include "daemon/notify/episode.h"
#include "daemon/notify/outbox.h"

typedef struct Dossier {
	Manager *manager;
	Service *service; /* one of these two */
	Watch *watch;
	Outbox *outbox;
	List episodes;
	List bulletins; /* what is told once, and has no end */
	Timer *timer;
	Pending *looking;

	/* The herald's. */
	usec_t failing_since; /* 0 once it has proved well */
	unsigned n_failed_cycles;
	bool is_cycle_undecided; /* the latest scheduled one */
	usec_t well_since;       /* 0 unless it is healthy */
	bool is_proven_well;
	char *last_deed;
	usec_t last_deed_at; /* wall clock */
	uint64_t last_told_result;
	pid_t principal;
} Dossier;

Dossier *dossier_new(Outbox *outbox, Service *service, Watch *watch);
/* Bulletins that still wait go to the outbox, for the next daemon. */
void dossier_free(Dossier *dossier);

Episode *dossier_find(const Dossier *dossier, const char *topic);
/* Begins an episode, or renews the message of one that lasts. NULL if nobody would hear of it. */
Episode *dossier_open(Dossier *dossier, const char *topic, usec_t since, const char *message);
/* Whoever was told of it hears `ending`, unless that is NULL. */
void dossier_close(Dossier *dossier, Episode *episode, const char *ending, bool is_good);
/* Copies the draft. */
void dossier_announce(Dossier *dossier, const Strings *notifiers, const Draft *draft);

/* What Sermo has just done, or declined to do. */
void dossier_note_deed(Dossier *dossier, const Event *event);

/* Stores the episodes that someone has been told of. */
void dossier_save(const Dossier *dossier);
/* Sends whatever is due, from the loop. */
void dossier_wake(Dossier *dossier);

/* NULL if it has no rule of that name. `ret_progress` may be NULL. */
const Rule *dossier_find_rule(const Dossier *dossier, const char *name, const Progress **ret_progress);
