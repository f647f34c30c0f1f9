/* Clients that take named locks, and all the ways in which those end. */

#include "chance.h"
#include "coverage.h"
#include "daemon/locking.h"
#include "fakes/runtime.h"
#include "scenario/scenario.h"
#include "trace.h"

typedef struct Client {
	const Unit *unit;
	HeldLock *lock;
	Proc *owner;
	usec_t ttl;
	usec_t asked_at;
	Pending *pending;
} Client;

static const char *const names[] = { "owned", "timed", "planted" };
static Client clients[UNIT_COUNT][LOCK_KINDS];

void hang_up_on_lock_clients(void) {
	for (size_t i = 0; i < UNIT_COUNT; i++)
		for (size_t kind = 0; kind < LOCK_KINDS; kind++)
			pending_cancel(&clients[i][kind].pending);
}

static void on_taken(int r, const char *message, void *userdata) {
	Client *client = userdata;

	client->pending = NULL;
	if (r < 0) {
		trace("client", "gets no lock: %s", message);
		return;
	}
	oracle_on_lock_granted(client->unit);
	*client->lock = (HeldLock){ clock_now(), clock_now() + client->ttl, client->owner };
	if (clock_now() > client->asked_at)
		cover("lock waited for an operation");
}

static void on_released(int r, const char *message, void *userdata) {
	Client *client = userdata;
	client->pending = NULL;
}

static char *planted_path(const Unit *unit) {
	return xformat(RUNTIME_DIR "/locks/%s\\planted.lock", unit->name);
}

static void plant(const Unit *unit, HeldLock *lock) {
	AUTO_FREE char *path = planted_path(unit);

	trace("client", "plants an empty lock file for %s", unit->name);
	runtime_create(path);
	lock->since = lock->since ?: clock_now();
}

void take_a_lock(Unit *unit) {
	LockKind kind = chance_below(LOCK_KINDS);
	HeldLock *lock = &wishes.locks[unit_index(unit)][kind];
	Client *client = &clients[unit_index(unit)][kind];
	Service *service = sermod_service(unit);

	if (kind == LOCK_PLANTED)
		plant(unit, lock);
	if (kind == LOCK_PLANTED || !service || client->pending)
		return;

	trace("client", "asks for the lock %s.%s", unit->name, names[kind]);
	*client = (Client){ unit, lock, .ttl = chance_between(SECOND, 30 * SECOND), .asked_at = clock_now() };
	LockOrder order = { .lock = { .name = names[kind], .reason = "backup", .ttl = client->ttl },
			    .patience = 3 * SECOND };
	if (kind == LOCK_OWNED) {
		client->owner = proc_spawn(
			(Proc){ .exe = "/simulated/backup", .cgroup = "/system.slice/cron.service" });
		order.lock.owner = order.client =
			(ProcessHandle){ client->owner->pid, client->owner->start_ticks };
		timer_set(client->owner->exit, clock_now() + chance_between(SECOND, 30 * SECOND));
	}
	client->pending = locking_take(service, &order, on_taken, client);
}

static void end_lock(Unit *unit, LockKind kind) {
	HeldLock *lock = &wishes.locks[unit_index(unit)][kind];
	Client *client = &clients[unit_index(unit)][kind];
	Service *service = sermod_service(unit);

	if (kind == LOCK_PLANTED) {
		AUTO_FREE char *path = planted_path(unit);
		trace("client", "removes the planted lock of %s", unit->name);
		runtime_remove(path);
		*lock = (HeldLock){};
	} else if (lock->owner && lock->owner->alive && chance_percent(50)) {
		cover("lock owner's pid reused");
		proc_recycle(lock->owner);
	} else if (service && !client->pending) {
		*lock = (HeldLock){};
		client->pending = locking_release(service, &(LockOrder){ .lock.name = names[kind] },
						  on_released, client);
	}
}

void end_a_lock(Unit *unit) {
	for (LockKind kind = 0; kind < LOCK_KINDS; kind++)
		if (wishes.locks[unit_index(unit)][kind].since != 0)
			end_lock(unit, kind);
}
