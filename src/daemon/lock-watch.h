#pragma once

/* Notices locks that others take and release through their files, as a fence does. */

#include "daemon/manager.h"

typedef struct LockWatch LockWatch;

/* NULL after a warning, if it cannot watch. Operations read the files in any case. */
LockWatch *lock_watch_new(Manager *manager);
void lock_watch_free(LockWatch *watch);
DEFINE_AUTO(LockWatch, lock_watch_free)
