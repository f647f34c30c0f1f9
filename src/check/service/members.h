#pragma once

/* What the checks on a service's processes share. */

#include "check/type.h"

/* Adds `pids` and `path`: those of the first few members, and their distinct executables. */
void members_add_data(const Roster *roster, CheckResult *result);
