#pragma once

/* What /proc says about the host as a whole. */

#include "base/clock.h"

/* In bytes. */
typedef struct Capacity {
	uint64_t total;
	uint64_t used;
} Capacity;

typedef struct HostCpu {
	unsigned count; /* logical CPUs that are online */
	usec_t busy;    /* of all of them since boot; waiting for I/O is not busy */
} HostCpu;

/* Caches that the kernel can give up do not count as used. */
int host_read_memory(Capacity *ret);
int host_read_swap(Capacity *ret);
int host_read_cpu(HostCpu *ret);
/* The load average over 1, 5 or 15 minutes, at `position` 0, 1 or 2. */
int host_read_load(unsigned position, double *ret);
