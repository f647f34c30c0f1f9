#pragma once

#include "backend/backend.h"
#include "store/store.h"
#include "worker/pool.h"

/* Everything outside the process that cycles and operations reach. It outlives them all. */
typedef struct Site {
	Pool *pool;
	Backend *backend; /* NULL without an init system */
	Store *store;     /* NULL if it could not be opened */
	const char *runtime;
} Site;
