#include "daemon/fences.h"

#include "base/text.h"
#include "daemon/event-log.h"
#include "systemd/api.h"
#include "systemd/systemd.h"

/* One taking of the lock. Its watches began after that, so nothing that they report is about an earlier run.
 */
typedef struct Fence {
	Link link;
	Service *service;
	char *unit;
	char *companion;
	char *invocation;
	Pending *unit_watch;
	Pending *companion_watch;
	Pending *reminder;
	bool has_exited;
	bool is_down;
	bool companion_is_gone;
	bool companion_lingers;
	bool was_reclaimed;
} Fence;

static void log_change(const Fence *fence, const char *action, const char *what) {
	const Event event = { .kind = EVENT_ACTION,
			      .service = fence->service->record.name,
			      .action = action,
			      .status = status_names[STATUS_OK] };

	event_log(fence->service->manager, event, "lock %s.%s %s", event.service, fence->unit, what);
}

static void fence_free(Fence *fence) {
	list_remove(&fence->link);
	pending_cancel(&fence->unit_watch);
	pending_cancel(&fence->companion_watch);
	pending_cancel(&fence->reminder);
	free(fence->unit);
	free(fence->companion);
	free(fence->invocation);
	free(fence);
}

/* A companion that is still active may yet serve another start of the unit, and would not lock again. */
static bool is_stale(const Fence *fence) {
	return fence->has_exited || (fence->is_down && fence->companion_is_gone);
}

static void review_if_stale(const Fence *fence) {
	if (is_stale(fence))
		timer_set(fence->service->lock_poll, 0);
}

static void on_unit_changed(const UnitState *unit, void *userdata) {
	Fence *fence = userdata;
	bool is_at_rest = unit->answered && !unit->has_job && !unit->in_transition;

	fence->has_exited = is_at_rest && unit->exited;
	fence->is_down = is_at_rest && unit->status != UNIT_ACTIVE;
	review_if_stale(fence);
}

static void on_companion_changed(const UnitState *companion, void *userdata) {
	Fence *fence = userdata;

	fence->companion_is_gone =
		companion->answered && !companion->has_job && (!companion->loaded || unit_is_down(companion));
	fence->companion_lingers = companion->status == UNIT_ACTIVE && !companion->has_job;
	review_if_stale(fence);
}

static bool is_fence_of(const Fence *fence, const Lock *lock) {
	return streq(fence->unit, lock->unit) && streq(fence->invocation, lock->invocation);
}

static void begin_following(Service *service, const Lock *lock) {
	Backend *backend = service->manager->site.backend;

	LIST_FOR_EACH (Fence, known, service->fences)
		if (is_fence_of(known, lock))
			return;

	Fence *fence = NEW(Fence);
	*fence = (Fence){ .service = service,
			  .unit = xstrdup(lock->unit),
			  .companion = systemd_fence_name(lock->unit),
			  .invocation = xstrdup(lock->invocation) };
	list_append(&service->fences, &fence->link);
	log_change(fence, "lock", "is held while that unit runs");
	if (!backend || backend->type != &systemd_backend)
		return;
	fence->unit_watch = backend->type->watch(backend, fence->unit, on_unit_changed, fence);
	fence->companion_watch = backend->type->watch(backend, fence->companion, on_companion_changed, fence);
}

static bool is_among(const Fence *fence, const Locks *locks) {
	FOR_EACH (lock, *locks)
		if (is_fence_of(fence, lock))
			return true;
	return false;
}

/* If the mutex is taken, the next review tries again. */
static void reclaim(Fence *fence) {
	Service *service = fence->service;

	if (fence_release(service->manager->site.runtime, service->record.name, fence->unit,
			  fence->invocation, NULL) > 0)
		fence->was_reclaimed = true;
}

static void on_reminded(JobEnd end, const char *why, void *userdata) {
	Fence *fence = userdata;
	fence->reminder = NULL;
}

/*
 * When a start is cancelled, or fails through a dependency, its unit never changes state, and systemd
 * overlooks that the companion is unneeded. A reload makes it look. Unlike a stop, that cannot race with
 * another start.
 */
static void remind_systemd(Fence *fence) {
	Backend *backend = fence->service->manager->site.backend;

	if (!fence->reminder)
		fence->reminder =
			backend->type->run_job(backend, fence->companion, JOB_RELOAD, on_reminded, fence);
}

void fences_follow(Service *service, const Locks *locks) {
	LIST_FOR_EACH (Fence, fence, service->fences) {
		if (!is_among(fence, locks)) {
			log_change(fence, "unlock",
				   fence->was_reclaimed ? "was removed, since that unit has ended"
							: "was released");
			fence_free(fence);
		} else if (is_stale(fence)) {
			reclaim(fence);
		} else if (fence->is_down && fence->companion_lingers) {
			remind_systemd(fence);
		}
	}
	FOR_EACH (lock, *locks)
		if (lock->unit)
			begin_following(service, lock);
}

void fences_forget(Service *service) {
	LIST_FOR_EACH (Fence, fence, service->fences)
		fence_free(fence);
}
