#pragma once

/* Notices the exit of a unit's main process at once, without waiting for the init system's word. */

#include "base/loop.h"
#include "process/proc.h"

typedef struct Principal {
	pid_t pid; /* the one that the init system names; 0 for none */
	bool exited;
	int pidfd;
	Reader *reader;
	LoopFn on_exit;
	void *userdata;
} Principal;

void principal_init(Principal *principal, LoopFn exited, void *userdata);
/* Follows that process from now on; 0 lets go. */
void principal_follow(Principal *principal, pid_t pid);

static inline pid_t principal_live_pid(const Principal *principal) {
	return principal->exited ? 0 : principal->pid;
}
