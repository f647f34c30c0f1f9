#pragma once

/* What kind of program a process runs, by its name. That may mislead, so it never gives authority. */

#include "setup/residents.h"

/* It needs `process`, `exe` and `name`. */
Calling calling_of(const Resident *resident);
