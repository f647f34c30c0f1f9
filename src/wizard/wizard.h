#pragma once

/* `sermoctl wizard`. */

#include "model/generation.h"

/* `type` is NULL if the user is to choose one. Returns the exit status. */
int wizard_main(const LoadOptions *load, const char *type, bool json);
