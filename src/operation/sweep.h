#pragma once

/* The files that a service leaves behind. This runs in a worker, and is all that Sermo ever deletes. */

#include "model/spec.h"
#include "worker/job.h"

typedef enum SweepKind {
	SWEEP_AFTER_STOP, /* by the stop policy */
	SWEEP_FOR_REPAIR, /* its stale pidfiles */
} SweepKind;

/* The reply is a list of complaints: for a repair they are fatal, and after a stop they are warnings. */
extern const JobKind sweep_job;

/* Nothing within the directories of `paths` is touched. */
void sweep_encode(const ServiceSpec *spec, const PathSettings *paths, SweepKind kind, Buffer *request);
bool sweep_has_work_after_stop(const StopPolicy *policy);
