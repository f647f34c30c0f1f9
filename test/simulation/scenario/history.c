/* One history: moves at random moments, then calm, in which everything must come to an end. */

#include "chance.h"
#include "fakes/loop.h"
#include "fakes/runtime.h"
#include "fakes/store.h"
#include "scenario/scenario.h"
#include "trace.h"

#define MOVES 40
/* Beyond the slowest stop and the slowest start, with every wait between them. */
#define OPERATION_MAX (5 * MINUTE)

/* Most moves should land inside an operation, also inside one that a rule begins meanwhile. */
static void wait_for_the_next_move(void) {
	size_t n_operations = oracle_count_operations();
	bool is_busy = oracle_is_waiting(n_operations);
	usec_t until = clock_now() + (is_busy ? chance_spread(12 * SECOND) : chance_between(0, 12 * SECOND));

	while (loop_step(until)) {
		if (oracle_count_operations() == n_operations)
			continue;
		n_operations = oracle_count_operations();
		usec_t soon = clock_now() + chance_spread(4 * SECOND);
		until = MIN(until, soon);
	}
}

static void pass_time(usec_t duration) {
	usec_t until = clock_now() + duration;

	while (loop_step(until))
		continue;
}

static void wait_for_operations(void) {
	size_t count = oracle_count_operations();
	usec_t deadline = clock_now() + OPERATION_MAX;

	while (oracle_is_waiting(count))
		if (!loop_step(deadline))
			violation("stuck-operation", "an operation does not end");
}

static void calm_down(void) {
	trace("world", "all trouble ends");
	world.weather = (Weather){};
	world.shutting_down_since = world.upgrading_since = 0;
	wait_for_operations();
	if (sermod && !world.store_opens)
		sermod_stop();
	if (sermod)
		sermod_reload(setup_with_all());
	else
		sermod_start(setup_with_all(), true);

	while (world.units[UNIT_DB].job == ORDER_STOP || world.units[UNIT_TWIN].job == ORDER_STOP)
		pass_time(SECOND);
	pass_time(10 * SECOND);
	wait_for_operations();
	oracle_on_calm();
	sermod_stop();
}

void history_run(uint64_t seed) {
	chance_seed(seed);
	loop_reset();
	world_begin();
	sermod_start(setup_pick(), true);

	for (unsigned i = 0; i < MOVES; i++) {
		if (!sermod && chance_percent(70)) {
			pass_time(chance_spread(5 * SECOND));
			sermod_start(chance_percent(90) ? wishes.setup : setup_pick(), chance_percent(93));
		}
		wait_for_the_next_move();
		make_a_move();
	}
	calm_down();

	oracle_reset();
	world_end();
	disk_erase();
	runtime_erase();
	if (loop_count_sources() > 0)
		violation("leak", "%zu timers have outlived the daemon", loop_count_sources());
}
