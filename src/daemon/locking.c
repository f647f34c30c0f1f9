#include "daemon/locking.h"

#include "base/quantity.h"
#include "daemon/cycle.h"
#include "daemon/event-log.h"
#include "daemon/fences.h"
#include "daemon/gate.h"
#include "daemon/publish.h"

#define RETRY (50 * MSEC)
/* A lock can expire, or lose its owner, with no change to its file. */
#define LOCK_POLL (1 * SECOND)

typedef struct Locking Locking;

struct Locking {
	Pending pending;
	Service *service;
	Arena *arena;
	LockOrder order;
	usec_t deadline;
	int (*attempt)(Locking *locking, Error *message);
	Timer *timer;
	LockDoneFn done;
	void *userdata;
};

void locking_review(Service *service) {
	AUTO(locks_clear) Locks locks = {};

	if (!service->spec)
		return;
	locks_list(service->manager->site.runtime, service->record.name, &locks, NULL);
	service_publish_locks(service, &locks);

	bool was_locked = service->is_locked;
	locks_keep_active(&locks);
	service->is_locked = locks.count > 0;
	fences_follow(service, &locks);
	gate_review(service, &locks);
	if (service->is_locked) {
		timer_set(service->lock_poll, clock_now() + LOCK_POLL);
	} else if (was_locked) {
		service_reconcile(service);
		if (service->spec->gate)
			cycle_request(service, CYCLE_EXTRA);
	}
}

static void cancel(Pending *pending) {
	Locking *locking = CONTAINER_OF(pending, Locking, pending);

	timer_free(locking->timer);
	arena_free(locking->arena);
	free(locking);
}

static void log_change(const Locking *locking, const char *action, const char *what) {
	const LockRequest *lock = &locking->order.lock;
	const Event event = {
		.kind = EVENT_ACTION,
		.service = lock->service,
		.action = action,
		.status = status_names[STATUS_OK],
	};

	event_log(locking->service->manager, event_by(event, &locking->order.caller), "lock %s%s%s %s",
		  lock->service, lock->name ? "." : "", lock->name ?: "", what);
	locking_review(locking->service);
}

static bool has_gone(ProcessHandle client) {
	ProcessStat stat = {};

	int r = client.pid > 0 ? proc_read_stat(client.pid, &stat) : -ENODATA;
	return r == -ESRCH || (r >= 0 && (stat.dead || !handle_equals(stat.handle, client)));
}

static int attempt_take(Locking *locking, Error *message) {
	const LockRequest *lock = &locking->order.lock;
	const Service *service = locking->service;
	AUTO_FREE char *path = NULL;

	if (has_gone(locking->order.client))
		return error_set(message, -ESRCH, "the caller has gone");
	/* Its lock died with the last daemon, but its stop may be running, and its start is still to come. */
	if (site_has_backend(&service->manager->site, service->spec) &&
	    service->record.intent.action != ACTION_NONE)
		return error_set(message, -EBUSY, "an operation on %s is still in progress", lock->service);
	int r = named_lock_take(service->manager->site.runtime, lock, &path, message);
	if (r < 0)
		return r;

	AUTO_FREE char *what =
		xformat("was taken for at most %s (%s)", format_duration(lock->ttl).text, lock->reason);
	log_change(locking, "lock", what);
	return error_set(message, 0, "%s", path);
}

static int attempt_release(Locking *locking, Error *message) {
	const LockRequest *lock = &locking->order.lock;
	const char *runtime = locking->service->manager->site.runtime;
	const ProcessHandle *owner = lock->owner.pid != 0 ? &lock->owner : NULL;

	int r = locking->order.spares_active
			? named_lock_reclaim(runtime, lock->service, lock->name, message)
			: named_lock_release(runtime, lock->service, lock->name, owner, message);
	if (r > 0)
		log_change(locking, "unlock", "was released");
	return r;
}

static void on_timer(void *userdata) {
	Locking *locking = userdata;
	Error message = {};

	int r = locking->attempt(locking, &message);
	if ((r == -EAGAIN || r == -EBUSY) && clock_now() < locking->deadline) {
		timer_set(locking->timer, clock_now() + RETRY);
		return;
	}
	locking->done(r == -EAGAIN ? -EBUSY : r, message.message, locking->userdata);
	cancel(&locking->pending);
}

static Pending *begin(Service *service, const LockOrder *order,
		      int (*attempt)(Locking *locking, Error *message), LockDoneFn done, void *userdata) {
	Locking *locking = NEW(Locking);

	*locking = (Locking){
		.pending.cancel = cancel,
		.service = service,
		.arena = arena_new(),
		.order = *order,
		.deadline = clock_now() + order->patience,
		.attempt = attempt,
		.timer = timer_new(on_timer, locking),
		.done = done,
		.userdata = userdata,
	};
	locking->order.lock.service = service->record.name;
	locking->order.lock.name = arena_strdup(locking->arena, order->lock.name);
	locking->order.lock.reason = arena_strdup(locking->arena, order->lock.reason);
	timer_set(locking->timer, 0);
	return &locking->pending;
}

Pending *locking_take(Service *service, const LockOrder *order, LockDoneFn done, void *userdata) {
	return begin(service, order, attempt_take, done, userdata);
}

Pending *locking_release(Service *service, const LockOrder *order, LockDoneFn done, void *userdata) {
	return begin(service, order, attempt_release, done, userdata);
}
