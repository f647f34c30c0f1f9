#pragma once

#include "monit/entry.h"

/* A test of the permissions, the owner or the group of a path. It takes nothing from any other. */
bool read_ownership_test(Test *test, const char *path);
