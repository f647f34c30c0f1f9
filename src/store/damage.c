/*
 * A damaged file is set aside, and the fresh one begins in panic mode. A marker file spans the two steps,
 * so that a crash between them cannot leave a fresh file that allows everything.
 */

#include <fcntl.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/io.h"
#include "store/database.h"

#define MARKER DATABASE_FILE ".lost"
#define ASIDE DATABASE_FILE ".corrupt-"

static bool exists(int directory_fd, const char *name, const char *suffix) {
	AUTO_FREE char *whole = xformat("%s%s", name, suffix);
	return faccessat(directory_fd, whole, F_OK, AT_SYMLINK_NOFOLLOW) == 0;
}

static char *choose_name(int directory_fd) {
	time_t now = clock_wall() / SECOND;
	struct tm parts;
	char stamp[32];

	strftime(stamp, sizeof stamp, "%Y%m%dT%H%M%SZ", gmtime_r(&now, &parts));
	char *name = xformat(ASIDE "%s", stamp);
	for (int i = 2; exists(directory_fd, name, "") || exists(directory_fd, name, "-wal"); i++)
		replace_string(&name, xformat(ASIDE "%s.%d", stamp, i));
	return name;
}

/* The file goes last: SQLite deletes a log that it finds beside a fresh one. */
static int move_files(int directory_fd, const char *name) {
	static const char *const suffixes[] = { "-wal", "-shm", "-journal", "" };
	AUTO_CLOSE int marker = openat(directory_fd, MARKER, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

	if (marker < 0 || fsync(directory_fd) < 0)
		return -errno;
	for (size_t i = 0; i < COUNT(suffixes); i++) {
		AUTO_FREE char *from = xformat(DATABASE_FILE "%s", suffixes[i]);
		AUTO_FREE char *to = xformat("%s%s", name, suffixes[i]);
		if (renameat(directory_fd, from, directory_fd, to) < 0 && errno != ENOENT)
			return -errno;
	}
	return fsync(directory_fd) < 0 ? -errno : 0;
}

int database_set_aside(const char *directory, const char *cause, char **ret, Error *error) {
	AUTO_CLOSE int directory_fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	int r = directory_fd < 0 ? -errno : 0;
	AUTO_FREE char *name = choose_name(directory_fd);

	if (r >= 0)
		r = move_files(directory_fd, name);
	if (r < 0)
		return error_set_errno(error, r, "%s, and it cannot be set aside", cause);
	*ret = xformat("%s; it is kept as %s/%s", cause, directory, name);
	return 0;
}

char *database_make_safe(Database *database, const char *directory) {
	AUTO_CLOSE int directory_fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (!exists(directory_fd, MARKER, ""))
		return NULL;
	database_save_panic(database, &(Switch){ true, CHANGED_BY_DAEMON, clock_wall() });
	database_run(database, "REPLACE INTO counters VALUES ('event_id', ?)", "i", event_id_after_loss());
	if (database->failure == 0 && unlinkat(directory_fd, MARKER, 0) == 0)
		fsync(directory_fd);
	return xformat("it is kept as %s/" ASIDE "*", directory);
}
