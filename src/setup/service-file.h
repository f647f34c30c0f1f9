#pragma once

/* The parts of a new service file. Each appends whole top-level keys. None ever allows a kill. */

#include "setup/candidates.h"

/* `uses`, and what differs from the profile. */
void service_file_put_profile(Arena *arena, Buffer *text, const Candidate *candidate);
void service_file_put_unit(Arena *arena, Buffer *text, const char *unit);
/* `exe` and `user` must be possible as literals. */
void service_file_put_selector(const Existing *existing, Buffer *text, const Program *program,
			       const char *exe, const char *user);

/* All of the file that `discover` writes. */
char *service_file_for_discover(const Existing *existing, const Candidate *candidate, const char *name);
