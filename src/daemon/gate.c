#include "daemon/gate.h"

#include "daemon/cycle.h"
#include "daemon/event-log.h"
#include "daemon/locking.h"
#include "lock/gate.h"

/* A backup that conflicts with the unit stops it while its fence is being taken, or just before. */
#define STOP_BEFORE_FENCE (5 * SECOND)

static bool leave_note(const Service *service, GateNote note) {
	Error error;

	int r = gate_note_leave(service->manager->site.runtime, service->record.name, note, &error);
	if (r < 0)
		service_log(service, LOG_DEBUG, "%s", error.message);
	return r > 0;
}

static void remove_note(const Service *service, GateNote note) {
	gate_note_remove(service->manager->site.runtime, service->record.name, note);
}

static bool failed_under(const UnitState *unit, const Locks *locks) {
	FOR_EACH (lock, *locks)
		if (unit->status == UNIT_FAILED && clock_to_wall(unit->stopping_at) > lock->created_at &&
		    unit->stopping_at > 0)
			return true;
	return false;
}

void gate_review(Service *service, const Locks *locks) {
	bool was_just_stopped =
		service->stopped_at > 0 && clock_now() < service->stopped_at + STOP_BEFORE_FENCE;

	if (!service->spec->gate)
		return;
	if (locks->count == 0)
		remove_note(service, GATE_STOPPED_UNDER_LOCK);
	else if (was_just_stopped && locks_have_fence(locks))
		leave_note(service, GATE_STOPPED_UNDER_LOCK);
	if (failed_under(&service->unit, locks) && leave_note(service, GATE_LEFT_DOWN))
		cycle_request(service, CYCLE_EXTRA);
}

void gate_follow_unit(Service *service, UnitNews news) {
	if (!service->spec->gate)
		return;
	if (news == NEWS_STOPPED)
		service->stopped_at = clock_now();
	locking_review(service);
	if (news == NEWS_STOPPED && service->is_locked)
		leave_note(service, GATE_STOPPED_UNDER_LOCK);
	/* The gate removes it too, but its drop-in may be missing. */
	if (service->unit.status == UNIT_ACTIVE && !service->is_locked)
		remove_note(service, GATE_LEFT_DOWN);
}

/* A stop and a start under one lock are a restart, as in a cold backup. An earlier stop was meant to last. */
bool gate_upholds_stop(const Service *service) {
	return service->spec->gate && service->is_locked &&
	       !gate_note_exists(service->manager->site.runtime, service->record.name,
				 GATE_STOPPED_UNDER_LOCK);
}
