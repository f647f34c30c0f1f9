#include "daemon/own-strays.h"

#include <signal.h>
#include <unistd.h>

#include "base/io.h"
#include "base/text.h"
#include "daemon/event-log.h"
#include "process/cgroup.h"
#include "process/signal.h"

/* Started by hand, we are in somebody else's unit: cron's, say, or the SSH server's. */
static bool is_our_unit(const BackendType *backend, const char *cgroup) {
	AUTO(unit_state_clear) UnitState unit = {};
	Inspector *inspector = NULL;

	if (!ends_with(cgroup, ".service") || backend->inspector_open(&inspector, NULL) < 0)
		return false;
	backend->inspect(inspector, strrchr(cgroup, '/') + 1, &unit, NULL);
	backend->inspector_close(inspector);
	return unit.main_pid == getpid() && streq(unit.cgroup, cgroup);
}

static void terminate(Manager *manager, pid_t pid, const char *cgroup) {
	AUTO(process_clear) Process process = {};
	AUTO_FREE char *its_cgroup = NULL;
	Error error;

	/* The group is read second, so that it is known of the very process whose start time we hold. */
	if (process_read(pid, &process) < 0 || !process.exe || cgroup_of_process(pid, &its_cgroup) < 0 ||
	    !path_is_within(its_cgroup, cgroup))
		return;

	const SignalTarget target = {
		.handle = process.stat.handle, .pidfd = -1, .exe = process.exe, .uid = process.uid
	};
	if (process_signal(&target, SIGTERM, &error) < 0)
		event_log(manager, (Event){ .kind = EVENT_ERROR }, "A leftover in Sermo's own unit stays: %s",
			  error.message);
	else
		event_log(manager, (Event){ .kind = EVENT_KILL },
			  "Sent SIGTERM to pid %d (%s), a leftover in Sermo's own unit", pid, process.exe);
}

void reap_own_strays(Manager *manager, const BackendType *backend) {
	AUTO_FREE char *cgroup = NULL;
	Pids members = {};

	if (cgroup_of_process(getpid(), &cgroup) >= 0 && cgroup_members(cgroup, &members) >= 0 &&
	    members.count > 1 && is_our_unit(backend, cgroup))
		FOR_EACH (pid, members)
			if (*pid != getpid())
				terminate(manager, *pid, cgroup);
	free(members.items);
}
