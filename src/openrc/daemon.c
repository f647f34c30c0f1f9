#include "openrc/daemon.h"

#include "base/io.h"
#include "base/stream.h"
#include "base/text.h"
#include "openrc/layout.h"
#include "process/cgroup.h"
#include "process/pidfile.h"
#include "process/usage.h"

#define SUPERVISOR "supervise-daemon"
/* The kernel keeps this much of a program's name. */
#define COMM_LENGTH_MAX 15
/* File times and start times come from different, coarse clocks. */
#define CLOCK_SLACK (1 * SECOND)

/* What the PID in a pidfile is. */
typedef enum Claim {
	CLAIM_FALSE, /* dead, garbage, or someone else's */
	CLAIM_LATE,  /* younger than the file: recycled, unless the wall clock was stepped */
	CLAIM_TRUE,
} Claim;

typedef struct Record {
	char *pidfile;
	char *command;
	bool supervised;
	bool in_daemons; /* OpenRC's own start-stop-daemon wrote it; Debian uses dpkg's */
} Record;

static void record_clear(Record *record) {
	free(record->pidfile);
	free(record->command);
}
DEFINE_AUTO_CLEAR(Record, record_clear)

bool handle_is_live(ProcessHandle handle) {
	ProcessStat stat;
	return handle.pid > 0 && usage_read_stat(handle, &stat) >= 0 && !stat.dead;
}

usec_t handle_started_at(ProcessHandle handle) {
	return ticks_to_usec(handle.start_ticks);
}

static char *read_option(const char *unit, const char *name) {
	AUTO_FREE char *value = openrc_read_line(STATE_DIR "/options/%s/%s", unit, name);
	return is_empty(value) ? NULL : MOVE(value);
}

static void read_first_daemon(const char *unit, Record *record) {
	AUTO_FREE char *path = openrc_path(STATE_DIR "/daemons/%s/001", unit);
	AUTO(buffer_clear) Buffer text = {};

	record->in_daemons = read_file(path, 65536, &text) >= 0;
	char *rest = text.data;
	for (const char *line; (line = strsep(&rest, "\n"));) {
		const char *pidfile = after_prefix(line, "pidfile=");
		const char *command = after_prefix(line, "exec=");
		if (!record->pidfile && !is_empty(pidfile))
			record->pidfile = xstrdup(pidfile);
		if (!record->command && !is_empty(command))
			record->command = xstrdup(command);
	}
}

static Record read_record(const char *unit) {
	AUTO_FREE char *respawn_max = read_option(unit, "respawn_max");
	AUTO_FREE char *chroot = read_option(unit, "chroot");
	Record record = {
		.pidfile = read_option(unit, "pidfile"),
		.command = read_option(unit, "command"),
		.supervised = respawn_max,
	};

	read_first_daemon(unit, &record);
	if (record.pidfile && chroot && !record.supervised)
		replace_string(&record.pidfile, xformat("%s/%s", chroot, record.pidfile));
	return record;
}

char *daemon_pidfile(const char *unit) {
	AUTO(record_clear) Record record = read_record(unit);

	return record.supervised ? NULL : MOVE(record.pidfile);
}

static bool is_remote_type(const char *type) {
	static const char *const prefixes[] = { "nfs",  "fuse", "cifs",    "smb",    "9p",      "autofs",
						"ceph", "afs",  "gluster", "lustre", "virtiofs" };

	for (size_t i = 0; i < COUNT(prefixes); i++)
		if (after_prefix(type, prefixes[i]))
			return true;
	return false;
}

/* This runs on the loop, which a file on a dead server would stop for good. */
static bool may_block(const char *path) {
	AUTO_FREE char *normal = path_normalize(path);
	AUTO_FREE char *mounts_path = openrc_path("/proc/self/mounts");
	AUTO(endmntent) FILE *mounts = normal ? setmntent(mounts_path, "re") : NULL;
	struct mntent mount;
	char strings[4096];

	while (mounts && getmntent_r(mounts, &mount, strings, sizeof strings))
		if (is_remote_type(mount.mnt_type) && !streq(mount.mnt_dir, "/") &&
		    path_is_within(normal, mount.mnt_dir))
			return true;
	return !normal;
}

bool pid_is_named_after(pid_t pid, const char *command) {
	AUTO_FREE char *comm = NULL;
	const char *slash = strrchr(command, '/');

	if (proc_read_text(pid, "comm", 64, &comm) < 0)
		return false;
	return strncmp(text_trim(comm), slash ? slash + 1 : command, COMM_LENGTH_MAX) == 0;
}

static bool read_live_process(const char *pidfile, ProcessStat *ret) {
	AUTO_FREE char *path = openrc_path("%s", pidfile);
	pid_t pid;

	return pidfile_read(path, &pid) >= 0 && pid > 1 && proc_read_stat(pid, ret) >= 0 && !ret->dead &&
	       !ret->kernel_thread;
}

static bool began_by(ProcessHandle handle, usec_t wall) {
	return clock_to_wall(handle_started_at(handle)) <= wall + CLOCK_SLACK;
}

static Claim test_pidfile(const char *pidfile, const char *own_cgroup, ProcessHandle *ret) {
	AUTO_FREE char *cgroup = NULL;
	ProcessStat stat;

	if (!read_live_process(pidfile, &stat) || cgroup_of_process(stat.handle.pid, &cgroup) < 0)
		return CLAIM_FALSE;

	*ret = stat.handle;
	if (own_cgroup && path_is_within(cgroup, own_cgroup))
		return CLAIM_TRUE;
	if (cgroup_is_foreign(cgroup, own_cgroup, false))
		return CLAIM_FALSE;
	return began_by(stat.handle, openrc_written_at("%s", pidfile)) ? CLAIM_TRUE : CLAIM_LATE;
}

static void find_supervised(const char *unit, const Record *record, const char *cgroup, Daemon *daemon) {
	AUTO_FREE char *child_file = xformat(STATE_DIR "/options/%s/child_pid", unit);
	ProcessStat child = {};
	bool has_child = read_live_process(child_file, &child);

	if (!daemon->supervisor.pid) {
		ProcessHandle handle = {};
		Claim claim = test_pidfile(record->pidfile, cgroup, &handle);
		bool is_proven = claim == CLAIM_TRUE || (has_child && child.ppid == handle.pid);
		if (claim != CLAIM_FALSE && is_proven && pid_is_named_after(handle.pid, SUPERVISOR))
			daemon->supervisor = handle;
	}
	/* The child writes its PID before it executes the command. */
	has_child = has_child && daemon->supervisor.pid && child.ppid == daemon->supervisor.pid &&
		    !pid_is_named_after(child.handle.pid, SUPERVISOR);
	daemon->main = has_child ? child.handle : (ProcessHandle){};
	daemon->life = has_child ? LIFE_RUNNING : daemon->supervisor.pid ? LIFE_RESPAWNING : LIFE_GONE;
}

/* A host without a battery starts its services in 1970, and learns the time afterwards. */
static bool clock_has_leapt(const char *unit) {
	usec_t marked_at = openrc_marked_at("started", unit);
	ProcessStat init;

	return marked_at > 0 && proc_read_stat(1, &init) >= 0 && !began_by(init.handle, marked_at);
}

static void find_by_pidfile(const char *unit, const Record *record, const char *cgroup, Daemon *daemon) {
	ProcessHandle handle = {};
	Claim claim = test_pidfile(record->pidfile, cgroup, &handle);

	if (claim == CLAIM_TRUE) {
		daemon->life = LIFE_RUNNING;
		daemon->main = handle;
		return;
	}
	/* It is never the main process, but neither does it prove a crash. */
	bool in_doubt = claim == CLAIM_LATE &&
			((record->command && pid_is_named_after(handle.pid, record->command)) ||
			 clock_has_leapt(unit));
	daemon->life = in_doubt ? LIFE_UNTOLD : LIFE_GONE;
}

Daemon daemon_find(const char *unit, const char *cgroup, const Daemon *known) {
	AUTO(record_clear) Record record = read_record(unit);
	Daemon daemon = {
		.is_expected = record.pidfile || record.command,
		.openrc_can_check = record.in_daemons,
	};

	if (!record.pidfile)
		return daemon;
	if (handle_is_live(known->supervisor))
		daemon.supervisor = known->supervisor;

	/* Whatever has happened to its pidfile, a process that is still there has not crashed. */
	if (!record.supervised && handle_is_live(known->main)) {
		daemon.life = LIFE_RUNNING;
		daemon.main = known->main;
	} else if (may_block(record.pidfile)) {
		daemon.life = LIFE_UNTOLD;
	} else if (record.supervised) {
		find_supervised(unit, &record, cgroup, &daemon);
	} else {
		find_by_pidfile(unit, &record, cgroup, &daemon);
	}
	return daemon;
}
