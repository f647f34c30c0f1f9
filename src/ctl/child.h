#pragma once

/* The command under a lock. It has its PID before it may run, so that the lock can name it. */

#include "base/error.h"
#include "process/proc.h"

typedef struct Child {
	ProcessHandle handle; /* zero once it is reaped */
	int gate[2];          /* it runs when a byte arrives here, and gives up when we close it or die */
} Child;

/* Forks. The command will have our environment, descriptors and process group. */
int child_prepare(char **command, Child *ret, Error *error);
/* Lets it run, passes signals on to it, and returns its exit status as a shell would. */
int child_run(Child *child);
/* Ends one that was never let run. */
void child_clear(Child *child);
DEFINE_AUTO_CLEAR(Child, child_clear)
