#include "unit.h"

#include <unistd.h>

typedef struct Memory {
	const char *yaml;
	const Buffer *bytes;
} Memory;

static usec_t simulated_now;
static Discovery discovery;
static struct {
	Memory *items;
	size_t count;
} memories;

/* The linker sends this program's calls here; see meson.build. */
usec_t __real_clock_now(void);
usec_t __wrap_clock_now(void);

usec_t __wrap_clock_now(void) {
	return simulated_now ?: __real_clock_now();
}

void pass_time(usec_t span) {
	simulated_now += span;
}

uint64_t ticks_now(void) {
	return simulated_now * sysconf(_SC_CLK_TCK) / SECOND;
}

void unit_select(const char *selectors) {
	discovery.identity = simulate_identity(selectors, NULL);
}

void unit_set_up(void) {
	simulate_host();
	simulated_now = DAY;
	discovery = (Discovery){ .main_pid = 10, .cgroup = OWN_CGROUP, .under_systemd = true, .asked_at = 1 };
	unit_select(NULL);
	test_write("proc/meminfo", "MemTotal: 4194304 kB\nMemFree: 1 kB\nMemAvailable: 1048576 kB\n"
				   "SwapCached: 9 kB\nSwapTotal: 1048576 kB\nSwapFree: 786432 kB\n");
	test_write("proc/stat", "cpu  0 0 0 0 0 0 0 0 0 0\ncpu0 0\ncpu1 0\ncpu2 0\ncpu3 0\nintr 0\n");
	test_write("proc/loadavg", "0.50 1.25 7250.50 1/100 999\n");
}

static Memory *memory_of(const char *yaml) {
	FOR_EACH (memory, memories)
		if (streq(memory->yaml, yaml))
			return memory;

	Memory *memory = ARENA_PUSH(test_arena(), memories);
	memory->yaml = yaml;
	return memory;
}

const CheckResult *run_on_unit(const char *yaml) {
	Memory *memory = memory_of(yaml);
	const CheckContext context = { .service = "web", .discovery = &discovery, .memory = memory->bytes };

	const CheckResult *result = run_check_in(&context, yaml);
	if (result->memory.size > 0)
		memory->bytes = &result->memory;
	return result;
}
