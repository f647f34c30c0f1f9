#include "lock/gate.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/io.h"

char *gate_note_path(const char *runtime, const char *service, GateNote note) {
	return xformat("%s/gate/%s.%s", runtime, service, note == GATE_LEFT_DOWN ? "down" : "stopped");
}

int gate_note_leave(const char *runtime, const char *service, GateNote note, Error *error) {
	AUTO_FREE char *path = gate_note_path(runtime, service, note);
	AUTO_FREE char *directory = path_directory(path);

	int r = make_directories(directory, 0755);
	if (r < 0)
		return error_set_errno(error, r, "cannot create %s", directory);

	AUTO_CLOSE int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
	if (fd < 0 && errno != EEXIST)
		return error_set_errno(error, -errno, "cannot create %s", path);
	return fd >= 0;
}

bool gate_note_exists(const char *runtime, const char *service, GateNote note) {
	AUTO_FREE char *path = gate_note_path(runtime, service, note);

	return access(path, F_OK) == 0;
}

void gate_note_remove(const char *runtime, const char *service, GateNote note) {
	AUTO_FREE char *path = gate_note_path(runtime, service, note);

	unlink(path);
}
