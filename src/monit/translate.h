#pragma once

/* From a monitrc to documents that Sermo's loader has accepted. */

#include "base/error.h"
#include "monit/translation.h"

/*
 * The result lives in the arena. Its statements are in the order of reading, and each that is dropped has a
 * reason. What the files say is at fault if it returns -EINVAL.
 */
int monit_translate(Arena *arena, const char *path, const char *const *mount_tables, Translation **ret,
		    Error *error);
