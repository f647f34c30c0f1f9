#pragma once

/*
 * What the files that use the table `samples` share. Its rows lie in the order of time, so that writing,
 * rolling up and pruning each touch a few neighbouring pages, not one for each series. A query finds its
 * rows through `buckets`, which lists the starts that exist.
 */

#include "store/database.h"
#include "store/history.h"

/* In the order of Tally. */
#define TALLY_COLUMNS "up, total, down_buckets, observed, n, sum, low, high"

/* tally_add(), as the end of an INSERT. */
#define OR_ADD_TO_SAMPLE                                                                                     \
	" ON CONFLICT (tier, start, kind, series) DO UPDATE SET"                                             \
	" up = up + excluded.up, total = total + excluded.total,"                                            \
	" down_buckets = down_buckets + excluded.down_buckets, observed = observed + excluded.observed,"     \
	" n = n + excluded.n, sum = sum + excluded.sum,"                                                     \
	" low = CASE WHEN excluded.n > 0 AND (n = 0 OR excluded.low < low) THEN excluded.low ELSE low END,"  \
	" high = CASE WHEN excluded.n > 0 AND (n = 0 OR excluded.high > high) THEN excluded.high ELSE high " \
	"END"

/* rollup.c. The minute before which the tier has been pruned, or 0. */
int64_t database_horizon(Database *database, Tier tier);
