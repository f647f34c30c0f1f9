#include "world/world.h"

#include "chance.h"
#include "fakes/kernel.h"

World world;
const char *const unit_names[] = { "db", "twin" };

/* Most histories have few kinds of trouble, or no operation would get far. */
static unsigned sometimes(unsigned percent) {
	return chance_percent(30) ? percent : 0;
}

static void choose_weather(Weather *weather) {
	weather->slowness = chance_percent(60) ? 30 : 0;
	weather->worker_failures = sometimes(4);
	weather->store_failures = sometimes(20);
	weather->lost_queries = sometimes(3);
	weather->lost_replies = sometimes(25);
	weather->job_failures = sometimes(20);
	weather->pid_races = sometimes(25);
}

void world_begin(void) {
	world = (World){
		.units = {
			[UNIT_DB] = { unit_names[UNIT_DB], "/system.slice/db.service" },
			/* A sibling whose name begins with the other's whole name. */
			[UNIT_TWIN] = { unit_names[UNIT_TWIN], "/system.slice/db.service-twin.service" },
		},
		.last_pid = 99,
	};
	choose_weather(&world.weather);
	if (chance_percent(25))
		world.units[UNIT_TWIN].part_of = &world.units[UNIT_DB];

	proc_spawn((Proc){ .pid = 1, .exe = "/simulated/init", .cgroup = "/init.scope" });
	if (chance_percent(30))
		proc_spawn((Proc){
			.exe = SERVER_EXE, .uid = SERVER_UID, .cgroup = "/user.slice/session-1.scope" });
	for (size_t i = 0; i < UNIT_COUNT; i++)
		unit_begin(&world.units[i], chance_percent(90));
}

void world_end(void) {
	kernel_reset();
	for (size_t i = 0; i < UNIT_COUNT; i++)
		timer_free(world.units[i].timer);
	FOR_EACH (proc, world.ever) {
		timer_free((*proc)->exit);
		free(*proc);
	}
	free(world.ever.items);
	free(world.living.items);
	world = (World){};
}
