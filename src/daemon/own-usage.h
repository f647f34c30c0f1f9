#pragma once

/* Records what sermod's own process uses, without its workers. The kernel answers at once, so none is needed.
 */

#include "store/ledger.h"

/* Its history is kept like a service's. No service's name has a slash, and this is no watch's prefix. */
#define OWN_USAGE_KEY "daemon/sermod"

/* The totals of the previous reading. Zero is none. */
typedef struct OwnUsage {
	usec_t read_at;
	usec_t cpu_time;
	int64_t blocks_read;
	int64_t blocks_written;
} OwnUsage;

void own_usage_record(OwnUsage *previous, Ledger *ledger, usec_t wall);
