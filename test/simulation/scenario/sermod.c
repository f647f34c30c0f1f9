/* The lives and deaths of the daemon. */

#include "coverage.h"
#include "daemon/task.h"
#include "fakes/loop.h"
#include "fakes/store.h"
#include "scenario/scenario.h"
#include "trace.h"

Manager *sermod;

Service *sermod_service(const Unit *unit) {
	return sermod ? manager_find(sermod, unit->name) : NULL;
}

static void wish_for(const Setup *setup) {
	if (setup != wishes.setup)
		setup_trace(setup);
	wishes.setup = setup;
	wishes.setup_since = clock_now();
}

/* A switch that never reached the disk was never promised to outlast the daemon. */
static void forget_unstored_wishes(void) {
	if (!disk_panic())
		wishes.panic_since = 0;
	for (size_t i = 0; i < UNIT_COUNT; i++) {
		const ServiceRecord *record = disk_record(unit_names[i]);
		if (!record || !record->pause.on || record->pause.source != CHANGED_BY_CLI)
			wishes.paused_since[i] = 0;
	}
}

void sermod_start(const Setup *setup, bool store_opens) {
	trace("operator", "starts sermod");
	wish_for(setup);
	forget_unstored_wishes();
	world.store_opens = store_opens;
	oracle_on_daemon_start();
	world.daemon =
		proc_spawn((Proc){ .exe = "/simulated/sermod", .cgroup = "/system.slice/sermod.service" });
	sermod = manager_new(&(LoadOptions){}, setup->generation, NULL);
	oracle_on_configured();
}

void sermod_reload(const Setup *setup) {
	trace("operator", "reloads the configuration");
	if (oracle_is_waiting(oracle_count_operations()))
		cover("reload during an operation");
	wish_for(setup);
	manager_apply(sermod, setup->generation);
	oracle_on_configured();
}

static void bury(void) {
	hang_up_on_lock_clients();
	manager_free(MOVE(sermod));
	proc_exit(MOVE(world.daemon));
	loop_cause = NULL;
}

static void run_until_stopped(void) {
	usec_t deadline = clock_now() + MINUTE;

	manager_stop(sermod);
	while (!manager_has_stopped(sermod))
		if (!loop_step(deadline))
			violation("stuck-operation", "sermod does not stop");
}

void sermod_stop(void) {
	trace("operator", "stops sermod");
	if (oracle_is_waiting(oracle_count_operations()))
		cover("shutdown during an operation");
	run_until_stopped();
	bury();
}

/* It is taken apart in order, so that leaks still show, but with every way out of it closed. */
void sermod_crash(void) {
	trace("kernel", "KILLS SERMOD");
	oracle_on_crash();
	world.daemon_is_dead = true;
	manager_stop(sermod);
	tasks_abort(sermod);
	assert(manager_has_stopped(sermod));
	bury();
	world.daemon_is_dead = false;
}
