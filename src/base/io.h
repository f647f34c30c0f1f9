#pragma once

#include <dirent.h>
#include <sys/types.h>

#include "base/buffer.h"
#include "base/strings.h"

/* Closes *fd unless it is negative, and sets it to -1. */
void fd_close(int *fd);
#define AUTO_CLOSE __attribute__((cleanup(fd_close)))

/* MOVE() for a descriptor. */
static inline int fd_move(int *fd) {
	int moved = *fd;
	*fd = -1;
	return moved;
}

DEFINE_AUTO(DIR, closedir)

/*
 * Opens a file to read, in a place where someone else may put anything. What is no regular file is -EBADFD,
 * and is not even opened: that alone sets some devices going, such as a watchdog.
 */
int open_regular_file(const char *path);
/* read_file() for such a place. */
int read_foreign_file(const char *path, size_t limit, Buffer *content);

/* Appends everything up to the end. -EFBIG if there is more than `limit`; that much is then kept. */
int read_fd(int fd, size_t limit, Buffer *content);
/* The same for a regular file. Anything else, such as a FIFO that would never end, is -EBADFD. */
int read_file_at(int dir_fd, const char *path, size_t limit, Buffer *content);
int read_file(const char *path, size_t limit, Buffer *content);
int write_all(int fd, const void *data, size_t size);

/* The names in a directory, in byte order, without "." and "..". */
int list_directory(const char *path, Strings *ret);
/* Creates the directory and any missing parent. */
int make_directories(const char *path, mode_t mode);

/* Whether `path` is `directory` or lies beneath it, by whole components. */
bool path_is_within(const char *path, const char *directory);
/* Whether both lead to one file or directory. Either may be NULL. */
bool path_is_same_file(const char *a, const char *b);
char *path_directory(const char *path);
/* Of an absolute path: no empty or "." component, and /var/run as /run. NULL if it has a "..". */
char *path_normalize(const char *path);

#define SEND_FDS_MAX 4

/* One message with descriptors on a Unix socket. Neither call raises SIGPIPE. */
int send_with_fds(int socket_fd, const void *data, size_t size, const int *fds, size_t n_fds, int flags);
/* Returns the size, 0 at the end. Descriptors that did not come are -1; surplus ones are closed. */
ssize_t receive_with_fds(int socket_fd, void *data, size_t size, int *fds, size_t n_fds, int flags);
