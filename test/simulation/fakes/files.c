/* /proc, the control groups, and the files that the checks look at. The configuration is real. */

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/io.h"
#include "base/text.h"
#include "base/user.h"
#include "chance.h"
#include "check/host/path.h"
#include "fakes/kernel.h"
#include "fakes/runtime.h"
#include "fakes/wrap.h"
#include "oracle/oracle.h"
#include "process/cgroup.h"
#include "process/packages.h"

WRAPPED(cgroup_members);
WRAPPED(executable_resolve);
WRAPPED(group_name);
WRAPPED(list_directory);
WRAPPED(package_manager_at_work);
WRAPPED(path_examine);
WRAPPED(read_file);
WRAPPED(readlink);
WRAPPED(user_name);

/* Splits what follows "/proc/". */
static const Proc *proc_at(const char *rest, const char **ret_entry) {
	char *end;
	pid_t pid = (pid_t)strtol(rest, &end, 10);

	*ret_entry = end + 1;
	return proc_find(pid);
}

static int read_entry(const Proc *proc, const char *entry, Buffer *content) {
	char text[256];

	if (streq(entry, "stat"))
		snprintf(text, sizeof text,
			 "%d (a) b) S %d 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 %" PRIu64 " 0 0 0\n", proc->pid,
			 proc->parent && proc->parent->alive ? proc->parent->pid : 1, proc->start_ticks);
	else if (streq(entry, "status"))
		snprintf(text, sizeof text, "Name:\ta\nUid:\t%u\t0\nGid:\t0\t0\n", proc->uid);
	else if (streq(entry, "cgroup"))
		snprintf(text, sizeof text, "0::%s\n", proc->cgroup);
	else if (streq(entry, "cmdline"))
		text_copy(text, sizeof text, proc->exe);
	else
		return -ENOENT;
	buffer_puts(content, text);
	return 0;
}

int __wrap_read_file(const char *path, size_t limit, Buffer *content) {
	const char *rest = after_prefix(path, "/proc/");
	const char *entry;

	if (path_is_within(path, RUNTIME_DIR)) {
		const Buffer *file = runtime_find(path);
		if (file)
			buffer_puts(content, buffer_text(file));
		return file ? 0 : -ENOENT;
	}
	if (!rest)
		return __real_read_file(path, limit, content);
	const Proc *proc = proc_at(rest, &entry);
	return proc ? read_entry(proc, entry, content) : -ENOENT;
}

ssize_t __wrap_readlink(const char *restrict path, char *restrict target, size_t size) {
	const char *rest = after_prefix(path, "/proc/");
	const char *entry;

	if (!rest)
		return __real_readlink(path, target, size);
	const Proc *proc = proc_at(rest, &entry);
	if (proc && streq(entry, "exe"))
		return snprintf(target, size, "%s%s", proc->exe, proc->exe_deleted ? " (deleted)" : "");
	errno = ENOENT;
	return -1;
}

int __wrap_list_directory(const char *path, Strings *ret) {
	Strings names = {};

	if (path_is_within(path, RUNTIME_DIR)) {
		runtime_list(path, ret);
		return 0;
	}
	if (!streq(path, "/proc"))
		return __real_list_directory(path, ret);
	if (chance_percent(world.weather.worker_failures))
		return -EMFILE;
	FOR_EACH (proc, world.living)
		strings_take(&names, xformat("%d", (*proc)->pid));
	*ret = names;
	return 0;
}

int __wrap_cgroup_members(const char *cgroup, Pids *members) {
	FOR_EACH (proc, world.living)
		if (path_is_within((*proc)->cgroup, cgroup))
			*PUSH(*members) = (*proc)->pid;
	return 0;
}

/* A check of the path "/SERVICE/FLAG" passes while that flag is up. */
bool __wrap_path_examine(const char *path, struct stat *ret, CheckResult *result) {
	AUTO_FREE char *name = path_directory(path + 1);
	const Unit *unit = unit_find(name);
	int flag = table_index(flag_names, strrchr(path, '/') + 1);

	assert(unit && flag >= 0);
	bool is_up = unit->flags[flag] && (flag != FLAG_HEALTHY || unit->main);
	oracle_on_probe(unit, flag, is_up);
	if (!is_up)
		check_conclude(result, CHECK_NOT_OK, "%s does not exist", path);
	return is_up;
}

const char *__wrap_package_manager_at_work(void) {
	return world.upgrading_since != 0 ? "dpkg" : NULL;
}

char *__wrap_executable_resolve(const char *path) {
	return xstrdup(path);
}

char *__wrap_user_name(uid_t uid) {
	return NULL;
}

char *__wrap_group_name(gid_t gid) {
	return NULL;
}
