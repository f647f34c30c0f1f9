#pragma once

/* What a process uses, by /proc alone. One that is gone, or whose PID was recycled, gives -ESRCH. */

#include "process/proc.h"

/* A total that only rises, of one process or thread. */
typedef struct Counter {
	ProcessHandle owner;
	uint64_t total;
} Counter;

typedef struct Counters {
	Counter *items;
	size_t count;
} Counters;

void counters_clear(Counters *counters);
DEFINE_AUTO_CLEAR(Counters, counters_clear)

usec_t ticks_to_usec(uint64_t ticks);

/* proc_read_stat() for that very process. */
int usage_read_stat(ProcessHandle process, ProcessStat *ret);

int usage_resident_bytes(ProcessHandle process, uint64_t *ret);
int usage_swapped_bytes(ProcessHandle process, uint64_t *ret);
int usage_descriptors(ProcessHandle process, uint64_t *ret);
int usage_threads(ProcessHandle process, uint64_t *ret);
/* Those of all its threads. -EOPNOTSUPP on a kernel that does not list them. */
int usage_children(ProcessHandle process, uint64_t *ret);

/* These append to the list. CPU time is in microseconds. */
int usage_cpu(ProcessHandle process, Counters *counters);
int usage_cpu_by_thread(ProcessHandle process, Counters *counters);
/*
 * Bytes to and from block devices, by thread. The process's own total would not do: it leaps by all that
 * a child ever did at the moment when the child is reaped.
 */
int usage_reads(ProcessHandle process, Counters *counters);
int usage_writes(ProcessHandle process, Counters *counters);
int usage_transfers(ProcessHandle process, Counters *counters);
