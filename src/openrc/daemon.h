#pragma once

/* The process that OpenRC has on record for a service, checked against /proc. */

#include "process/proc.h"

typedef enum Life {
	LIFE_UNTOLD, /* nothing is on record, as for an LSB script or a one-shot, or the record is in doubt */
	LIFE_RUNNING,
	LIFE_RESPAWNING, /* supervise-daemon runs, and has no child */
	LIFE_GONE,
} Life;

typedef struct Daemon {
	Life life;
	ProcessHandle main; /* these two are live, or zero */
	ProcessHandle supervisor;
	bool is_expected;      /* the service has started a command that is meant to stay */
	bool openrc_can_check; /* its `status` looks for that command, by a scan of /proc */
} Daemon;

/* `known` is an earlier result for the same run, or zero. `cgroup` is the service's, or NULL. */
Daemon daemon_find(const char *unit, const char *cgroup, const Daemon *known);
/* The pidfile on record, unless that is a supervisor's; or NULL. */
char *daemon_pidfile(const char *unit);

/* Whether the kernel's name for the process is that of the command, which may be a path. */
bool pid_is_named_after(pid_t pid, const char *command);
bool handle_is_live(ProcessHandle handle);
/* On clock_now(). */
usec_t handle_started_at(ProcessHandle handle);
