#pragma once

/* Stands in for store/store.c: a queue of writes before a disk in memory. A crash loses the queue. */

#include "store/store.h"

void disk_erase(void);
/* What the next daemon would find. NULL if the service was never stored. */
const ServiceRecord *disk_record(const char *name);
bool disk_panic(void);
