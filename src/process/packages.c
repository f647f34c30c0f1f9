#include "process/packages.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "base/io.h"
#include "base/text.h"
#include "process/proc.h"

#define LOCK_LIST_SIZE_MAX ((size_t)16 * 1024 * 1024)

/* Only a write lock counts, since anybody who can read the file could take one for reading. */
static bool has_record_lock(const char *path) {
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
	struct flock lock = { .l_type = F_RDLCK, .l_whence = SEEK_SET };

	return fd >= 0 && fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

/* By inode alone: the device that /proc/locks names is not the one that stat() gives on btrfs or overlays. */
static bool has_flock(const char *path) {
	AUTO(buffer_clear) Buffer locks = {};
	struct stat status;

	if (stat(path, &status) < 0 || read_file("/proc/locks", LOCK_LIST_SIZE_MAX, &locks) < 0)
		return false;

	AUTO_FREE char *inode = xformat(":%" PRIu64 " ", (uint64_t)status.st_ino);
	char *rest = locks.data;
	for (const char *line; (line = strsep(&rest, "\n"));)
		if (strstr(line, "FLOCK") && strstr(line, "WRITE") && strstr(line, inode))
			return true;
	return false;
}

static bool holds_open(pid_t pid, const char *path) {
	AUTO_FREE char *directory = proc_path(pid, "fd");
	AUTO(strings_clear) Strings descriptors = {};

	list_directory(directory, &descriptors);
	FOR_EACH (descriptor, descriptors) {
		AUTO_FREE char *name = xformat("fd/%s", *descriptor);
		AUTO_FREE char *target = NULL;
		if (proc_read_link(pid, name, &target) >= 0 && streq(target, path))
			return true;
	}
	return false;
}

/* For a lock that consists in the file's existence, and whose maker keeps it open. */
static bool is_open_by_root(const char *path) {
	AUTO_FREE char *real_path = realpath(path, NULL);
	AUTO(process_table_clear) ProcessTable table = {};

	if (!real_path)
		return false;
	if (process_table_read(&table) < 0)
		return true;
	FOR_EACH (process, table)
		if (process->uid == 0 && !process->stat.kernel_thread &&
		    holds_open(process->stat.handle.pid, real_path))
			return true;
	return false;
}

static const struct {
	const char *name;
	const char *path;
	bool (*is_held)(const char *path);
} locks[] = {
	{ "dpkg", "/var/lib/dpkg/lock-frontend", has_record_lock },
	{ "dpkg", "/var/lib/dpkg/lock", has_record_lock },
	{ "rpm", "/var/lib/rpm/.rpm.lock", has_record_lock },
	{ "rpm", "/usr/lib/sysimage/rpm/.rpm.lock", has_record_lock },
	{ "pacman", "/var/lib/pacman/db.lck", is_open_by_root },
	{ "apk", "/lib/apk/db/lock", has_flock },
	{ "portage", "/var/db/.pkg.portage_lockfile", has_record_lock },
};

const char *package_manager_at_work(void) {
	for (size_t i = 0; i < COUNT(locks); i++)
		if (locks[i].is_held(locks[i].path))
			return locks[i].name;
	return NULL;
}
