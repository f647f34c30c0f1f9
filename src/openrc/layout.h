#pragma once

/* Where OpenRC keeps things. */

#include "base/alloc.h"
#include "base/clock.h"

#define STATE_DIR "/run/openrc"

/* Looks for every path beneath this directory from now on. */
void openrc_set_root(const char *root);
char *openrc_path(const char *format, ...) PRINTF_LIKE(1, 2);

/* When a file was written, by the wall clock, or 0 if there is none. A symbolic link is not followed. */
usec_t openrc_written_at(const char *format, ...) PRINTF_LIKE(1, 2);
/* The first line of a small file, or NULL. */
char *openrc_read_line(const char *format, ...) PRINTF_LIKE(1, 2);

/* A service is in a state, such as "started", while the directory of that name links to its script. */
static inline usec_t openrc_marked_at(const char *state, const char *unit) {
	return openrc_written_at(STATE_DIR "/%s/%s", state, unit);
}
