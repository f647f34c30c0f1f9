#pragma once

/* What the sermod binary can be asked to do. Each returns the exit status. */

#include "model/generation.h"

typedef struct Arguments {
	LoadOptions load;
	bool verbose;
	bool json;
	bool quiet;
} Arguments;

int verb_run(const Arguments *arguments);
/* What `sermoctl config validate` executes, since it links no check type itself. */
int verb_validate(const Arguments *arguments);
