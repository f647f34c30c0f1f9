#pragma once

/* A JSON Lines file that a key of `engine` names. */

#include <jansson.h>

#include "daemon/manager.h"
#include "store/line-file.h"

/* The owner sets the first two, and must not move it. */
typedef struct LogFile {
	Manager *manager;
	const char *key;
	char *path;
	LineFile *lines; /* NULL while it is off */
} LogFile;

/* NULL turns it off. Returns whether that was a change. */
bool log_file_set_path(LogFile *file, const char *path);
void log_file_clear(LogFile *file);
/* Takes the object, and writes it as it is. */
void log_file_write(LogFile *file, json_t *object);
/* Takes the object, and puts the time before its members. */
void log_file_append(LogFile *file, json_t *members);
