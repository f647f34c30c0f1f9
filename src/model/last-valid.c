#include "model/last-valid.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io.h"
#include "base/text.h"
#include "build-info.h"

#define FILE_NAME "last-valid-config"
#define FILE_SIZE_MAX ((size_t)256 * 1024 * 1024)

/* A trial with another --config must not replace what is kept of the system's. */
static char *path_of(const char *global_file, const char *state) {
	return streq(global_file, SERMO_CONFIG_FILE)
		       ? xformat("%s/" FILE_NAME, state)
		       : xformat("%s/" FILE_NAME "-%016" PRIx64, state, hash_text(global_file, 0));
}

/* The directory may be a guess from a refused file. Whoever can write it could put any file of root's there.
 */
static int open_in_own_directory(const char *path) {
	AUTO_FREE char *parent = path_directory(path);
	AUTO_CLOSE int directory = open(parent, O_PATH | O_DIRECTORY | O_CLOEXEC);
	struct stat status;

	if (directory < 0 || fstat(directory, &status) < 0)
		return -errno;
	if (status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)))
		return -EPERM;
	int fd = openat(directory, strrchr(path, '/') + 1,
			O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK | O_NOFOLLOW);
	return fd < 0 ? -errno : fd;
}

/* What it says is run as root, and it may hold passwords. */
static int read_private(const char *path, Buffer *content, usec_t *written_at) {
	AUTO_CLOSE int fd = open_in_own_directory(path);
	struct stat status;

	if (fd < 0)
		return fd;
	if (fstat(fd, &status) < 0)
		return -errno;
	if (!S_ISREG(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & (S_IRWXG | S_IRWXO)))
		return -EPERM;
	*written_at = status.st_mtim.tv_sec * SECOND + status.st_mtim.tv_nsec / 1000;
	return read_fd(fd, FILE_SIZE_MAX, content);
}

static bool is_kept(const char *path, const Buffer *transcript) {
	AUTO(buffer_clear) Buffer kept = {};
	usec_t written_at;

	return read_private(path, &kept, &written_at) >= 0 && kept.size == transcript->size &&
	       memcmp(buffer_text(&kept), buffer_text(transcript), kept.size) == 0;
}

static int write_new(const char *path, const Buffer *content) {
	AUTO_CLOSE int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	if (fd < 0)
		return -errno;
	int r = write_all(fd, content->data, content->size);
	return r >= 0 && fsync(fd) < 0 ? -errno : r;
}

/* Puts a file with that content in the place of `path`, or else a link to `target`. */
static int replace(const char *path, const Buffer *content, const char *target) {
	AUTO_FREE char *directory = path_directory(path);
	AUTO_FREE char *temporary = xformat("%s.new", path);

	int r = make_directories(directory, 0700);
	unlink(temporary);
	if (r >= 0 && content)
		r = write_new(temporary, content);
	else if (r >= 0 && symlink(target, temporary) < 0)
		r = -errno;
	if (r >= 0 && rename(temporary, path) < 0)
		r = -errno;
	if (r < 0) {
		unlink(temporary);
		unlink(path);
		return r;
	}
	AUTO_CLOSE int fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	return fd < 0 || fsync(fd) < 0 ? -errno : 0;
}

int last_valid_save(const char *global_file, const char *state, const Buffer *transcript, Error *error) {
	AUTO_FREE char *path = path_of(global_file, state);
	AUTO_FREE char *usual_path = path_of(global_file, SERMO_STATE_DIR);

	int r = transcript->size > FILE_SIZE_MAX ? -EFBIG : 0;
	if (r < 0)
		unlink(path);
	else if (!is_kept(path, transcript))
		r = replace(path, transcript, NULL);
	if (r < 0)
		return error_set_errno(error, r, "cannot write %s", path);

	/* A signpost, for when the global file no longer says where the state is. It may be done without. */
	if (streq(global_file, SERMO_CONFIG_FILE) && !path_is_same_file(state, SERMO_STATE_DIR))
		replace(usual_path, NULL, path);
	return 0;
}

/* Follows the signpost, if there is one. */
static char *usual_directory(const char *global_file) {
	AUTO_FREE char *path = path_of(global_file, SERMO_STATE_DIR);
	char target[PATH_MAX] = "";

	return readlink(path, target, sizeof target - 1) > 0 ? path_directory(target)
							     : xstrdup(SERMO_STATE_DIR);
}

static Transcript *find_newest(const char *global_file) {
	AUTO(strings_clear) Strings directories = global_guess_paths(global_file, "state");
	Transcript *newest = NULL;
	usec_t newest_at = 0;

	strings_take(&directories, usual_directory(global_file));
	FOR_EACH (directory, directories) {
		AUTO_FREE char *path = path_of(global_file, *directory);
		AUTO(buffer_clear) Buffer text = {};
		usec_t written_at = 0;

		if (read_private(path, &text, &written_at) < 0 || (newest && written_at <= newest_at))
			continue;
		AUTO(transcript_free) Transcript *transcript = transcript_parse(&text);
		if (!transcript || !transcript_find(transcript, TRANSCRIPT_GLOBAL, global_file))
			continue;
		transcript_free(newest);
		newest = MOVE(transcript);
		newest_at = written_at;
	}
	return newest;
}

Generation *last_valid_load(const LoadOptions *options, Issues *issues) {
	AUTO_FREE char *global_file = global_file_path(options->path);
	LoadOptions again = *options;

	/* Whoever has deleted a configuration does not want it back. */
	if (!streq(global_file, SERMO_CONFIG_FILE) && access(global_file, F_OK) < 0 && errno == ENOENT)
		return NULL;
	AUTO(transcript_free) Transcript *transcript = find_newest(global_file);
	again.transcript = NULL;
	again.replay = transcript;
	return transcript ? generation_load(&again, issues) : NULL;
}
