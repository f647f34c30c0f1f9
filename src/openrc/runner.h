#pragma once

/* Debian's rc-service runs an LSB script directly, and OpenRC learns nothing of it. Only /proc shows it. */

#include "process/proc.h"

typedef enum Errand {
	ERRAND_NONE,
	ERRAND_STOP,
	ERRAND_START,
	ERRAND_RESTART,
} Errand;

/* Finds the process by which root is starting or stopping the service. This reads all of /proc. */
Errand runner_find(const char *unit, ProcessHandle *ret);
