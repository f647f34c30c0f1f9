#include "daemon/log-file.h"

#include "base/quantity.h"
#include "base/text.h"
#include "daemon/event-log.h"

#define EXIT_PATIENCE_SECONDS 2

static void on_lines_lost(const char *why, void *userdata) {
	const LogFile *file = userdata;

	event_log(file->manager, (Event){ .kind = EVENT_ERROR },
		  "The file of engine.%s is missing lines, until it can be written: %s", file->key, why);
}

bool log_file_set_path(LogFile *file, const char *path) {
	Error error;

	if (streq(file->path, path))
		return false;
	line_file_free(MOVE(file->lines), 0);
	replace_string(&file->path, xstrdup(path));
	if (path && line_file_new(path, on_lines_lost, file, &file->lines, &error) < 0)
		log_error("engine.%s is not written: %s", file->key, error.message);
	return true;
}

void log_file_clear(LogFile *file) {
	line_file_free(MOVE(file->lines), EXIT_PATIENCE_SECONDS);
	free(MOVE(file->path));
}

void log_file_write(LogFile *file, json_t *object) {
	AUTO_FREE char *line = json_dumps(object, JSON_COMPACT);

	json_decref(object);
	if (!line)
		out_of_memory();
	if (file->lines)
		line_file_append(file->lines, line);
}

void log_file_append(LogFile *file, json_t *members) {
	json_t *object = json_pack("{ss}", "time", format_timestamp(clock_wall()).text);

	json_object_update(object, members);
	json_decref(members);
	log_file_write(file, object);
}
