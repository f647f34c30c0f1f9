#pragma once

/*
 * Messages on their way. Each notifier has a queue of its own, which keeps their order and is sent as one
 * message. The store has a copy, so a message is sent at least once; without a store all works the same, in
 * memory.
 */

#include "daemon/manager.h"
#include "notify/notice.h"

typedef struct Outbox Outbox;

Outbox *outbox_new(Manager *manager);
void outbox_free(Outbox *outbox);
/* Loads what the store has, or, once that has worked, brings the store up to date. */
void outbox_meet_store(Outbox *outbox);

/* Copies the notice. It passes over a notifier that is not active. */
void outbox_post(Outbox *outbox, const Strings *notifiers, const Notice *notice);

typedef struct Unsent {
	size_t count;
	const char *failure; /* of the latest attempt, or NULL */
} Unsent;

Unsent outbox_unsent(const Outbox *outbox, const char *notifier);
