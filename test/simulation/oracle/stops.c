/* What a person has stopped stays stopped, and what went down with another unit waits for that. */

#include <string.h>

#include "coverage.h"
#include "oracle/deed.h"
#include "trace.h"

/* A unit that is stopped this soon after the one that it is part of may have been taken along. */
#define TOGETHER (5 * SECOND)

typedef struct Stop {
	usec_t at; /* 0 if nothing is promised */
	unsigned run;
	bool by_dependency;

	bool store_failed;
	bool job_forgotten; /* by a daemon that could not know that it is Sermo's own */
} Stop;

static Stop stops[UNIT_COUNT];

void stops_reset(void) {
	memset(stops, 0, sizeof stops);
}

static Stop *stop_of(const Unit *unit) {
	return &stops[unit_index(unit)];
}

static void promise(const Unit *unit, bool by_dependency) {
	Stop *stop = stop_of(unit);

	stop->at = clock_now();
	stop->run = unit->run;
	stop->by_dependency = by_dependency;
}

static void mark_survivors(const Unit *unit) {
	FOR_EACH (proc, world.living)
		if ((*proc)->unit == unit && (*proc)->outlived_stop_at == 0)
			(*proc)->outlived_stop_at = clock_now();
}

void oracle_on_stopped(const Unit *unit) {
	bool is_upheaval = world.shutting_down_since != 0 || world.upgrading_since != 0;

	if (!MOVE(stop_of(unit)->job_forgotten) && unit->job_by == BY_SERMO)
		mark_survivors(unit);
	if (is_upheaval || (unit->job_by != BY_ADMIN && unit->job_by != BY_DEPENDENCY))
		return;
	promise(unit, unit->job_by == BY_DEPENDENCY);
	if (unit->job_by == BY_ADMIN)
		cover(world.daemon ? "stopped by an administrator"
				   : "stopped by an administrator while no daemon ran");
}

void stops_on_result(const Deed *deed, const Outcome *outcome) {
	if (deed->action == ACTION_STOP && !deed->automatic && outcome->status == STATUS_OK &&
	    unit_is_stopped(deed->unit) && deed->unit->run_began_at < deed->began_at)
		promise(deed->unit, false);
}

void oracle_on_upheaval(void) {
	for (size_t i = 0; i < UNIT_COUNT; i++)
		stops[i].at = 0;
}

/* Whoever resumes a stopped service wants its rules to apply. */
void oracle_on_monitor(const Unit *unit) {
	stop_of(unit)->at = 0;
}

void stops_on_store_failure(const Unit *unit) {
	stop_of(unit)->store_failed = true;
}

/* A daemon cannot be held to what a broken disk kept from it. */
void oracle_on_daemon_start(void) {
	for (size_t i = 0; i < UNIT_COUNT; i++) {
		if (!stops[i].store_failed && world.store_opens)
			continue;
		stops[i] = (Stop){ .store_failed = !world.store_opens,
				   .job_forgotten = world.units[i].job == ORDER_STOP };
		FOR_EACH (proc, world.living)
			if ((*proc)->unit == &world.units[i])
				(*proc)->outlived_stop_at = 0;
	}
}

/* Whether its stop can be put down to the unit that it is part of, and that has been back since. */
static bool may_follow_its_whole(const Unit *unit, const Stop *stop) {
	const Unit *whole = unit->part_of;

	if (!whole || whole->changed_at < stop->at)
		return whole && whole->phase == PHASE_ACTIVE &&
		       whole->changed_at > unit->stopping_at - TOGETHER;
	return whole->active_at > unit->stopping_at || whole->phase == PHASE_ACTIVE || !stop->by_dependency;
}

static bool is_personal(const Deed *deed) {
	return !deed->automatic && !deed->resumes;
}

static bool starts_for_a_person(const Deed *deed) {
	return is_personal(deed) && deed->action != ACTION_STOP && deed->action != ACTION_REAP &&
	       deed->action != ACTION_RELOAD;
}

/* Nothing tells a stop that comes on the heels of an interrupted restart's intent from the restart's own. */
static bool may_be_our_own(const Unit *unit) {
	FOR_EACH (entry, deeds) {
		const Deed *deed = *entry;
		if (deed->unit == unit && deed->action == ACTION_RESTART &&
		    deed->charged_at > unit->run_began_at &&
		    unit->journal.stopping_at < deed->charged_at + MINUTE)
			return true;
	}
	return false;
}

void stops_on_act(const Deed *deed) {
	const Unit *unit = deed->unit;
	Stop *stop = stop_of(unit);

	if (starts_for_a_person(deed))
		stop->at = 0;
	if (is_personal(deed) || stop->run != unit->run || !is_old_news(stop->at))
		return;
	if (may_follow_its_whole(unit, stop) || (deed->resumes && may_be_our_own(unit)))
		return;
	if (stop->by_dependency)
		violation("dependency", "#%u does not wait for %s", deed->number, unit->part_of->name);
	violation("stays-stopped", "#%u acts on %s, which was stopped by hand", deed->number, unit->name);
}
