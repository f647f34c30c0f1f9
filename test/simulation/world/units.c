/* What systemd does with a service unit. */

#include "base/text.h"
#include "chance.h"
#include "coverage.h"
#include "fakes/backend.h"
#include "oracle/oracle.h"
#include "trace.h"

const char *const phase_names[] = {
	[PHASE_INACTIVE] = "inactive",
	[PHASE_FAILED] = "failed",
	[PHASE_ACTIVE] = "active",
	[PHASE_ACTIVATING] = "activating",
	[PHASE_DEACTIVATING] = "deactivating",
	[PHASE_RELOADING] = "reloading",
	[PHASE_AUTO_RESTART] = "activating",
};
const char *const order_names[] = { "", "start", "stop", "restart", "reload", "reset" };
const char *const flag_names[] = { "healthy", "valid", "busy", NULL };

Unit *unit_find(const char *name) {
	for (size_t i = 0; i < UNIT_COUNT; i++)
		if (streq(world.units[i].name, name))
			return &world.units[i];
	return NULL;
}

static void enter(Unit *unit, Phase phase) {
	if (phase == PHASE_ACTIVE && unit->phase <= PHASE_ACTIVATING)
		unit->active_at = clock_now();
	if (unit->phase == PHASE_ACTIVE && phase != PHASE_RELOADING)
		unit->stopping_at = clock_now();
	unit->phase = phase;
	unit->changed_at = clock_now();
	trace("systemd", "%s is %s%s%s", unit->name, phase_names[phase], unit->job ? ", with a job to " : "",
	      order_names[unit->job]);

	/* A few outlast the deadline of an operation. */
	if (unit_is_in_transition(unit))
		timer_set(unit->timer,
			  clock_now() + (chance_percent(3) ? MINUTE : chance_spread(15 * SECOND)));
	else
		timer_stop(unit->timer);
	backend_on_change(unit);
}

/* systemd announces the new state first, and the end of the job after it. */
static void end_job(Unit *unit, Phase phase, bool done) {
	enter(unit, phase);
	if (unit->job == ORDER_NONE)
		return;
	if (MOVE(unit->job) == ORDER_STOP)
		unit->journal.stopped_at = clock_now();
	backend_on_job_end(unit, done);
}

static void launch(Unit *unit) {
	/* Now and then the unit runs something that the configuration does not describe. */
	const char *exe = chance_percent(8) ? HELPER_EXE : SERVER_EXE;

	unit->run++;
	unit->run_began_at = clock_now();
	unit->journal = (UnitHistory){ .started_at = clock_now() };
	FOR_EACH (proc, world.living)
		if ((*proc)->unit == unit)
			(*proc)->outlived_stop_at = 0;
	unit->main = proc_spawn_in(unit, NULL, exe, SERVER_UID);
	if (chance_percent(60))
		proc_spawn_in(unit, unit->main, exe, SERVER_UID);
	if (chance_percent(15))
		proc_spawn_in(unit, unit->main, HELPER_EXE, SERVER_UID);
	if (chance_percent(10))
		proc_spawn_in(unit, unit->main, exe, OTHER_UID);
	if (chance_percent(10))
		proc_spawn_in(unit, unit->main, WORKLOAD_EXE, SERVER_UID);
	unit->flags[FLAG_HEALTHY] |= chance_percent(50);
}

static void end_processes(Unit *unit) {
	if (unit->main)
		proc_exit(MOVE(unit->main));

	for (size_t i = 0; i < world.ever.count; i++) {
		Proc *proc = world.ever.items[i];
		if (proc->unit != unit || !proc->alive)
			continue;
		if (!unit->leaves_children)
			proc_exit(proc);
		else if (chance_percent(50))
			proc_exit_within(proc, MINUTE);
	}
}

static void begin_start(Unit *unit) {
	launch(unit);
	enter(unit, PHASE_ACTIVATING);
}

void unit_on_main_exit(Unit *unit) {
	unit->main = NULL;
	if (unit->phase == PHASE_DEACTIVATING)
		return;
	end_processes(unit);
	end_job(unit, unit->restarts_itself && !world.shutting_down_since ? PHASE_AUTO_RESTART : PHASE_FAILED,
		false);
}

static void finish_stop(Unit *unit) {
	end_processes(unit);
	if (unit->job == ORDER_RESTART) {
		begin_start(unit);
		return;
	}

	oracle_on_stopped(unit);
	/* One that had to be killed ends as failed, though its job is done. */
	end_job(unit, chance_percent(10) ? PHASE_FAILED : PHASE_INACTIVE, true);
	if (unit->has_socket && chance_percent(60))
		timer_set(unit->timer, clock_now() + chance_spread(4 * SECOND));
}

static void on_timer(void *userdata) {
	Unit *unit = userdata;
	bool fails = chance_percent(world.weather.job_failures);

	switch (unit->phase) {
	case PHASE_INACTIVE:
	case PHASE_FAILED:
		trace("systemd", "a client connects to the socket of %s", unit->name);
		cover("socket activation");
		unit_order(unit, ORDER_START, BY_SYSTEM);
		break;
	case PHASE_AUTO_RESTART:
		begin_start(unit);
		break;
	case PHASE_ACTIVATING:
		if (fails)
			proc_exit(unit->main);
		else
			end_job(unit, PHASE_ACTIVE, true);
		break;
	case PHASE_RELOADING:
		end_job(unit, PHASE_ACTIVE, !fails);
		break;
	case PHASE_DEACTIVATING:
		finish_stop(unit);
		break;
	case PHASE_ACTIVE:
	case PHASE_COUNT:
		break;
	}
}

void unit_begin(Unit *unit, bool running) {
	unit->leaves_children = chance_percent(60);
	unit->restarts_itself = chance_percent(25);
	unit->has_socket = chance_percent(20);
	unit->can_reload = chance_percent(60);
	unit->flags[FLAG_HEALTHY] = unit->flags[FLAG_VALID] = true;
	unit->timer = timer_new(on_timer, unit);
	if (running)
		launch(unit);
	enter(unit, running ? PHASE_ACTIVE : PHASE_INACTIVE);
}

static bool has_nothing_to_do(const Unit *unit, Order order) {
	if (order == ORDER_START)
		return unit->phase == PHASE_ACTIVE || unit->phase == PHASE_RELOADING;
	return order == ORDER_STOP && unit_is_stopped(unit);
}

static void begin_job(Unit *unit) {
	if (unit->job == ORDER_STOP)
		unit->journal.stopping_at = clock_now();
	if (unit->job == ORDER_RELOAD)
		enter(unit, PHASE_RELOADING);
	else if (unit_is_stopped(unit) || (unit->job == ORDER_START && unit->phase == PHASE_AUTO_RESTART))
		begin_start(unit);
	else
		enter(unit, unit->job == ORDER_START ? PHASE_ACTIVATING : PHASE_DEACTIVATING);
}

static void stop_its_parts(const Unit *unit) {
	for (size_t i = 0; i < UNIT_COUNT; i++)
		if (world.units[i].part_of == unit)
			unit_order(&world.units[i], ORDER_STOP, BY_DEPENDENCY);
}

bool unit_order(Unit *unit, Order order, Orderer by) {
	if (order == ORDER_RESET && unit->phase == PHASE_FAILED)
		enter(unit, PHASE_INACTIVE);
	/* Even one with nothing to do is a job, whose end is announced. */
	if (order == ORDER_STOP && by != BY_SERMO && unit_is_stopped(unit)) {
		oracle_on_foreign_stop(unit);
		backend_on_job_end(unit, true);
	}
	/* Equal jobs merge, and Sermo hears of the end as that of its own. */
	if (order == unit->job && by == BY_SERMO)
		unit->job_by = by;
	if (order == ORDER_RESET || order == unit->job || has_nothing_to_do(unit, order))
		return true;
	if (order != ORDER_STOP && world.shutting_down_since)
		return false;
	if (order == ORDER_RELOAD && (unit->phase != PHASE_ACTIVE || !unit->can_reload))
		return false;

	/* A start has the mode "fail". A stop or a restart replaces what is pending. */
	if (unit->job != ORDER_NONE && order == ORDER_START)
		return false;
	if (unit->job != ORDER_NONE)
		backend_on_job_end(unit, false);
	unit->job = order;
	unit->job_by = by;
	begin_job(unit);
	if (order == ORDER_STOP && by == BY_ADMIN)
		stop_its_parts(unit);
	return true;
}
