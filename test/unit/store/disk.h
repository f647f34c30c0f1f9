#pragma once

/* A layer under SQLite that knows which writes to the store's directory have been synced. */

#include "base/macro.h"

typedef struct Disk {
	_Atomic bool broken; /* every write fails */
	/* Called on the store's thread before each write, sync, truncation and deletion. */
	void (*before_change)(void);
} Disk;

extern Disk disk;

/* From now on, for the files under the test's "state". Those elsewhere are not synced at all. */
void disk_install(void);
void disk_remove(void);

/* Fills the directory with what a power cut now would leave: what was synced, and this share of the rest. */
void disk_cut_power(const char *directory, unsigned percent_surviving);
