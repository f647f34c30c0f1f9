#pragma once

/*
 * The pool of worker processes. It grows on demand and shrinks when idle, and hands quick jobs out in
 * batches, to as few workers as will do. Hung jobs never starve healthy ones: a job gives up its slot after
 * 100 ms, what waited behind it moves to another worker, and the last workers are kept for jobs known to be
 * quick.
 */

#include "base/pending.h"
#include "base/text.h"
#include "worker/job.h"

/* How a job went last time. The caller keeps it and passes it back. */
typedef enum Pace {
	PACE_UNKNOWN,
	PACE_PROMPT,
	PACE_SLOW,
	PACE_HUNG, /* it ran into its timeout */
} Pace;

typedef struct JobRequest {
	const JobKind *kind;
	Privilege privilege;
	const Buffer *payload;
	usec_t timeout; /* the job should end itself by then; a moment later its worker is killed */
	uint64_t key;   /* the same work: it is not started while an earlier run is stuck in the kernel */
	Pace pace;
} JobRequest;

/*
 * For the daemon's own looks at the host. They count as prompt, so that an operation gets a worker even
 * when hung checks hold nearly all of them.
 */
static inline JobRequest job_request_for_daemon(const JobKind *kind, const Buffer *payload, usec_t timeout,
						const char *subject) {
	return (JobRequest){
		kind,       PRIVILEGE_HOST, payload, timeout, hash_text(subject, hash_text(kind->name, 0)),
		PACE_PROMPT
	};
}

typedef struct JobResult {
	const char *failure; /* why there is no reply; NULL if there is one */
	Wire reply;
	usec_t duration;
	Pace pace;
} JobResult;

typedef void (*JobDoneFn)(JobResult *result, void *userdata);

typedef struct PoolLimits {
	size_t max_parallel;
	size_t max_workers;
	usec_t idle_timeout;
	UserLookup user_lookup; /* each job takes it to its worker */
} PoolLimits;

typedef struct Pool Pool;

/* `program` is executed as the fork server; see fork-server.h. */
Pool *pool_new(const char *program, PoolLimits limits);
/* Kills the workers without waiting for them. Every job must have ended or been cancelled. */
void pool_free(Pool *pool);
void pool_set_limits(Pool *pool, PoolLimits limits);

Pending *pool_submit(Pool *pool, const JobRequest *request, JobDoneFn done, void *userdata);

size_t pool_count_workers(const Pool *pool);
