#include "daemon/metronome.h"

#include <criterion/criterion.h>
#include <unistd.h>

#include "base/bus.h"

#define TURNS_MAX 200

typedef struct Target {
	Tick tick;
	Metronome *metronome;
	unsigned n_cycles;
} Target;

static void count(void *userdata) {
	++*(unsigned *)userdata;
}

/* Its next cycle is due before this one has ended. */
static void overrun(void *userdata) {
	Target *target = userdata;

	target->n_cycles++;
	tick_set(&target->tick, target->metronome, clock_now());
	usleep(20 * MSEC);
}

static void run_until(const unsigned *counter, unsigned goal) {
	AUTO(sd_event_unref) sd_event *event = NULL;

	cr_assert_geq(sd_event_default(&event), 0);
	for (unsigned turn = 0; *counter < goal; turn++) {
		cr_assert_lt(turn, TURNS_MAX);
		cr_assert_geq(sd_event_run(event, UINT64_MAX), 0);
	}
}

Test(metronome, fires_each_tick_of_a_moment_once_unless_it_was_stopped_or_moved) {
	Metronome *metronome = metronome_new();
	usec_t now = clock_now();
	unsigned fired[4] = {};
	Tick ticks[COUNT(fired)];

	for (size_t i = 0; i < COUNT(ticks); i++) {
		ticks[i] = (Tick){ .fired = count, .userdata = &fired[i] };
		tick_set(&ticks[i], metronome, now);
	}
	tick_stop(&ticks[1]);
	tick_set(&ticks[2], metronome, now + HOUR);

	run_until(&fired[3], 1);

	cr_expect(fired[0] == 1 && fired[1] == 0 && fired[2] == 0 && fired[3] == 1);
	tick_stop(&ticks[2]);
	metronome_free(metronome);
}

Test(metronome, cycles_that_never_end_still_leave_clients_a_turn_and_then_go_on) {
	Target target = { .tick = { .fired = overrun, .userdata = &target }, .metronome = metronome_new() };
	unsigned n_served = 0;
	Timer *client = timer_new(count, &n_served);

	timer_set_priority(client, PRIORITY_CLIENT);
	timer_set(client, 0);
	tick_set(&target.tick, target.metronome, 0);

	run_until(&n_served, 1);
	run_until(&target.n_cycles, target.n_cycles + 1);

	tick_stop(&target.tick);
	timer_free(client);
	metronome_free(target.metronome);
}
