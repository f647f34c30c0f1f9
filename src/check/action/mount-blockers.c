#include "check/action/mount-blockers.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/io.h"
#include "base/text.h"
#include "base/user.h"

#define FDINFO_MAX 4096
#define TABLE_MAX ((size_t)16 * 1024 * 1024)
/* In /proc/PID/maps: after the address, the permissions and the offset. */
#define MAPS_DEVICE_COLUMN 3
#define MOUNTINFO_DEVICE_COLUMN 2

typedef struct Search {
	const Mounts *mounts;
	const Mount *mount;
} Search;

static const char *column(const char *line, unsigned position) {
	for (; position > 0 && *line; position--) {
		line = strchrnul(line, ' ');
		line += strspn(line, " ");
	}
	return line;
}

/* O_PATH opens nothing on the filesystem itself. */
static bool read_mount_id(pid_t pid, const char *link, int64_t *ret) {
	AUTO_FREE char *path = proc_path(pid, link);
	AUTO_CLOSE int fd = open(path, O_PATH | O_CLOEXEC);
	AUTO_FREE char *name = xformat("fdinfo/%d", fd);
	AUTO_FREE char *info = NULL;
	uint64_t id;

	if (fd < 0 || proc_read_text(getpid(), name, FDINFO_MAX, &info) < 0 ||
	    proc_find_number(info, "mnt_id:", &id) < 0)
		return false;
	*ret = (int64_t)id;
	return true;
}

/* A sandboxed unit has a copy of the mount, to which an unmount propagates, and which can so refuse it. */
static bool is_propagated_copy(const Search *search, pid_t pid, int64_t id) {
	AUTO_FREE char *start = xformat("%" PRIi64 " ", id);
	AUTO_FREE char *table = NULL;

	FOR_EACH (mount, *search->mounts)
		if (mount->id == id)
			return false;
	if (proc_read_text(pid, "mountinfo", TABLE_MAX, &table) < 0)
		return false;
	for (char *rest = table; rest;) {
		const char *line = strsep(&rest, "\n");

		if (after_prefix(line, start))
			return parse_device_number(column(line, MOUNTINFO_DEVICE_COLUMN)) ==
				       search->mount->number &&
			       (strstr(line, " master:") || strstr(line, " shared:"));
	}
	return false;
}

/* The path alone would also fit a directory that the mount covers. */
static bool link_holds(const Search *search, pid_t pid, const char *link) {
	AUTO_FREE char *target = NULL;
	int64_t id;

	return proc_read_link(pid, link, &target) >= 0 && path_is_within(target, search->mount->point) &&
	       read_mount_id(pid, link, &id) &&
	       (id == search->mount->id || is_propagated_copy(search, pid, id));
}

static bool has_open_file(const Search *search, pid_t pid) {
	AUTO(strings_clear) Strings descriptors = {};

	if (proc_list(pid, "fd", &descriptors) < 0)
		return false;
	FOR_EACH (descriptor, descriptors) {
		AUTO_FREE char *link = xformat("fd/%s", *descriptor);

		if (link_holds(search, pid, link))
			return true;
	}
	return false;
}

static bool has_mapping(const Search *search, pid_t pid) {
	AUTO_FREE char *maps = NULL;

	if (proc_read_text(pid, "maps", TABLE_MAX, &maps) < 0)
		return false;
	for (char *rest = maps; rest;) {
		const char *line = strsep(&rest, "\n");
		const char *path = strchr(line, '/');

		if (!path || !path_is_within(path, search->mount->point))
			continue;
		AUTO_FREE char *device =
			xformat("%02x:%02x ", major(search->mount->number), minor(search->mount->number));
		if (after_prefix(column(line, MAPS_DEVICE_COLUMN), device))
			return true;
	}
	return false;
}

static void describe_holds(const Search *search, pid_t pid, Buffer *holds) {
	const struct {
		const char *name;
		bool applies;
	} ways[] = {
		{ "cwd", link_holds(search, pid, "cwd") },
		{ "root", link_holds(search, pid, "root") },
		{ "file", has_open_file(search, pid) },
		{ "mapping", has_mapping(search, pid) },
	};

	for (size_t i = 0; i < COUNT(ways); i++)
		if (ways[i].applies)
			buffer_printf(holds, "%s%s", holds->size > 0 ? "," : "", ways[i].name);
}

static void add_blocker(const Process *process, const char *holds, bool is_killable, CheckResult *result) {
	Data *data = check_add_incident(result, "pid %d", process->stat.handle.pid);

	if (!data)
		return;
	AUTO_FREE char *user = user_name_or_number(process->uid);
	data_add_integer(data, "pid", process->stat.handle.pid);
	data_add_integer(data, "start_ticks", (int64_t)process->stat.handle.start_ticks);
	data_add_text(data, "exe", process->exe ?: "");
	data_add_integer(data, "uid", process->uid);
	data_add_text(data, "user", user);
	data_add_text(data, "holds", holds);
	data_add_integer(data, "killable", is_killable);
}

int mount_blockers_find(const Mounts *mounts, const Mount *mount, const KillSelector *killable,
			CheckResult *result) {
	const Search search = { mounts, mount };
	AUTO(process_table_clear) ProcessTable table = {};
	Warrant warrant;
	Error error;
	int count = 0;

	int r = process_table_read(&table);
	if (r < 0) {
		check_conclude(result, CHECK_UNAVAILABLE, "cannot list the processes: %s", errno_text(r));
		return r;
	}
	r = warrant_init(&warrant, &(KillAuthority){ .only_if = *killable }, &error);
	if (r < 0)
		check_conclude(result, CHECK_UNAVAILABLE, "%s", error.message);
	for (size_t i = 0; r >= 0 && i < table.count; i++) {
		const Process *process = &table.items[i];
		AUTO(buffer_clear) Buffer holds = {};

		describe_holds(&search, process->stat.handle.pid, &holds);
		if (holds.size == 0)
			continue;
		add_blocker(process, holds.data, warrant_covers(&warrant, process, false), result);
		count++;
	}
	warrant_clear(&warrant);
	return r < 0 ? r : count;
}
