#pragma once

/* How fast counters rise between two runs of a check, while their owners come and go. */

#include "check/type.h"
#include "process/usage.h"

/* CPU time is counted in ticks, so over less than this a rate is mostly noise. */
#define RATE_SPAN_MIN (500 * MSEC)

typedef enum RateOf {
	RATE_OF_SUM,
	RATE_OF_BUSIEST,
} RateOf;

typedef struct RateSample {
	Counters counters; /* read just now */
	RateOf of;
	ProcessHandle subject; /* a baseline that was taken of another is discarded */
} RateSample;

/*
 * Returns whether there is a rate yet, and gives it per second. It uses the check's memory, and reorders
 * the counters. It errs only downward: what an owner did between the last run and its end is lost.
 */
bool rate_measure(RateSample *sample, const CheckContext *context, CheckResult *result, double *ret);

/* From microseconds of CPU time per second. */
double rate_to_cpu_percent(double rate, unsigned n_cpus);
