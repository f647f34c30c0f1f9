#include "worker/pool.h"

#include "worker/protocol.h"
#include "worker/worker.h"

#define BATCH_MAX 64
#define RESERVED_WORKERS 16

struct Pool {
	Crew crew;
	uint64_t last_id;
};

typedef struct Load {
	size_t slots; /* in use */
	size_t busy;  /* doomed workers included */
	size_t doomed;
	size_t batches[PRIVILEGE_HOST + 1]; /* workers in a slot with prompt jobs */
} Load;

static Load measure(const Crew *crew) {
	Load load = {};

	LIST_FOR_EACH (Worker, worker, crew->workers) {
		const Job *job = LIST_FIRST(Job, worker->jobs);

		load.slots += worker->state == WORKER_PROMPT;
		load.batches[worker->privilege] +=
			worker->state == WORKER_PROMPT && job && job->pace == PACE_PROMPT;
		load.busy += worker->state != WORKER_IDLE;
		load.doomed += worker->state == WORKER_DOOMED;
	}
	return load;
}

static size_t worker_limit(const Crew *crew, const Job *job) {
	size_t limit = crew->limits.max_workers;
	return job->pace == PACE_PROMPT ? limit : limit - MIN(RESERVED_WORKERS, limit / 2);
}

/* Another worker costs memory and wake-ups, so prompt jobs wait while those at work will soon get to them. */
static bool will_soon_be_served(const Crew *crew, const Job *job, Load load) {
	size_t n_at_work = load.batches[job->privilege];
	usec_t work =
		(usec_t)(crew->queue.count + n_at_work * BATCH_MAX) * crew->usual_duration[job->privilege];

	return job->pace == PACE_PROMPT && work < (usec_t)n_at_work * PROMPT_LIMIT;
}

static bool may_start(const Crew *crew, const Job *job, Load load) {
	return load.busy < worker_limit(crew, job) && !will_soon_be_served(crew, job, load) &&
	       (job->pace == PACE_HUNG || load.slots < crew->limits.max_parallel);
}

/* Why the job must not even wait, or NULL. */
static const char *refusal(const Crew *crew, const Job *job, Load load) {
	if (job->datagram.size > JOB_DATAGRAM_MAX)
		return "its definition is too large";
	if (load.doomed == 0)
		return NULL;
	if (load.doomed >= worker_limit(crew, job))
		return "every worker is stuck in the kernel";
	LIST_FOR_EACH (Worker, worker, crew->workers)
		if (worker->state == WORKER_DOOMED && job->key != 0 && worker->stuck_key == job->key)
			return "its last run is still stuck in the kernel";
	return NULL;
}

static int find_worker(Crew *crew, Privilege privilege, Worker **ret, Error *error) {
	Worker *spare = NULL;

	LIST_FOR_EACH (Worker, worker, crew->workers) {
		if (worker->state != WORKER_IDLE)
			continue;
		if (worker->privilege == privilege) {
			*ret = worker;
			return 0;
		}
		spare = worker;
	}
	if (spare && crew->workers.count >= crew->limits.max_workers)
		worker_free(spare);
	return worker_new(crew, privilege, ret, error);
}

static void fill_batch(Crew *crew, Worker *worker, Load load) {
	LIST_FOR_EACH (Job, job, crew->queue) {
		if (job->pace != PACE_PROMPT || job->privilege != worker->privilege ||
		    refusal(crew, job, load))
			continue;
		if (worker->jobs.count == BATCH_MAX || worker_give(worker, job) < 0)
			return;
	}
}

static int start_job(Crew *crew, Job *job, Load load, Error *error) {
	Worker *worker = NULL;

	int r = find_worker(crew, job->privilege, &worker, error);
	if (r < 0)
		return r;
	r = worker_give(worker, job);
	if (r < 0) {
		worker_free(worker);
		return error_set_errno(error, r, "cannot reach a worker");
	}
	if (job->pace == PACE_PROMPT)
		fill_batch(crew, worker, load);
	return 0;
}

/* Starts or fails the first job that need not wait. A callback may change the queue, so only that one. */
static bool dispatch_one(Crew *crew) {
	Load load = measure(crew);

	LIST_FOR_EACH (Job, job, crew->queue) {
		const char *why = refusal(crew, job, load);
		Error error;

		if (why)
			job_finish(job, &(JobResult){ .failure = why, .pace = PACE_HUNG });
		else if (!may_start(crew, job, load))
			continue;
		else if (start_job(crew, job, load, &error) < 0)
			job_finish(job, &(JobResult){ .failure = error.message });
		return true;
	}
	return false;
}

static void on_dispatch(void *userdata) {
	while (dispatch_one(userdata))
		continue;
}

Pool *pool_new(const char *program, PoolLimits limits) {
	Pool *pool = NEW(Pool);

	pool->crew.fork_server = fork_server_new(program);
	pool->crew.limits = limits;
	pool->crew.dispatch = timer_new(on_dispatch, &pool->crew);
	timer_set_priority(pool->crew.dispatch, PRIORITY_BATCH);
	return pool;
}

void pool_free(Pool *pool) {
	if (!pool)
		return;
	assert(pool->crew.queue.count == 0);
	LIST_FOR_EACH (Worker, worker, pool->crew.workers)
		worker_free(worker);
	timer_free(pool->crew.dispatch);
	fork_server_free(pool->crew.fork_server);
	free(pool);
}

void pool_set_limits(Pool *pool, PoolLimits limits) {
	pool->crew.limits = limits;
	timer_set(pool->crew.dispatch, 0);
}

static void cancel_job(Pending *pending) {
	Job *job = CONTAINER_OF(pending, Job, pending);

	/* One that a worker has runs on, and is timed like any other. */
	if (job->worker)
		job->done = NULL;
	else
		job_free(job);
}

Pending *pool_submit(Pool *pool, const JobRequest *request, JobDoneFn done, void *userdata) {
	const UserLookup *lookup = &pool->crew.limits.user_lookup;
	const JobHeader header = { ++pool->last_id, lookup->method, lookup->timeout };
	Job *job = NEW(Job);

	*job = (Job){
		.pending.cancel = cancel_job,
		.id = header.id,
		.privilege = request->privilege,
		.timeout = request->timeout,
		.key = request->key,
		.pace = request->pace,
		.done = done,
		.userdata = userdata,
	};
	buffer_append(&job->datagram, &header, sizeof header);
	wire_put_text(&job->datagram, request->kind->name);
	buffer_append(&job->datagram, request->payload->data, request->payload->size);

	list_append(&pool->crew.queue, &job->link);
	timer_set(pool->crew.dispatch, 0);
	return &job->pending;
}

size_t pool_count_workers(const Pool *pool) {
	return pool->crew.workers.count;
}
