#pragma once

/* The daemon's end of one worker process. Only the pool uses this. */

#include "base/error.h"
#include "base/list.h"
#include "base/loop.h"
#include "process/proc.h"
#include "worker/fork-server.h"
#include "worker/pool.h"

/* A job that takes longer gives up its slot, and no longer counts as prompt. */
#define PROMPT_LIMIT (100 * MSEC)

typedef struct Job {
	Pending pending;
	Link link; /* in the pool's queue, or in its worker's list */
	struct Worker *worker;
	uint64_t id;
	Privilege privilege;
	usec_t timeout;
	uint64_t key;
	Pace pace;
	unsigned n_returns; /* from workers that died before they read it */
	Buffer datagram;
	JobDoneFn done; /* NULL once cancelled */
	void *userdata;
} Job;

typedef enum WorkerState {
	WORKER_IDLE,
	WORKER_PROMPT, /* busy, and holding a slot */
	WORKER_SLOW,   /* busy */
	WORKER_DOOMED, /* killed, but not dead yet */
} WorkerState;

/* What the workers of one pool have in common. */
typedef struct Crew {
	ForkServer *fork_server;
	PoolLimits limits;
	List workers;                              /* the most recently used first */
	List queue;                                /* jobs that no worker has */
	usec_t usual_duration[PRIVILEGE_HOST + 1]; /* of the jobs that were expected to be prompt */
	Timer *dispatch;                           /* set whenever a queued job might now be able to start */
} Crew;

typedef struct Worker {
	Link link;
	Crew *crew;
	Privilege privilege;
	WorkerState state;
	ProcessHandle handle; /* zero until it has greeted */
	int pidfd;
	int channel;
	int far_channel; /* the worker's own end */
	int bell;
	Reader *bell_reader;
	Timer *timer;
	List jobs;          /* in the order sent, so the first is the one that runs */
	usec_t job_started; /* of that one */
	uint64_t stuck_key; /* of the job that doomed it */
	Buffer reply;
} Worker;

int worker_new(Crew *crew, Privilege privilege, Worker **ret, Error *error);
void worker_free(Worker *worker);

/* Moves the job to the worker, behind any that it has. Fails, changing nothing, if there is no room. */
int worker_give(Worker *worker, Job *job);

/* Calls back and frees the job. */
void job_finish(Job *job, JobResult *result);
void job_free(Job *job);
