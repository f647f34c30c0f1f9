#pragma once

#include "config/issues.h"
#include "dropin/output.h"

/* Reads the configuration as far as a generator can. Whatever is wrong costs only its own part. */
Output generate(const char *global_file, bool root_only, Issues *issues);
