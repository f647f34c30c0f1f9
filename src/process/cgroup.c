#include "process/cgroup.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/io.h"
#include "base/text.h"
#include "process/proc.h"

#define MEMBERS_SIZE_MAX ((size_t)16 * 1024 * 1024)
#define DEPTH_MAX 32
#define MOUNT_POINT "/sys/fs/cgroup"
/* OpenRC's legacy hierarchy is mounted there, and its groups are named by their path from above it. */
#define OPENRC_LEGACY "/openrc/"

static const char *root_override;
static const char *script_directory = "/etc/init.d";

void cgroup_set_root(const char *root) {
	root_override = root;
}

void cgroup_set_script_directory(const char *directory) {
	script_directory = directory;
}

static const char *find_root(const char *cgroup) {
	static const char *const mounts[] = { MOUNT_POINT, MOUNT_POINT "/unified", MOUNT_POINT "/systemd" };

	if (root_override)
		return root_override;
	if (after_prefix(cgroup, OPENRC_LEGACY))
		return MOUNT_POINT;
	for (size_t i = 0; i < COUNT(mounts); i++) {
		AUTO_FREE char *procs = xformat("%s/cgroup.procs", mounts[i]);
		if (access(procs, F_OK) == 0)
			return mounts[i];
	}
	return NULL;
}

/* A group is removed as soon as it is empty, also while we read it. */
static bool means_gone(int r) {
	return r == -ENOENT || r == -ENODEV;
}

static int read_members(int directory_fd, Pids *members) {
	AUTO(buffer_clear) Buffer content = {};

	int r = read_file_at(directory_fd, "cgroup.procs", MEMBERS_SIZE_MAX, &content);
	/* A threaded group has no processes of its own; its parent lists them. */
	if (r < 0)
		return means_gone(r) || r == -EOPNOTSUPP ? 0 : r;

	char *rest = content.data;
	for (const char *line; (line = strsep(&rest, "\n")) && *line;) {
		int64_t pid;
		if (parse_int(line, &pid) < 0)
			return -EBADMSG;
		/* 0 stands for a process outside our PID namespace. */
		if (pid > 0)
			*PUSH(*members) = (pid_t)pid;
	}
	return 0;
}

static int walk(const char *path, unsigned depth, Pids *members) {
	AUTO(closedir) DIR *directory = opendir(path);

	if (!directory)
		return means_gone(-errno) ? 0 : -errno;
	if (depth > DEPTH_MAX)
		return -ELOOP;

	int r = read_members(dirfd(directory), members);
	for (struct dirent *entry; r >= 0 && (entry = readdir(directory));) {
		if (entry->d_type != DT_DIR || streq(entry->d_name, ".") || streq(entry->d_name, ".."))
			continue;
		AUTO_FREE char *child = xformat("%s/%s", path, entry->d_name);
		r = walk(child, depth + 1, members);
	}
	return r;
}

int cgroup_members(const char *cgroup, Pids *members) {
	const char *root = find_root(cgroup);

	if (!root)
		return -ENOMEDIUM;
	/* The root group holds the whole host, which is never one service. */
	if (cgroup[0] != '/' || streq(cgroup, "/"))
		return -EINVAL;

	AUTO_FREE char *path = xformat("%s%s", root, cgroup);
	return walk(path, 0, members);
}

int cgroup_of_process(pid_t pid, char **ret) {
	AUTO_FREE char *text = NULL;
	const char *unified = "/";
	const char *named = "/";
	const char *openrc = "";

	int r = proc_read_text(pid, "cgroup", 65536, &text);
	if (r < 0)
		return r;

	char *rest = text;
	for (const char *line; (line = strsep(&rest, "\n"));) {
		const char *controllers = strchr(line, ':') ?: "";
		unified = after_prefix(line, "0::") ?: unified;
		named = after_prefix(controllers, ":name=systemd:") ?: named;
		openrc = after_prefix(controllers, ":name=openrc:/") ?: openrc;
	}
	/* On a host with the legacy layout, the unified line says "/" of everything. */
	char *cgroup = xstrdup(streq(unified, "/") ? named : unified);
	if (streq(cgroup, "/") && *openrc)
		replace_string(&cgroup, xformat(OPENRC_LEGACY "%s", openrc));
	if (ends_with(cgroup, " (deleted)"))
		*strrchr(cgroup, ' ') = '\0';
	*ret = cgroup;
	return 0;
}

static bool has_mark(const char *component, size_t length, const char *mark) {
	AUTO(buffer_clear) Buffer name = {};

	for (const char *letter = component; letter < component + length;) {
		const char *after_dash = after_prefix(letter, "\\x2d");
		buffer_append(&name, after_dash ? "-" : letter, 1);
		letter = after_dash ?: letter + 1;
	}
	return strstr(buffer_text(&name), mark);
}

char *cgroup_marked_with(pid_t pid, const char *mark) {
	AUTO_FREE char *cgroup = NULL;

	if (cgroup_of_process(pid, &cgroup) < 0)
		return NULL;
	for (const char *slash = cgroup; *slash == '/';) {
		const char *end = strchrnul(slash + 1, '/');
		if (has_mark(slash + 1, (size_t)(end - slash - 1), mark))
			return xstrndup(cgroup, (size_t)(end - cgroup));
		slash = end;
	}
	return NULL;
}

static bool names_an_owner(const char *component, bool under_systemd) {
	static const char *const unit_suffixes[] = { ".service", ".socket", ".mount", ".swap" };
	static const char *const prefixes[] = { "docker", "libpod",  "lxc",    "kubepods",
						"crio-",  "machine", "openrc." };

	for (size_t i = 0; i < COUNT(unit_suffixes); i++)
		if (ends_with(component, unit_suffixes[i]))
			return true;
	for (size_t i = 0; i < COUNT(prefixes); i++)
		if (after_prefix(component, prefixes[i]))
			return true;
	return under_systemd && (ends_with(component, ".scope") || streq(component, "user.slice"));
}

static bool is_an_openrc_services(const char *cgroup) {
	if (after_prefix(cgroup, "/openrc.") || after_prefix(cgroup, OPENRC_LEGACY))
		return true;
	if (cgroup[0] != '/' || cgroup[1] == '\0' || cgroup[1] == '.')
		return false;

	/* Older versions give the group the bare name of the script. */
	AUTO_FREE char *script =
		xformat("%s/%.*s", script_directory, (int)strcspn(cgroup + 1, "/"), cgroup + 1);
	return access(script, F_OK) == 0;
}

static char *file_of(const char *cgroup) {
	const char *root = find_root(cgroup);
	AUTO_FREE char *path = root ? xformat("%s%s/cgroup.procs", root, cgroup) : NULL;

	return path && access(path, F_OK) == 0 ? MOVE(path) : NULL;
}

char *cgroup_of_openrc_service(const char *service) {
	static const char *const prefixes[] = { "/openrc.", "/", OPENRC_LEGACY };

	for (size_t i = 0; i < COUNT(prefixes); i++) {
		/* "/docker" holds every container too. */
		if (streq(prefixes[i], "/") && names_an_owner(service, false))
			continue;
		AUTO_FREE char *cgroup = xformat("%s%s", prefixes[i], service);
		AUTO_FREE char *file = file_of(cgroup);
		if (file)
			return MOVE(cgroup);
	}
	return NULL;
}

Strings cgroup_exits_from_openrc_service(void) {
	static const char *const tops[] = { "/", OPENRC_LEGACY };
	AUTO_FREE char *own = NULL;
	Strings files = {};

	if (cgroup_of_process(getpid(), &own) < 0 || !is_an_openrc_services(own))
		return files;
	for (size_t i = 0; i < COUNT(tops); i++) {
		char *file = file_of(tops[i]);
		if (file)
			strings_take(&files, file);
	}
	return files;
}

bool cgroup_is_foreign(const char *cgroup, const char *own, bool under_systemd) {
	if (!is_empty(own) && path_is_within(cgroup, own))
		return false;
	if (!under_systemd && is_an_openrc_services(cgroup))
		return true;

	AUTO_FREE char *components = xstrdup(cgroup);
	char *rest = components;
	for (const char *component; (component = strsep(&rest, "/"));)
		if (names_an_owner(component, under_systemd))
			return true;
	return false;
}
