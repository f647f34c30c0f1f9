#pragma once

/* `sermoctl import monit`. */

#include "model/generation.h"

/* Returns the exit status. */
int monit_import_main(const LoadOptions *load, const char *path, bool json, bool quiet);
