#pragma once

/* Seccomp allow-lists for the processes that hear strangers. Any other system call fails with ENOSYS. */

#include <stdbool.h>

typedef enum Filter {
	FILTER_NETWORK, /* files, sockets, threads and libraries, but no other process or program */
	FILTER_WEB,     /* the descriptors that it holds, and the connections that it accepts */
	N_FILTERS,
} Filter;

/* Whether the kernel can filter. If not, filter_enter() succeeds and does nothing. */
bool filter_is_available(void);

/* Compiles it unless that is done, so that children need not. They try again if it fails. */
int filter_prepare(Filter filter);

/* For good. The caller has one thread, and has called privileges_drop(). */
int filter_enter(Filter filter);
