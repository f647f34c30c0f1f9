#pragma once

/* One attempt to hand notices to a notifier, in a worker. */

#include "notify/notice.h"
#include "notify/notifier.h"
#include "worker/pool.h"

#define DELIVERY_TIMEOUT (20 * SECOND)

typedef enum DeliveryEnd {
	DELIVERY_RETRY,
	DELIVERY_DONE,
	DELIVERY_REFUSED, /* for good: the same message would fail again */
} DeliveryEnd;

typedef struct Delivery {
	DeliveryEnd end;
	usec_t retry_after; /* what the provider asked for, or 0 */
	const char *why;    /* it holds no secret; if it is done, NULL or who was missed */
} Delivery;

typedef void (*DeliveryFn)(const Delivery *delivery, void *userdata);

extern const JobKind delivery_job;

/*
 * Sends any number of notices as one message, within a bounded time. It keeps nothing that it was given.
 * The notifier must be active, and there must be a notice.
 */
Pending *delivery_start(Pool *pool, const Notifier *notifier, const Notices *notices, DeliveryFn done,
			void *userdata);
