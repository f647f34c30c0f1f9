#include "fakes/runtime.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/list.h"
#include "base/text.h"
#include "fakes/kernel.h"
#include "fakes/wrap.h"

WRAPPED(fchmod);
WRAPPED(flock);
WRAPPED(fsync);
WRAPPED(link);
WRAPPED(make_directories);
WRAPPED(open64);
WRAPPED(unlink);
WRAPPED(write_all);

typedef struct File {
	Link link;
	char *path;
	Buffer content;
} File;

static List files;
static Buffer *last_opened;

Buffer *runtime_find(const char *path) {
	LIST_FOR_EACH (File, file, files)
		if (streq(file->path, path))
			return &file->content;
	return NULL;
}

Buffer *runtime_create(const char *path) {
	if (runtime_find(path))
		return runtime_find(path);

	File *file = NEW(File);
	file->path = xstrdup(path);
	list_append(&files, &file->link);
	return &file->content;
}

bool runtime_remove(const char *path) {
	Buffer *content = runtime_find(path);
	if (!content)
		return false;

	File *file = CONTAINER_OF(content, File, content);
	list_remove(&file->link);
	buffer_clear(&file->content);
	free(file->path);
	free(file);
	return true;
}

void runtime_erase(void) {
	LIST_FOR_EACH (File, file, files)
		runtime_remove(file->path);
}

void runtime_list(const char *directory, Strings *names) {
	LIST_FOR_EACH (File, file, files)
		if (path_is_within(file->path, directory))
			strings_add(names, strrchr(file->path, '/') + 1);
}

int __wrap_open64(const char *path, int flags, ...) {
	if (!path_is_within(path, RUNTIME_DIR))
		return (flags & O_ACCMODE) == O_RDONLY ? __real_open64(path, flags) : kernel_fail(EROFS);
	last_opened = runtime_create(path);
	return RUNTIME_FD;
}

int __wrap_write_all(int fd, const void *data, size_t size) {
	if (fd != RUNTIME_FD)
		return __real_write_all(fd, data, size);
	buffer_append(last_opened, data, size);
	return 0;
}

int __wrap_link(const char *from, const char *to) {
	if (runtime_find(to))
		return kernel_fail(EEXIST);
	if (!world.daemon_is_dead)
		buffer_puts(runtime_create(to), buffer_text(runtime_find(from)));
	return 0;
}

/* A daemon that was killed leaves its locks behind. */
int __wrap_unlink(const char *path) {
	return world.daemon_is_dead || runtime_remove(path) ? 0 : kernel_fail(ENOENT);
}

int __wrap_make_directories(const char *path, mode_t mode) {
	return path_is_within(path, RUNTIME_DIR) ? 0 : __real_make_directories(path, mode);
}

int __wrap_fchmod(int fd, mode_t mode) {
	return 0;
}

int __wrap_flock(int fd, int operation) {
	return 0;
}

int __wrap_fsync(int fd) {
	return 0;
}
