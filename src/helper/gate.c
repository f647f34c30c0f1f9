#include "lock/gate.h"

#include "base/log.h"
#include "helper/helper.h"
#include "lock/locks.h"

/* ExecCondition= takes this one as a failure. With 1 to 254 `systemctl start` would report success. */
#define EXIT_REFUSED 255

/*
 * A fence is taken before its unit starts, and that unit may itself be waiting for this start, as a backup
 * that requires its database does.
 */
static bool is_idle_fence(const Lock *lock) {
	AUTO(unit_state_clear) UnitState unit = lock->unit ? look_at_unit(lock->unit) : (UnitState){};

	return unit_is_down(&unit) || unit.exited;
}

static int refuse(const Errand *errand, const Lock *lock) {
	AUTO_FREE char *held = lock_describe(lock);
	Error error;

	log_warning("%s: start refused: %s", errand->service, held);
	if (gate_note_leave(errand->runtime, errand->service, GATE_LEFT_DOWN, &error) < 0)
		log_error("%s: Sermo will not start it when the lock ends: %s", errand->service,
			  error.message);
	return EXIT_REFUSED;
}

int run_gate(const Errand *errand) {
	AUTO(locks_clear) Locks locks = {};
	Error error;

	if (locks_list_active(errand->runtime, errand->service, &locks, &error) < 0) {
		log_error("%s: start refused, since it may be locked: %s", errand->service, error.message);
		return EXIT_REFUSED;
	}
	FOR_EACH (lock, locks)
		if (!is_idle_fence(lock))
			return refuse(errand, lock);
	gate_note_remove(errand->runtime, errand->service, GATE_LEFT_DOWN);
	return EXIT_OK;
}
