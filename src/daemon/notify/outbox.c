#include "daemon/notify/outbox.h"

#include <systemd/sd-id128.h>

#include "base/quantity.h"
#include "base/text.h"
#include "daemon/event-log.h"
#include "daemon/notify/letter.h"
#include "notify/delivery.h"
#include "store/outbox.h"

#define RETRY_FIRST (5 * SECOND)
#define RETRY_MAX (10 * MINUTE)
#define RETRY_AFTER_MAX (1 * HOUR)
#define PATIENCE (24 * HOUR)
#define QUEUE_MAX 2000
#define BATCH_MAX 100

typedef struct Letter {
	Link link;
	int64_t key;
	char *text;
	usec_t posted_at;
} Letter;

typedef struct Queue {
	Link link;
	Outbox *outbox;
	char *notifier;
	List waiting;
	List sending;
	Timer *timer;
	bool is_scheduled;
	Pending *delivery;
	usec_t retry_delay; /* 0 unless the last attempt failed */
	char *failure;      /* of that attempt */
	bool has_overflowed;
	char *summary; /* of what is being sent */
	char *service; /* if all of that is about one */
} Queue;

struct Outbox {
	Manager *manager;
	List queues;
	Pending *loading;
	bool has_loaded;
};

static void letter_free(Letter *letter) {
	list_remove(&letter->link);
	free(letter->text);
	free(letter);
}

static void discard(Queue *queue, Letter *letter) {
	store_remove_letter(queue->outbox->manager->site.store, letter->key);
	letter_free(letter);
}

static void discard_all(Queue *queue, List *letters) {
	LIST_FOR_EACH (Letter, letter, *letters)
		discard(queue, letter);
}

static void schedule(Queue *queue, usec_t when) {
	queue->is_scheduled = true;
	timer_set(queue->timer, when);
}

static const Notifier *notifier_of(const Outbox *outbox, const char *name) {
	const Notifier *notifier = notifiers_find(&outbox->manager->generation->notifiers, name);
	return notifier && notifier->is_active ? notifier : NULL;
}

/* The wait for more to send along counts from the oldest. */
static void schedule_if_idle(Queue *queue) {
	const Notifier *notifier = notifier_of(queue->outbox, queue->notifier);
	const Letter *oldest = LIST_FIRST(Letter, queue->waiting);

	if (oldest && !queue->is_scheduled && !queue->delivery)
		schedule(queue, oldest->posted_at + (notifier ? notifier->group_wait : 0));
}

static void retry_later(Queue *queue, const Delivery *delivery, Event event) {
	bool is_first = queue->retry_delay == 0;

	queue->retry_delay = is_first ? RETRY_FIRST : MIN(2 * queue->retry_delay, RETRY_MAX);
	usec_t delay = MAX(queue->retry_delay, MIN(delivery->retry_after, RETRY_AFTER_MAX));
	for (Letter *letter; (letter = LIST_LAST(Letter, queue->sending));)
		list_prepend(&queue->waiting, &letter->link);
	schedule(queue, clock_now() + delay);
	if (is_first)
		event_log(queue->outbox->manager, event,
			  "%s did not take %s: %s; trying again in %s, and for a day", queue->notifier,
			  queue->summary, delivery->why, format_duration(delay).text);
}

static void on_delivered(const Delivery *delivery, void *userdata) {
	Queue *queue = userdata;
	Manager *manager = queue->outbox->manager;
	const Event event = { .kind = delivery->end == DELIVERY_DONE ? EVENT_NOTIFY : EVENT_NOTIFY_FAILED,
			      .service = queue->service };

	queue->delivery = NULL;
	replace_string(&queue->failure, delivery->end == DELIVERY_RETRY ? xstrdup(delivery->why) : NULL);
	if (delivery->end == DELIVERY_RETRY) {
		retry_later(queue, delivery, event);
		return;
	}
	discard_all(queue, &queue->sending);
	queue->retry_delay = 0;
	queue->has_overflowed = false;
	if (delivery->end == DELIVERY_DONE)
		event_log(manager, event, "sent %s to %s%s%s", queue->summary, queue->notifier,
			  delivery->why ? "; " : "", delivery->why ?: "");
	else
		event_log(manager, event, "%s refused %s for good: %s; see 'sermoctl notifier test %s'",
			  queue->notifier, queue->summary, delivery->why, queue->notifier);
	schedule_if_idle(queue);
}

static void give_up_on(Queue *queue, size_t count, const char *why) {
	if (count > 0)
		event_log(queue->outbox->manager, (Event){ .kind = EVENT_NOTIFY_FAILED },
			  "Gave up on %zu message%s for %s: %s", count, count == 1 ? "" : "s",
			  queue->notifier, why);
}

/* Moves the oldest letters to `sending`. */
static Notices take_batch(Queue *queue, Arena *arena) {
	Notices notices = {};
	size_t n_expired = 0;

	LIST_FOR_EACH (Letter, letter, queue->waiting) {
		Notice notice;
		/* Only after a failure, so that even one from before a long outage of the host has its try.
		 */
		bool has_expired = queue->retry_delay > 0 && clock_now() - letter->posted_at > PATIENCE;
		if (has_expired || !letter_decode(arena, letter->text, &notice)) {
			n_expired++;
			discard(queue, letter);
			continue;
		}
		*ARENA_PUSH(arena, notices) = notice;
		list_append(&queue->sending, &letter->link);
		if (notices.count == BATCH_MAX)
			break;
	}
	give_up_on(queue, n_expired, "not delivered within a day");
	return notices;
}

static void summarise_batch(Queue *queue, const Notices *notices) {
	const char *service = notices->items[0].event.service;
	AUTO_FREE char *headline = event_headline(&notices->items[0].event);

	FOR_EACH (notice, *notices)
		if (!streq(notice->event.service, service))
			service = NULL;
	replace_string(&queue->service, xstrdup(service));
	replace_string(&queue->summary, notices->count == 1 ? xformat("'%s'", headline)
							    : xformat("%zu messages as one", notices->count));
}

static void on_due(void *userdata) {
	Queue *queue = userdata;
	const Notifier *notifier = notifier_of(queue->outbox, queue->notifier);
	AUTO(arena_free) Arena *arena = arena_new();

	queue->is_scheduled = false;
	if (!notifier) {
		give_up_on(queue, queue->waiting.count, "that notifier has been removed or disabled");
		discard_all(queue, &queue->waiting);
		return;
	}
	const Notices notices = take_batch(queue, arena);
	if (notices.count == 0) {
		queue->retry_delay = 0;
		return;
	}
	summarise_batch(queue, &notices);
	queue->delivery =
		delivery_start(queue->outbox->manager->site.pool, notifier, &notices, on_delivered, queue);
}

static Queue *queue_of(Outbox *outbox, const char *notifier) {
	LIST_FOR_EACH (Queue, known, outbox->queues)
		if (streq(known->notifier, notifier))
			return known;

	Queue *queue = NEW(Queue);
	*queue =
		(Queue){ .outbox = outbox, .notifier = xstrdup(notifier), .timer = timer_new(on_due, queue) };
	list_append(&outbox->queues, &queue->link);
	return queue;
}

static Letter *letter_new(int64_t key, const char *text, usec_t posted_at) {
	Letter *letter = NEW(Letter);

	*letter = (Letter){ .key = key, .text = xstrdup(text), .posted_at = posted_at };
	return letter;
}

/* The newest say what is true now, so it is the oldest that go. */
static void keep_bounded(Queue *queue) {
	if (queue->waiting.count <= QUEUE_MAX)
		return;
	discard(queue, LIST_FIRST(Letter, queue->waiting));
	if (!queue->has_overflowed)
		event_log(queue->outbox->manager, (Event){ .kind = EVENT_NOTIFY_FAILED },
			  "%d messages wait for %s; each further one replaces the oldest", QUEUE_MAX,
			  queue->notifier);
	queue->has_overflowed = true;
}

static bool is_superseded(const Outbox *outbox, const Notifier *notifier, const Strings *selection) {
	FOR_EACH (name, *selection) {
		const Notifier *other = notifier_of(outbox, *name);
		if (other && other != notifier && notifier_supersedes(other, notifier))
			return true;
	}
	return false;
}

/* Random, so that it cannot be that of a stored letter which has not been loaded. */
static int64_t new_key(void) {
	sd_id128_t random = {};

	return sd_id128_randomize(&random) < 0 ? clock_wall()
					       : (int64_t)(random.qwords[0] ^ random.qwords[1]);
}

void outbox_post(Outbox *outbox, const Strings *notifiers, const Notice *notice) {
	AUTO_FREE char *text = letter_encode(notice);

	FOR_EACH (name, *notifiers) {
		const Notifier *notifier = notifier_of(outbox, *name);
		if (!notifier || is_superseded(outbox, notifier, notifiers))
			continue;

		Queue *queue = queue_of(outbox, *name);
		Letter *letter = letter_new(new_key(), text, clock_now());
		list_append(&queue->waiting, &letter->link);
		store_add_letter(outbox->manager->site.store, &(StoredLetter){ letter->key, *name, text });
		keep_bounded(queue);
		schedule_if_idle(queue);
	}
}

static void store_letters(const Queue *queue, const List *letters) {
	LIST_FOR_EACH (Letter, letter, *letters)
		store_add_letter(queue->outbox->manager->site.store,
				 &(StoredLetter){ letter->key, queue->notifier, letter->text });
}

static void store_all(const Outbox *outbox) {
	store_remove_all_letters(outbox->manager->site.store);
	LIST_FOR_EACH (Queue, queue, outbox->queues) {
		store_letters(queue, &queue->sending);
		store_letters(queue, &queue->waiting);
	}
}

static bool contains(const List *letters, int64_t key) {
	LIST_FOR_EACH (Letter, letter, *letters)
		if (letter->key == key)
			return true;
	return false;
}

static void restore(Outbox *outbox, const StoredLetter *stored) {
	Queue *queue = queue_of(outbox, stored->notifier);
	AUTO(arena_free) Arena *arena = arena_new();
	Notice notice = {};

	if (contains(&queue->waiting, stored->key) || contains(&queue->sending, stored->key))
		return;
	usec_t age =
		letter_decode(arena, stored->notice, &notice) ? MAX(clock_wall() - notice.event.time, 0) : 0;
	list_prepend(&queue->waiting, &letter_new(stored->key, stored->notice, clock_now() - age)->link);
}

static void on_loaded(const char *failure, void *data, void *userdata) {
	Outbox *outbox = userdata;
	const StoredLetters *letters = data;

	outbox->loading = NULL;
	if (failure)
		return;
	outbox->has_loaded = true;
	bool has_posted = outbox->queues.count > 0;
	for (size_t i = letters->count; i > 0; i--)
		restore(outbox, &letters->items[i - 1]);
	if (has_posted)
		store_all(outbox);
	LIST_FOR_EACH (Queue, queue, outbox->queues)
		schedule_if_idle(queue);
}

void outbox_meet_store(Outbox *outbox) {
	Store *store = outbox->manager->site.store;

	pending_cancel(&outbox->loading);
	if (outbox->has_loaded)
		store_all(outbox);
	else if (store)
		outbox->loading = store_load_letters(store, on_loaded, outbox);
}

Outbox *outbox_new(Manager *manager) {
	Outbox *outbox = NEW(Outbox);

	outbox->manager = manager;
	return outbox;
}

Unsent outbox_unsent(const Outbox *outbox, const char *notifier) {
	LIST_FOR_EACH (Queue, queue, outbox->queues)
		if (streq(queue->notifier, notifier) && queue->waiting.count + queue->sending.count > 0)
			return (Unsent){ queue->waiting.count + queue->sending.count, queue->failure };
	return (Unsent){};
}

static void queue_free(Queue *queue) {
	list_remove(&queue->link);
	pending_cancel(&queue->delivery);
	timer_free(queue->timer);
	LIST_FOR_EACH (Letter, letter, queue->waiting)
		letter_free(letter);
	LIST_FOR_EACH (Letter, letter, queue->sending)
		letter_free(letter);
	free(queue->notifier);
	free(queue->failure);
	free(queue->summary);
	free(queue->service);
	free(queue);
}

void outbox_free(Outbox *outbox) {
	pending_cancel(&outbox->loading);
	LIST_FOR_EACH (Queue, queue, outbox->queues)
		queue_free(queue);
	free(outbox);
}
