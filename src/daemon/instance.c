#include "daemon/instance.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io.h"
#include "base/text.h"

static int prepare_directory(const char *runtime, Error *error) {
	struct stat status;

	int r = make_directories(runtime, 0755);
	if (r >= 0 && stat(runtime, &status) < 0)
		r = -errno;
	if (r < 0)
		return error_set_errno(error, r, "cannot create %s", runtime);
	/* Whoever can write there can remove a backup's lock. */
	if (status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)))
		return error_set(error, -EPERM,
				 "%s must belong to the daemon's user, and be writable by nobody else",
				 runtime);
	return 0;
}

static int write_pid(const char *path) {
	AUTO_CLOSE int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0644);
	AUTO_FREE char *text = xformat("%d\n", getpid());

	return fd < 0 ? -errno : write_all(fd, text, strlen(text));
}

int instance_claim(const char *runtime, Instance *instance, Error *error) {
	AUTO_FREE char *lock_path = xformat("%s/sermod.lock", runtime);
	AUTO_FREE char *pid_path = xformat("%s/sermod.pid", runtime);

	int r = prepare_directory(runtime, error);
	if (r < 0)
		return r;

	AUTO_CLOSE int fd = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
	if (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) < 0)
		return errno == EWOULDBLOCK
			       ? error_set(error, -EBUSY, "another sermod is running on %s", runtime)
			       : error_set_errno(error, -errno, "cannot lock %s", lock_path);
	r = write_pid(pid_path);
	if (r < 0)
		return error_set_errno(error, r, "cannot write %s", pid_path);

	*instance = (Instance){ fd_move(&fd), MOVE(pid_path) };
	return 0;
}

void instance_release(Instance *instance) {
	if (!instance->pid_path)
		return;
	unlink(instance->pid_path);
	replace_string(&instance->pid_path, NULL);
	fd_close(&instance->lock_fd);
}
