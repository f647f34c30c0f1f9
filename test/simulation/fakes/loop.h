#pragma once

/* Stands in for base/loop.c and base/clock.c: time moves only from one timer to the next. */

#include "base/loop.h"

/* Every history begins at 12:00 UTC on a Monday. */
void loop_reset(void);
usec_t loop_elapsed(void);
void loop_step_wall_clock(usec_t by);

/* Fires the next timer. Returns false, with the clock at `until`, if none is due by then. */
bool loop_step(usec_t until);
/* Timers and readers that have not been freed. */
size_t loop_count_sources(void);
void loop_make_readable(int fd);

/*
 * The operation on whose behalf the code is running, or NULL. A timer hands it on from whoever set it to
 * its callback, so every job and signal can be traced to an operation without asking the engine.
 */
extern struct Deed *loop_cause;
