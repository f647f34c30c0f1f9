#pragma once

/*
 * Appends lines to a file from a thread of its own. The file is open only while lines are written, so it
 * may be renamed, truncated or deleted at any time.
 */

#include "base/error.h"

typedef struct LineFile LineFile;

/* Called from the loop when lines begin to be lost, and not again before some were written. */
typedef void (*LinesLostFn)(const char *why, void *userdata);

int line_file_new(const char *path, LinesLostFn lost, void *userdata, LineFile **ret, Error *error);
/* Waits up to `patience_seconds` for what is queued. */
void line_file_free(LineFile *file, unsigned patience_seconds);

/* The line is given without its line feed. */
void line_file_append(LineFile *file, const char *line);
