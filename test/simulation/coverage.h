#pragma once

/* Counts situations, since a promise that was never put to the test has not been kept. */

#include <stdbool.h>

/* One of the names in coverage.c. */
void cover(const char *situation);
/* Prints the counts. Returns whether every situation was reached. */
bool coverage_report(void);
