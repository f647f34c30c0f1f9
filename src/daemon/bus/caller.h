#pragma once

/* Puts a name to whoever calls, for the journal. No right depends on it. */

#include "daemon/manager.h"

/* From its uid. For root, `pid` may tell who has become root: "alice (as root)". */
void caller_find_name(Caller *caller, pid_t pid);
