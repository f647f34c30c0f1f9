/* What operators, administrators and bad luck do. */

#include "chance.h"
#include "daemon/task.h"
#include "fakes/loop.h"
#include "scenario/scenario.h"
#include "trace.h"

static const Caller root = { .uid = 0 };

static void operate(Unit *unit) {
	static const Action actions[] = { ACTION_START,   ACTION_START,   ACTION_STOP,    ACTION_STOP,
					  ACTION_RESTART, ACTION_RESTART, ACTION_RESTART, ACTION_RELOAD,
					  ACTION_RELOAD,  ACTION_REAP,    ACTION_REAP,    ACTION_REPAIR };
	Action action = actions[chance_below(COUNT(actions))];
	Service *service = sermod_service(unit);

	if (!service)
		return;
	wishes.is_asking = true;
	task_start(service, action, &root, true, NULL, NULL);
	wishes.is_asking = false;
}

static void use_systemctl(Unit *unit) {
	Order order = ORDER_START + chance_below(ORDER_RESET);

	trace("admin", "systemctl %s %s", order_names[order], unit->name);
	unit_order(unit, order, BY_ADMIN);
}

static void set_flag(Unit *unit, Flag flag, bool is_up) {
	if (unit->flags[flag] != is_up)
		trace("world", "%s is %s %s", unit->name, is_up ? "now" : "no longer", flag_names[flag]);
	unit->flags[flag] = is_up;
}

static void flip_health(Unit *unit) {
	set_flag(unit, FLAG_HEALTHY, chance_percent(15));
}

static void flip_preflight(Unit *unit) {
	set_flag(unit, FLAG_VALID, chance_percent(65));
}

static void flip_guard(Unit *unit) {
	set_flag(unit, FLAG_BUSY, chance_percent(35));
}

static Proc *pick_process(const Unit *unit) {
	Proc *picked = NULL;
	unsigned seen = 0;

	FOR_EACH (proc, world.living)
		if ((*proc)->unit == unit && chance_below(++seen) == 0)
			picked = *proc;
	return picked;
}

static void crash_the_server(Unit *unit) {
	if (unit->main)
		proc_exit(unit->main);
}

static void recycle_a_pid(Unit *unit) {
	Proc *proc = pick_process(unit);

	if (proc)
		proc_recycle(proc);
}

static void fork_a_process(Unit *unit) {
	if (unit->main)
		proc_spawn_in(unit, chance_percent(30) ? unit->main : NULL,
			      chance_percent(50) ? unit->main->exe : HELPER_EXE, SERVER_UID);
}

static void replace_the_binary(Unit *unit) {
	trace("world", "the executables of %s are replaced", unit->name);
	FOR_EACH (proc, world.living)
		(*proc)->exe_deleted |= (*proc)->unit == unit;
}

static void flip_panic(Unit *unit) {
	bool on = wishes.panic_since == 0 && chance_percent(50);

	wishes.panic_since = on ? clock_now() : 0;
	manager_set_panic(sermod, on, &root, NULL, NULL);
}

static void flip_pause(Unit *unit) {
	usec_t *since = &wishes.paused_since[unit_index(unit)];
	Service *service = sermod_service(unit);
	bool on = *since == 0 && chance_percent(40);

	if (!service)
		return;
	trace("operator", "%s %s", on ? "pauses" : "monitors", unit->name);
	*since = on ? clock_now() : 0;
	if (!on)
		oracle_on_monitor(unit);
	service_set_paused(service, on, CHANGED_BY_CLI);
}

static void flip_upgrade(Unit *unit) {
	bool on = world.upgrading_since == 0 && chance_percent(30);

	if (on || world.upgrading_since != 0)
		trace("dpkg", "%s its lock", on ? "takes" : "releases");
	world.upgrading_since = on ? clock_now() : 0;
	if (on)
		oracle_on_upheaval();
	if (on && chance_percent(50))
		unit_order(unit, ORDER_STOP, BY_SYSTEM);
}

/* One that goes on to the end would only cut the history short. */
static void flip_shutdown(Unit *unit) {
	bool on = world.shutting_down_since == 0 && chance_percent(15);

	if (on || world.shutting_down_since != 0)
		trace("systemd", "%s", on ? "begins to shut the host down" : "calls the shutdown off");
	world.shutting_down_since = on ? clock_now() : 0;
	if (!on)
		return;
	oracle_on_upheaval();
	unit_order(unit, ORDER_STOP, BY_SYSTEM);
}

static void step_the_clock(Unit *unit) {
	usec_t by = chance_percent(50) ? -DAY : 365 * DAY;

	trace("world", "the wall clock steps %s", by < 0 ? "back a day" : "forward a year");
	loop_step_wall_clock(by);
}

static void reload_sermod(Unit *unit) {
	sermod_reload(setup_pick());
}

static void stop_sermod(Unit *unit) {
	sermod_stop();
}

static void crash_sermod(Unit *unit) {
	sermod_crash();
}

static const struct {
	unsigned weight;
	void (*make)(Unit *unit);
	bool needs_daemon;
} moves[] = {
	{ 26, operate },           { 6, use_systemctl },       { 14, flip_health },
	{ 4, flip_preflight },     { 4, flip_guard },          { 3, crash_the_server },
	{ 3, recycle_a_pid },      { 4, fork_a_process },      { 1, replace_the_binary },
	{ 4, take_a_lock },        { 8, end_a_lock },          { 4, flip_panic, true },
	{ 4, flip_pause },         { 5, flip_upgrade },        { 6, flip_shutdown },
	{ 1, step_the_clock },     { 3, reload_sermod, true }, { 2, stop_sermod, true },
	{ 5, crash_sermod, true },
};

void make_a_move(void) {
	Unit *unit = &world.units[chance_percent(70) ? UNIT_DB : UNIT_TWIN];
	unsigned total = 0;
	size_t i = 0;

	for (size_t j = 0; j < COUNT(moves); j++)
		total += moves[j].weight;
	for (unsigned left = chance_below(total); left >= moves[i].weight; i++)
		left -= moves[i].weight;
	if (sermod || !moves[i].needs_daemon)
		moves[i].make(unit);
}
