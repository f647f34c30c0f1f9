#include "store/line-file.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/io.h"
#include "base/loop.h"

#define QUEUED_MAX ((size_t)4 * 1024 * 1024)

struct LineFile {
	char *path;
	pthread_t thread;
	int lost_fd;
	Reader *lost_reader;
	LinesLostFn lost;
	void *userdata;

	pthread_mutex_t mutex; /* guards the rest */
	pthread_cond_t changed;
	Buffer queued;
	bool failing;
	Error error;
	bool closing;
	bool drained;
	bool abandoned; /* the thread is the last to hold it */
};

static bool ends_in_mid_line(int fd, off_t size) {
	char last;
	return size > 0 && pread(fd, &last, 1, size - 1) == 1 && last != '\n';
}

static int append(const char *path, const Buffer *lines, Error *error) {
	/* Whoever can write to a log directory must not be able to send root's writes elsewhere. */
	int flags = O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
	AUTO_CLOSE int fd = open(path, flags, 0600);
	struct stat status;

	if (fd < 0 && errno == ELOOP)
		return error_set(error, -ELOOP, "%s is a symbolic link", path);
	if (fd < 0 || fstat(fd, &status) < 0)
		return error_set_errno(error, -errno, "cannot open %s", path);
	if (!S_ISREG(status.st_mode))
		return error_set(error, -EBADFD, "%s is not a regular file", path);

	/* A full disk leaves half a line, which must not spoil the next. */
	int r = ends_in_mid_line(fd, status.st_size) ? write_all(fd, "\n", 1) : 0;
	if (r >= 0)
		r = write_all(fd, lines->data, lines->size);
	return r < 0 ? error_set_errno(error, r, "cannot write to %s", path) : 0;
}

/* With the mutex held. */
static void note_loss(LineFile *file, const Error *error) {
	if (file->failing)
		return;
	file->failing = true;
	file->error = *error;
	eventfd_write(file->lost_fd, 1);
}

static void release(LineFile *file) {
	fd_close(&file->lost_fd);
	buffer_clear(&file->queued);
	free(file->path);
	free(file);
}

static void *serve(void *userdata) {
	LineFile *file = userdata;

	pthread_mutex_lock(&file->mutex);
	while (file->queued.size > 0 || !file->closing) {
		if (file->queued.size == 0) {
			pthread_cond_wait(&file->changed, &file->mutex);
			continue;
		}
		AUTO(buffer_clear) Buffer lines = MOVE(file->queued);
		Error error;

		pthread_mutex_unlock(&file->mutex);
		int r = append(file->path, &lines, &error);
		pthread_mutex_lock(&file->mutex);
		if (r < 0)
			note_loss(file, &error);
		else
			file->failing = false;
	}
	bool abandoned = file->abandoned;
	file->drained = true;
	pthread_cond_broadcast(&file->changed);
	pthread_mutex_unlock(&file->mutex);
	if (abandoned)
		release(file);
	return NULL;
}

static void on_lost(void *userdata) {
	LineFile *file = userdata;
	eventfd_t ignored;

	eventfd_read(file->lost_fd, &ignored);
	pthread_mutex_lock(&file->mutex);
	Error error = file->error;
	pthread_mutex_unlock(&file->mutex);
	file->lost(error.message, file->userdata);
}

int line_file_new(const char *path, LinesLostFn lost, void *userdata, LineFile **ret, Error *error) {
	LineFile *file = NEW(LineFile);

	*file = (LineFile){ .path = xstrdup(path),
			    .lost = lost,
			    .userdata = userdata,
			    .mutex = PTHREAD_MUTEX_INITIALIZER,
			    .changed = PTHREAD_COND_INITIALIZER };
	file->lost_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	int r = file->lost_fd < 0 ? -errno : reader_new(file->lost_fd, on_lost, file, &file->lost_reader);
	if (r >= 0)
		r = -pthread_create(&file->thread, NULL, serve, file);
	if (r < 0) {
		reader_free(file->lost_reader);
		release(file);
		return error_set_errno(error, r, "cannot start a thread for %s", path);
	}
	*ret = file;
	return 0;
}

void line_file_free(LineFile *file, unsigned patience_seconds) {
	struct timespec deadline = {};
	int r = 0;

	if (!file)
		return;
	reader_free(file->lost_reader);
	clock_gettime(CLOCK_MONOTONIC, &deadline);
	deadline.tv_sec += patience_seconds;

	pthread_t thread = file->thread;
	pthread_mutex_lock(&file->mutex);
	file->closing = true;
	pthread_cond_broadcast(&file->changed);
	while (!file->drained && r == 0)
		r = pthread_cond_clockwait(&file->changed, &file->mutex, CLOCK_MONOTONIC, &deadline);
	bool drained = file->drained;
	file->abandoned = !drained;
	pthread_mutex_unlock(&file->mutex);

	if (!drained) {
		pthread_detach(thread);
		return;
	}
	pthread_join(thread, NULL);
	release(file);
}

void line_file_append(LineFile *file, const char *line) {
	Error error;

	pthread_mutex_lock(&file->mutex);
	if (file->queued.size < QUEUED_MAX) {
		buffer_printf(&file->queued, "%s\n", line);
		pthread_cond_broadcast(&file->changed);
	} else {
		error_set(&error, 0, "the disk of %s does not keep up", file->path);
		note_loss(file, &error);
	}
	pthread_mutex_unlock(&file->mutex);
}
