#include "base/remove.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io.h"
#include "base/text.h"

#define DEPTH_MAX 128

static int open_directory(int parent, const char *name) {
	struct stat status;

	int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (fd >= 0)
		return fd;
	int r = -errno;
	return fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISLNK(status.st_mode) ? -ELOOP
												   : r;
}

/* A bind mount has its parent's device number, so the kernel is asked as well. */
static bool is_mount_point(int parent, int fd) {
	struct statx above;
	struct statx own;

	if (statx(parent, "", AT_EMPTY_PATH, 0, &above) < 0 || statx(fd, "", AT_EMPTY_PATH, 0, &own) < 0)
		return true;
	return (own.stx_attributes & STATX_ATTR_MOUNT_ROOT) || own.stx_dev_major != above.stx_dev_major ||
	       own.stx_dev_minor != above.stx_dev_minor;
}

static int remove_entry(int parent, const char *name, unsigned levels);

static int empty_directory(int parent, const char *name, unsigned levels) {
	AUTO_CLOSE int fd = open_directory(parent, name);

	if (fd < 0)
		return fd;
	if (is_mount_point(parent, fd))
		return -EXDEV;
	AUTO(closedir) DIR *directory = fdopendir(fd);
	if (!directory)
		return -errno;
	fd_move(&fd);

	for (struct dirent *entry; (entry = readdir(directory));) {
		if (streq(entry->d_name, ".") || streq(entry->d_name, ".."))
			continue;
		int r = remove_entry(dirfd(directory), entry->d_name, levels - 1);
		if (r < 0 && r != -ENOENT)
			return r;
	}
	return 0;
}

static int remove_entry(int parent, const char *name, unsigned levels) {
	if (unlinkat(parent, name, 0) == 0)
		return 0;
	if (errno != EISDIR)
		return -errno;

	int r = levels > 0 ? empty_directory(parent, name, levels) : 0;
	if (r < 0)
		return r;
	return unlinkat(parent, name, AT_REMOVEDIR) < 0 ? -errno : 0;
}

int remove_path(const char *path, bool recursive) {
	AUTO_FREE char *components = xstrdup(path + 1);
	AUTO_CLOSE int parent = open_directory(AT_FDCWD, "/");
	char *rest = components;

	while (parent >= 0) {
		const char *name = strsep(&rest, "/");
		if (!rest)
			return remove_entry(parent, name, recursive ? DEPTH_MAX : 0);

		int child = open_directory(parent, name);
		fd_close(&parent);
		parent = child;
	}
	return parent;
}
