#include "operation/sweep.h"

#include <glob.h>
#include <sys/stat.h>

#include "base/io.h"
#include "base/remove.h"
#include "base/text.h"
#include "process/pidfile.h"

#define COMPLAINTS_MAX 20

typedef enum Duty {
	DUTY_WARN,
	DUTY_DELETE,
	DUTY_DELETE_TREE,
	DUTY_DELETE_PIDFILE,
	DUTY_REPAIR_PIDFILE,
} Duty;

typedef struct Sweep {
	Strings protected;
	Strings complaints;
} Sweep;

bool sweep_has_work_after_stop(const StopPolicy *policy) {
	return policy->pidfile_absent || policy->files_absent.count > 0 ||
	       (policy->clean_after_stop && policy->clean_on_stop.count > 0);
}

static void put_duty(Buffer *request, Duty duty, const char *path) {
	wire_put_text(request, path);
	wire_put_int(request, duty);
}

static void put_pidfiles(Buffer *request, const ServiceSpec *spec, Duty duty) {
	FOR_EACH (pidfile, spec->identity.pidfiles)
		FOR_EACH (path, pidfile->paths)
			put_duty(request, duty, *path);
}

static void put_stop_duties(Buffer *request, const ServiceSpec *spec) {
	const StopPolicy *policy = &spec->stop_policy;

	if (policy->pidfile_absent)
		put_pidfiles(request, spec, policy->clean_after_stop ? DUTY_DELETE_PIDFILE : DUTY_WARN);
	FOR_EACH (pattern, policy->files_absent)
		put_duty(request, policy->clean_after_stop ? DUTY_DELETE : DUTY_WARN, *pattern);
	if (policy->clean_after_stop)
		FOR_EACH (entry, policy->clean_on_stop)
			put_duty(request, entry->recursive ? DUTY_DELETE_TREE : DUTY_DELETE, entry->path);
}

void sweep_encode(const ServiceSpec *spec, const PathSettings *paths, SweepKind kind, Buffer *request) {
	wire_put_text(request, paths->runtime);
	wire_put_text(request, paths->state);
	if (kind == SWEEP_FOR_REPAIR)
		put_pidfiles(request, spec, DUTY_REPAIR_PIDFILE);
	else
		put_stop_duties(request, spec);
	wire_put_text(request, NULL);
}

static void complain(Sweep *sweep, const char *path, const char *what) {
	if (sweep->complaints.count < COMPLAINTS_MAX)
		strings_take(&sweep->complaints, xformat("%s %s", path, what));
}

static void delete (Sweep *sweep, const char *written, bool recursive) {
	AUTO_FREE char *path = path_normalize(written);

	/* A glob such as ".*" also matches "..". */
	if (!path || ends_with(written, "/."))
		return;
	FOR_EACH (directory, sweep->protected) {
		if (path_is_within(path, *directory) || path_is_within(*directory, path)) {
			complain(sweep, path, "was not deleted: it holds Sermo's own files");
			return;
		}
	}

	int r = remove_path(path, recursive);
	if (r >= 0 || r == -ENOENT)
		return;
	AUTO_FREE char *why =
		xformat("was not deleted: %s",
			r == -ELOOP ? "a directory above it is a symbolic link" : errno_text(r));
	complain(sweep, path, why);
}

/* 1 or 0, or an error if the file does not hold a PID. An empty one names nobody. */
static int names_live_process(const char *path) {
	ProcessStat stat = {};
	pid_t pid;

	int r = pidfile_read(path, &pid);
	if (r < 0)
		return r == -ENODATA ? false : r;
	return proc_read_stat(pid, &stat) != -ESRCH && !stat.dead;
}

static void repair_pidfile(Sweep *sweep, const char *path, const struct stat *status) {
	AUTO_FREE char *real_path = realpath(path, NULL);

	if (!S_ISREG(status->st_mode) || !real_path || !path_is_within(real_path, "/run")) {
		complain(sweep, path, "is not a regular file under /run, so Sermo leaves it to you");
		return;
	}
	int live = names_live_process(real_path);
	if (live == 0)
		delete (sweep, real_path, false);
	else
		complain(sweep, path, live > 0 ? "names a process that is running" : "does not hold a PID");
}

static void sweep_path(Sweep *sweep, Duty duty, const char *path) {
	struct stat status;

	if (lstat(path, &status) < 0)
		return;
	if (duty == DUTY_WARN)
		complain(sweep, path, "is still there after the stop");
	else if (duty == DUTY_REPAIR_PIDFILE)
		repair_pidfile(sweep, path, &status);
	else if (duty == DUTY_DELETE_PIDFILE && names_live_process(path) > 0)
		complain(sweep, path, "was not deleted: it names a process that is running");
	else
		delete (sweep, path, duty == DUTY_DELETE_TREE);
}

static void sweep_pattern(Sweep *sweep, Duty duty, const char *pattern) {
	glob_t matches = {};

	if ((duty != DUTY_WARN && duty != DUTY_DELETE) || !strpbrk(pattern, "*?[")) {
		sweep_path(sweep, duty, pattern);
		return;
	}
	if (glob(pattern, 0, NULL, &matches) == 0)
		for (size_t i = 0; i < matches.gl_pathc; i++)
			sweep_path(sweep, duty, matches.gl_pathv[i]);
	globfree(&matches);
}

static void run_job(Wire *request, Buffer *reply) {
	Sweep sweep = {};

	for (int i = 0; i < 2; i++) {
		const char *directory = wire_get_text(request) ?: "/";
		strings_take(&sweep.protected, realpath(directory, NULL) ?: xstrdup(directory));
	}
	for (const char *pattern; (pattern = wire_get_text(request));)
		sweep_pattern(&sweep, (Duty)wire_get_int(request), pattern);

	wire_put_strings(reply, &sweep.complaints);
	strings_clear(&sweep.protected);
	strings_clear(&sweep.complaints);
}

const JobKind sweep_job = { .name = "sweep", .run = run_job };
