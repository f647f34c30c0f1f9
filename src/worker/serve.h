#pragma once

#include "worker/job.h"

/* The life of a worker process: runs jobs until the daemon hangs up, then returns its exit status. */
int worker_serve(const JobKind *const *kinds, Privilege privilege, int channel, int bell);
