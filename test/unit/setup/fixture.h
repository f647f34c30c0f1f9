#pragma once

/* A configuration and a catalog in the test's directory, and an init system that has whatever units it is
 * told. */

#include "../process/simulated.h"
#include "setup/existing.h"

/* Writes etc/sermo.yml: `global`, and `more_paths` among the keys of `paths`. */
LoadOptions fixture_configure(const char *global, const char *more_paths);
/* The same, loaded. It lives until the test ends. */
Existing *fixture_load(const char *global, const char *more_paths);
/* "(missing)" if it is. */
const char *fixture_read(const char *name);
/* The names in a directory, with blanks between them. */
const char *fixture_list(const char *name);

extern const BackendType fixture_backend;
/* An active unit whose control group is /system.slice/NAME. */
UnitState *fixture_unit(const char *name, pid_t main_pid);
#define IN_UNIT(name) .cgroup = "/system.slice/" name ".service"

/* Above the highest that the kernel hands out, so that none is this process's own. */
#define PID(number) (5000000 + (number))
/* Simulates a process that was started `number` ticks after the boot. A `parent` of 0 is PID 1. */
#define RUN(number, parent, ...)                                                                             \
	SIMULATE(.pid = PID(number), .ppid = (parent) ? PID(parent) : 1, .start_ticks = (number), __VA_ARGS__)

/* simulate_host(), with this process on it as sermod. Its parent is `parent`. */
void fixture_host(pid_t parent);
/* The process listens on that TCP port of 127.0.0.1. */
void fixture_listen(pid_t pid, unsigned port);
