#pragma once

/* Runs a check again and again on a simulated unit whose main process is pid 10, as the daemon would. */

#include "../process/simulated.h"
#include "fixture.h"

#define WEB "/fake/web"
/* A process in the unit's control group. */
#define MEMBER(...) SIMULATE(.cgroup = OWN_CGROUP, __VA_ARGS__)

/* An empty unit on a host with 4 CPUs, 4 GiB of memory and 1 GiB of swap. The clock stands still. */
void unit_set_up(void);
void unit_select(const char *selectors);
void pass_time(usec_t span);
/* The start time of a process that is born now. */
uint64_t ticks_now(void);

/* Each definition keeps its own memory. */
const CheckResult *run_on_unit(const char *yaml);
#define expect_on_unit(yaml, status, message) expect_result(yaml, run_on_unit(yaml), status, message)
