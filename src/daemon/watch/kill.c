#include "daemon/watch/kill.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io.h"
#include "base/quantity.h"
#include "base/text.h"
#include "daemon/watch/deeds.h"
#include "operation/surroundings.h"
#include "process/cgroup.h"
#include "process/signal.h"

#define EXIT_POLL (50 * MSEC)

typedef struct Hunt {
	Pending pending;
	Watch *watch;
	const WatchSpec *spec;   /* that called for it */
	const KillSpec *killing; /* within that: its `then.kill`, or its mount's */
	const Prey *prey;
	Timer *timer;
	Pending *looking; /* for an open maintenance window */
	int due;          /* the signal that waits for that */
	int sent;         /* the last signal, or 0 */
	usec_t deadline;
	CheckResult result; /* it has a message once the kill is over */
	CheckDoneFn done;
	void *userdata;
} Hunt;

bool prey_of_data(Arena *arena, const Data *data, Prey *ret) {
	const Datum *pid = data_find(data, "pid");
	const Datum *start = data_find(data, "start_ticks");
	const Datum *exe = data_find(data, "exe");
	const Datum *uid = data_find(data, "uid");

	if (!pid || !start || !exe || !uid)
		return false;
	*ret = (Prey){
		.handle = { (pid_t)pid->integer, (uint64_t)start->integer },
		.pidfd = pidfd_acquire((pid_t)pid->integer),
		.exe = arena_strdup(arena, exe->text ?: ""),
		.uid = (uid_t)uid->integer,
	};
	return true;
}

bool prey_of_incident(Arena *arena, const Incident *incident, Prey *ret) {
	const Datum *change = data_find(&incident->data, "change");

	return change && streq(change->text, "threshold") && prey_of_data(arena, &incident->data, ret);
}

void prey_release(Prey *prey) {
	fd_close(&prey->pidfd);
}

/* From the cache, so that a filesystem that hangs cannot hold up the loop. */
static bool examine_root(pid_t pid, struct statx *ret) {
	AUTO_FREE char *path = xformat("/proc/%d/root", pid);

	return statx(AT_FDCWD, path, AT_STATX_DONT_SYNC, STATX_INO, ret) == 0;
}

static bool has_our_root(pid_t pid) {
	struct statx ours;
	struct statx theirs;

	return examine_root(getpid(), &ours) && examine_root(pid, &theirs) &&
	       ours.stx_ino == theirs.stx_ino && ours.stx_dev_major == theirs.stx_dev_major &&
	       ours.stx_dev_minor == theirs.stx_dev_minor;
}

/* A container may share our PIDs, and a unit that is only sandboxed has mounts of its own. */
static bool is_contained(pid_t pid) {
	return !proc_shares_link(pid, "ns/pid") || (!proc_shares_link(pid, "ns/mnt") && !has_our_root(pid));
}

static bool is_member(const Service *service, pid_t pid, const char *cgroup) {
	return service->spec && (principal_live_pid(&service->principal) == pid ||
				 (service->unit.cgroup && path_is_within(cgroup, service->unit.cgroup)));
}

/* A lock stops every action on its service, whoever's idea that is. */
static char *service_objection(const Manager *manager, pid_t pid) {
	AUTO_FREE char *cgroup = NULL;

	if (cgroup_of_process(pid, &cgroup) < 0)
		return xstrdup("its control group cannot be read");
	LIST_FOR_EACH (Service, service, manager->services)
		if (is_member(service, pid, cgroup) && (service->task || service_is_locked(service)))
			return xformat("it belongs to %s, which is %s", service->record.name,
				       service->task ? "in an operation" : "locked");
	return NULL;
}

static const ServiceSpec *find_owner_with_windows(const Manager *manager, pid_t pid) {
	AUTO_FREE char *cgroup = NULL;

	if (cgroup_of_process(pid, &cgroup) < 0)
		return NULL;
	LIST_FOR_EACH (Service, service, manager->services)
		if (is_member(service, pid, cgroup) && service->spec->maintenance.count > 0)
			return service->spec;
	return NULL;
}

static bool is_by_hand(const Hunt *hunt) {
	return hunt->killing == &hunt->spec->mount.killing;
}

static bool is_still_wanted(const Hunt *hunt) {
	const Watch *watch = hunt->watch;
	const WatchSpec *spec = watch->spec;

	if (!spec || watch->manager->stopping)
		return false;
	if (is_by_hand(hunt))
		return spec->enabled && spec->mount.action &&
		       spec->mount.action->fingerprint == hunt->spec->mount.action->fingerprint;
	return watch_is_monitored(watch) && !spec->dry_run &&
	       deed_is_still_wanted(watch, hunt->spec, DEED_KILL);
}

/* Asked before each signal. `surroundings` is NULL if no maintenance window can apply. */
static char *objection(const Hunt *hunt, const Surroundings *surroundings) {
	const Watch *watch = hunt->watch;
	pid_t pid = hunt->prey->handle.pid;
	AUTO_FREE char *own_exe = NULL;

	if (watch->manager->panic.on && !is_by_hand(hunt))
		return xstrdup("panic mode is on");
	if (!is_still_wanted(hunt))
		return xstrdup("the watch no longer calls for it");
	if (!*hunt->prey->exe)
		return xstrdup("identity unproven");
	if (proc_read_link(getpid(), "exe", &own_exe) < 0 || streq(own_exe, hunt->prey->exe))
		return xstrdup("it is Sermo itself");
	/* There the same path is another program, and the same number another user. */
	if (is_contained(pid))
		return xstrdup("it runs in a container");
	if (surroundings && surroundings->maintenance_until > clock_wall())
		return xstrdup("its service is in a maintenance window");
	if (surroundings && !surroundings->known)
		return xstrdup("it is not known whether its service is in a maintenance window");
	return service_objection(watch->manager, pid);
}

static const char *signal_name(int number) {
	return number == SIGKILL ? "SIGKILL" : "SIGTERM";
}

static void send_due_signal(Hunt *hunt, const Surroundings *surroundings) {
	const Prey *prey = hunt->prey;
	int number = hunt->due;
	const SignalTarget target = { prey->handle, prey->pidfd, prey->exe, prey->uid };
	AUTO_FREE char *why_not = objection(hunt, surroundings);
	const char *earlier = hunt->sent ? "it outlived SIGTERM; " : "";
	Error error;

	if (why_not) {
		check_conclude(&hunt->result, CHECK_NOT_OK, "%sskipped signal to pid %d: %s", earlier,
			       prey->handle.pid, why_not);
	} else if (process_signal(&target, number, &error) < 0) {
		check_conclude(&hunt->result, CHECK_NOT_OK, "%s%s", earlier, error.message);
	} else {
		hunt->sent = number;
		check_add_text(&hunt->result, "signal", signal_name(number));
		hunt->deadline = clock_now() + (number == SIGKILL ? hunt->killing->kill_timeout
								  : hunt->killing->term_timeout);
	}
}

static bool has_ended(const Prey *prey) {
	ProcessStat stat;

	int r = proc_read_stat(prey->handle.pid, &stat);
	return r == -ESRCH || (r >= 0 && (stat.dead || !handle_equals(stat.handle, prey->handle)));
}

static void on_looked_around(const Surroundings *surroundings, void *userdata) {
	Hunt *hunt = userdata;

	hunt->looking = NULL;
	if (!has_ended(hunt->prey))
		send_due_signal(hunt, surroundings);
	timer_set(hunt->timer, 0);
}

/* A maintenance window binds no person. */
static void send_signal(Hunt *hunt, int number) {
	const Manager *manager = hunt->watch->manager;
	const ServiceSpec *owner =
		is_by_hand(hunt) ? NULL : find_owner_with_windows(manager, hunt->prey->handle.pid);

	hunt->due = number;
	if (owner)
		hunt->looking = surroundings_look(&manager->site, owner, on_looked_around, hunt);
	else
		send_due_signal(hunt, NULL);
}

static void advance(Hunt *hunt) {
	const Prey *prey = hunt->prey;
	bool is_overdue = clock_now() >= hunt->deadline;

	if (has_ended(prey) && hunt->sent)
		check_conclude(&hunt->result, CHECK_OK, "pid %d (%s) ended after %s", prey->handle.pid,
			       prey->exe, signal_name(hunt->sent));
	else if (has_ended(prey))
		check_conclude(&hunt->result, CHECK_NOT_OK, "skipped signal to pid %d: already exited",
			       prey->handle.pid);
	else if (!hunt->sent)
		send_signal(hunt, hunt->killing->signal);
	else if (is_overdue && hunt->sent == SIGTERM && hunt->killing->escalate)
		send_signal(hunt, SIGKILL);
	else if (is_overdue)
		check_conclude(&hunt->result, CHECK_NOT_OK, "pid %d (%s) is still running after %s",
			       prey->handle.pid, prey->exe, signal_name(hunt->sent));
}

static void cancel(Pending *pending) {
	Hunt *hunt = CONTAINER_OF(pending, Hunt, pending);

	pending_cancel(&hunt->looking);
	timer_free(hunt->timer);
	check_result_clear(&hunt->result);
	free(hunt);
}

static void on_timer(void *userdata) {
	Hunt *hunt = userdata;

	if (!hunt->result.message)
		advance(hunt);
	if (hunt->looking)
		return;
	if (!hunt->result.message) {
		timer_set(hunt->timer, clock_now() + EXIT_POLL);
		return;
	}
	hunt->done(&hunt->result, PACE_UNKNOWN, hunt->userdata);
	cancel(&hunt->pending);
}

static Pending *start(Watch *watch, const WatchSpec *spec, const KillSpec *killing, const Prey *prey,
		      CheckDoneFn done, void *userdata) {
	Hunt *hunt = NEW(Hunt);

	*hunt = (Hunt){ .pending.cancel = cancel,
			.watch = watch,
			.spec = spec,
			.killing = killing,
			.prey = prey,
			.timer = timer_new(on_timer, hunt),
			.done = done,
			.userdata = userdata };
	timer_set(hunt->timer, 0);
	return &hunt->pending;
}

Pending *kill_start(Watch *watch, const WatchSpec *spec, const Prey *prey, CheckDoneFn done, void *userdata) {
	return start(watch, spec, &spec->killing, prey, done, userdata);
}

Pending *kill_blocker(Watch *watch, const WatchSpec *spec, const Prey *prey, CheckDoneFn done,
		      void *userdata) {
	return start(watch, spec, &spec->mount.killing, prey, done, userdata);
}
