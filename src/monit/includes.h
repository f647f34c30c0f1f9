#pragma once

/* Reads a monitrc, with the tokens of each included file in the place of its `include`. */

#include "base/error.h"
#include "monit/statement.h"

#define MONIT_SIZE_MAX ((size_t)4 * 1024 * 1024) /* of all files together */
#define MONIT_FILES_MAX 1024
#define MONIT_DEPTH_MAX 16

/*
 * Adds to `skipped` each include that it passed over. What the files say is at fault if it returns -EINVAL;
 * any other error is about reading one.
 */
int monit_read(Arena *arena, const char *path, Tokens *ret, Statements *skipped, Error *error);
