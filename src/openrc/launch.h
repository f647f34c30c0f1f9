#pragma once

/*
 * Runs an init script through openrc-run, as rc-service does. Debian's rc-service would run an LSB script
 * directly, which takes no lock, sets no mark and joins no control group.
 *
 * The process is nothing of ours but our child: it has a session of its own, leaves our control
 * group, and finishes whether or not we are still there. What it starts inherits nothing from sermod.
 */

#include "base/clock.h"
#include "base/error.h"
#include "base/list.h"

/* `status` is the exit status, or -1 after a signal. `output` is the end of what a failed one wrote. */
typedef void (*LaunchFn)(int status, const char *output, void *userdata);

typedef struct LaunchRequest {
	const char *unit;
	const char *directory;      /* of its script */
	const char *const *actions; /* NULL-terminated */
	bool ignores_dependencies;
	bool keeps_output;
	usec_t timeout; /* after which it is killed; 0 for a job, which never is */
	LaunchFn done;
	void *userdata;
} LaunchRequest;

/* It stays in `launches` until its processes are reaped. It cannot be cancelled, and always calls back. */
int launch_script(List *launches, const LaunchRequest *request, Error *error);
/* Calls back as if they had been killed, but leaves the processes running. */
void launches_clear(List *launches);
