#pragma once

/* Timers and descriptor watches on the thread's default sd-event loop. Callbacks cannot fail. */

#include "base/alloc.h"
#include "base/clock.h"

typedef void (*LoopFn)(void *userdata);

/* Lower runs first. */
enum {
	PRIORITY_NORMAL = 0,
	PRIORITY_BATCH = 10,  /* after everything that is due, so that their requests go out together */
	PRIORITY_LULL = 15,   /* tells that the daemon's own work has run out */
	PRIORITY_CLIENT = 20, /* a client that floods us delays only other clients */
};

typedef struct Timer Timer;

/* A new timer is stopped. It may be freed from its own callback. */
Timer *timer_new(LoopFn fired, void *userdata);
void timer_free(Timer *timer);
/* Fires once at this moment of clock_now(); at once, but from the loop, if it has passed. */
void timer_set(Timer *timer, usec_t when);
void timer_stop(Timer *timer);
void timer_set_priority(Timer *timer, int priority);

typedef struct Reader Reader;

/* Calls back while `fd`, which stays the caller's and must outlive this, is readable or hung up. */
int reader_new(int fd, LoopFn readable, void *userdata, Reader **ret);
void reader_free(Reader *reader);
void reader_set_priority(Reader *reader, int priority);
