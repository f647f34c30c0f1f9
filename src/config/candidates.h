#pragma once

/* Which of several paths this host has. */

#include "base/strings.h"

/* What a path must be for a list of candidates to choose it. */
typedef enum PathNature {
	PATH_ANYTHING,
	PATH_REGULAR,
	PATH_EXECUTABLE,
	PATH_SOCKET,
} PathNature;

/*
 * The first candidate that exists with that nature; a glob offers its matches in sorted order. Failing
 * that, the first that is no glob, else the first.
 */
const char *candidates_choose(Arena *arena, const Strings *candidates, PathNature nature);
