#pragma once

/* `sermoctl discover`. */

#include "model/generation.h"

typedef struct DiscoverOptions {
	const char *directory; /* may be NULL */
	const Strings *excluded;
	bool write;
	bool json;
	bool quiet;
} DiscoverOptions;

/* Returns the exit status. */
int discover_main(const LoadOptions *load, const DiscoverOptions *options);
