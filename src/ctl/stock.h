#pragma once

/* Has sermod's program take the inventory, since only that links the check types. No daemon is involved. */

#include "base/bus-json.h"
#include "ctl/invocation.h"

/* The verb says of what. Returns the exit status; unless that is 0, it has reported why. */
int stock_take(const Invocation *invocation, json_t **ret);
