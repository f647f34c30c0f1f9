#pragma once

/* Only sermod's program knows the check types, and with them come the libraries that we do not link. */

#include <sys/types.h>

#include "ctl/invocation.h"

/* The argv that has it do that verb, with our --config and --backend. */
Strings sermod_command(const Invocation *invocation, const char *verb);
/* Returns a descriptor with what it prints. Its stdin is `input`, or ours if that is -1. */
int sermod_start(const Strings *argv, int input, pid_t *pid);
