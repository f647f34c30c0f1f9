#include "daemon/gate.h"

#include "daemon/cycle.h"
#include "daemon/event-log.h"
#include "daemon/locking.h"
#include "lock/gate.h"

static bool failed_under(const UnitState *unit, const Locks *locks) {
	FOR_EACH (lock, *locks)
		if (unit->status == UNIT_FAILED && clock_to_wall(unit->stopping_at) > lock->created_at &&
		    unit->stopping_at > 0)
			return true;
	return false;
}

void gate_review(Service *service, const Locks *locks) {
	const char *runtime = service->manager->site.runtime;
	Error error;

	if (!service->spec->gate || !failed_under(&service->unit, locks))
		return;
	int r = gate_note_leave(runtime, service->record.name, &error);
	if (r < 0)
		service_log(service, LOG_DEBUG, "%s", error.message);
	else if (r > 0)
		cycle_request(service, CYCLE_EXTRA);
}

void gate_follow_unit(Service *service, UnitNews news) {
	if (!service->spec->gate)
		return;
	locking_review(service);
	if (news == NEWS_STOPPED)
		service->stopped_under_lock = service->is_locked;
	/* The gate removes it too, but its drop-in may be missing. */
	if (service->unit.status == UNIT_ACTIVE && !service->is_locked)
		gate_note_remove(service->manager->site.runtime, service->record.name);
}

/* A stop and a start under one lock are a restart, as in a cold backup. An earlier stop was meant to last. */
bool gate_upholds_stop(const Service *service) {
	return service->spec->gate && service->is_locked && !service->stopped_under_lock;
}
