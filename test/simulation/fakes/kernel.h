#pragma once

/* Shows the world's processes and files to the product as /proc, control groups and pidfds. */

#include "world/world.h"

/* Beyond any real descriptor. */
#define RUNTIME_FD (1 << 30)
#define FIRST_PIDFD (RUNTIME_FD + 1)

static inline int kernel_fail(int code) {
	errno = code;
	return -1;
}

void kernel_reset(void);
void kernel_on_exit(const Proc *proc);
