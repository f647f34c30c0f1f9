#include "base/io.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

typedef union FdControl {
	struct cmsghdr header;
	char space[CMSG_SPACE(SEND_FDS_MAX * sizeof(int))];
} FdControl;

void fd_close(int *fd) {
	int saved = errno;

	if (*fd >= 0)
		close(*fd);
	*fd = -1;
	errno = saved;
}

int read_fd(int fd, size_t limit, Buffer *content) {
	char chunk[4096];

	for (size_t total = 0;;) {
		ssize_t size = read(fd, chunk, sizeof chunk);
		if (size < 0 && errno == EINTR)
			continue;
		if (size < 0)
			return -errno;
		buffer_append(content, chunk, MIN((size_t)size, limit - total));
		total += size;
		if (total > limit)
			return -EFBIG;
		if (size == 0)
			return 0;
	}
}

int open_regular_file(const char *path) {
	AUTO_CLOSE int place = open(path, O_PATH | O_CLOEXEC);
	struct stat status;

	if (place < 0 || fstat(place, &status) < 0)
		return -errno;
	if (!S_ISREG(status.st_mode))
		return -EBADFD;

	/* By now the path may lead elsewhere. */
	AUTO_FREE char *same = xformat("/proc/self/fd/%d", place);
	int fd = open(same, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (fd >= 0)
		return fd;
	/* A missing /proc must not pass for a missing file. */
	return errno == ENOENT ? -ENOSYS : -errno;
}

int read_file_at(int dir_fd, const char *path, size_t limit, Buffer *content) {
	AUTO_CLOSE int fd = openat(dir_fd, path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
	struct stat status;

	if (fd < 0 || fstat(fd, &status) < 0)
		return -errno;
	if (!S_ISREG(status.st_mode))
		return -EBADFD;
	return read_fd(fd, limit, content);
}

int read_file(const char *path, size_t limit, Buffer *content) {
	return read_file_at(AT_FDCWD, path, limit, content);
}

int read_foreign_file(const char *path, size_t limit, Buffer *content) {
	AUTO_CLOSE int fd = open_regular_file(path);

	return fd < 0 ? fd : read_fd(fd, limit, content);
}

int write_all(int fd, const void *data, size_t size) {
	for (size_t done = 0; done < size;) {
		ssize_t written = write(fd, (const char *)data + done, size - done);
		if (written < 0 && errno != EINTR)
			return -errno;
		done += MAX(written, 0);
	}
	return 0;
}

int list_directory(const char *path, Strings *ret) {
	AUTO(closedir) DIR *directory = opendir(path);
	AUTO(strings_clear) Strings names = {};

	if (!directory)
		return -errno;
	for (;;) {
		errno = 0;
		struct dirent *entry = readdir(directory);
		if (!entry && errno != 0)
			return -errno;
		if (!entry)
			break;
		if (!streq(entry->d_name, ".") && !streq(entry->d_name, ".."))
			strings_add(&names, entry->d_name);
	}
	strings_sort(&names);
	*ret = MOVE(names);
	return 0;
}

int make_directories(const char *path, mode_t mode) {
	if (mkdir(path, mode) == 0 || errno == EEXIST)
		return 0;
	if (errno != ENOENT)
		return -errno;

	AUTO_FREE char *parent = path_directory(path);
	int r = streq(parent, path) ? -ENOENT : make_directories(parent, 0755);
	if (r < 0)
		return r;
	return mkdir(path, mode) == 0 || errno == EEXIST ? 0 : -errno;
}

bool path_is_within(const char *path, const char *directory) {
	const char *rest = after_prefix(path, directory);
	return rest && (*rest == '\0' || *rest == '/' || ends_with(directory, "/"));
}

bool path_is_same_file(const char *a, const char *b) {
	struct stat one;
	struct stat other;

	return a && b && stat(a, &one) == 0 && stat(b, &other) == 0 && one.st_dev == other.st_dev &&
	       one.st_ino == other.st_ino;
}

char *path_directory(const char *path) {
	const char *slash = strrchr(path, '/');

	if (!slash)
		return xstrdup(".");
	return xstrndup(path, MAX(slash - path, 1));
}

char *path_normalize(const char *path) {
	AUTO(buffer_clear) Buffer normal = {};
	AUTO_FREE char *components = xstrdup(path);
	char *rest = components;

	for (const char *component; (component = strsep(&rest, "/"));) {
		if (streq(component, ".."))
			return NULL;
		if (*component && !streq(component, "."))
			buffer_printf(&normal, "/%s", component);
	}
	if (normal.size == 0)
		return xstrdup("/");
	return xstrdup(normal.data + (path_is_within(normal.data, "/var/run") ? strlen("/var") : 0));
}

int send_with_fds(int socket_fd, const void *data, size_t size, const int *fds, size_t n_fds, int flags) {
	struct iovec payload = { .iov_base = (void *)data, .iov_len = size };
	FdControl control = {};
	struct msghdr message = {
		.msg_iov = &payload,
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen = CMSG_SPACE(n_fds * sizeof(int)),
	};

	assert(n_fds > 0 && n_fds <= SEND_FDS_MAX);
	control.header.cmsg_level = SOL_SOCKET;
	control.header.cmsg_type = SCM_RIGHTS;
	control.header.cmsg_len = CMSG_LEN(n_fds * sizeof(int));
	memcpy(CMSG_DATA(&control.header), fds, n_fds * sizeof(int));
	return TEMP_FAILURE_RETRY(sendmsg(socket_fd, &message, flags | MSG_NOSIGNAL)) < 0 ? -errno : 0;
}

ssize_t receive_with_fds(int socket_fd, void *data, size_t size, int *fds, size_t n_fds, int flags) {
	struct iovec payload = { .iov_base = data, .iov_len = size };
	FdControl control = {};
	struct msghdr message = {
		.msg_iov = &payload,
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen = sizeof control,
	};

	for (size_t i = 0; i < n_fds; i++)
		fds[i] = -1;
	ssize_t received = TEMP_FAILURE_RETRY(recvmsg(socket_fd, &message, flags | MSG_CMSG_CLOEXEC));
	if (received < 0)
		return -errno;

	struct cmsghdr *header = CMSG_FIRSTHDR(&message);
	if (!header || header->cmsg_level != SOL_SOCKET || header->cmsg_type != SCM_RIGHTS)
		return received;
	for (size_t i = 0; i < (header->cmsg_len - CMSG_LEN(0)) / sizeof(int); i++) {
		int fd;
		memcpy(&fd, CMSG_DATA(header) + i * sizeof fd, sizeof fd);
		if (i < n_fds)
			fds[i] = fd;
		else
			close(fd);
	}
	return received;
}
