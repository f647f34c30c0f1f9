#pragma once

/* One daemon for each runtime directory. */

#include "base/error.h"

typedef struct Instance {
	int lock_fd;
	char *pid_path;
} Instance;

/* Creates the directory, takes sermod.lock and writes sermod.pid. -EBUSY if another daemon has it. */
int instance_claim(const char *runtime, Instance *instance, Error *error);
void instance_release(Instance *instance);
DEFINE_AUTO_CLEAR(Instance, instance_release)
