#pragma once

/* What `discover` prints. It never shows an argument. */

#include "setup/batch.h"
#include "setup/candidates.h"

typedef struct Finding {
	const Candidate *candidate;
	const Draft *draft;  /* these two are NULL without --write, and with it one of them is */
	const char *skipped; /* why */
} Finding;

typedef struct Findings {
	Finding *items;
	size_t count;
} Findings;

void report_as_json(const Findings *findings);
void report_as_table(Arena *arena, const Findings *findings);
/* Which files were written, and why others were not. */
void report_writing(Arena *arena, const Findings *findings);
