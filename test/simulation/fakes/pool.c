/* Stands in for worker/pool.c. A job runs in this process, and both ways to and from it take time. */

#include "worker/pool.h"

#include "chance.h"
#include "check/run.h"
#include "fakes/loop.h"
#include "trace.h"
#include "world/world.h"

struct Pool {
	size_t n_jobs;
};

typedef struct Job {
	Pending pending;
	Pool *pool;
	const JobKind *kind;
	Buffer request;
	Buffer reply;
	bool has_run;
	const char *failure;
	Timer *timer;
	JobDoneFn done;
	void *userdata;
} Job;

Pool *pool_new(const char *program, PoolLimits limits) {
	return NEW(Pool);
}

void pool_free(Pool *pool) {
	assert(pool->n_jobs == 0);
	free(pool);
}

void pool_set_limits(Pool *pool, PoolLimits limits) {
}

size_t pool_count_workers(const Pool *pool) {
	return 0;
}

static void cancel(Pending *pending) {
	Job *job = CONTAINER_OF(pending, Job, pending);

	job->pool->n_jobs--;
	timer_free(job->timer);
	buffer_clear(&job->request);
	buffer_clear(&job->reply);
	free(job);
}

static usec_t delay(const Job *job) {
	bool slow = job->kind == &check_job && chance_percent(world.weather.slowness);
	return chance_between(MSEC, slow ? 2 * SECOND : WORKER_LATENCY);
}

static void run(Job *job) {
	Wire request = { job->request.data, job->request.size };

	job->has_run = true;
	timer_set(job->timer, clock_now() + delay(job));
	if (!chance_percent(world.weather.worker_failures)) {
		job->kind->run(&request, &job->reply);
		return;
	}
	job->failure = "its worker died";
	trace("worker", "dies in a %s job", job->kind->name);
}

static void on_timer(void *userdata) {
	Job *job = userdata;

	if (!job->has_run) {
		run(job);
		return;
	}

	AUTO(buffer_clear) Buffer reply = MOVE(job->reply);
	JobResult result = { .failure = job->failure,
			     .reply = { reply.data, reply.size },
			     .pace = PACE_PROMPT };
	JobDoneFn done = job->done;
	void *owner = job->userdata;

	cancel(&job->pending);
	done(&result, owner);
}

Pending *pool_submit(Pool *pool, const JobRequest *request, JobDoneFn done, void *userdata) {
	Job *job = NEW(Job);

	*job = (Job){
		.pending.cancel = cancel,
		.pool = pool,
		.kind = request->kind,
		.timer = timer_new(on_timer, job),
		.done = done,
		.userdata = userdata,
	};
	pool->n_jobs++;
	buffer_append(&job->request, request->payload->data, request->payload->size);
	timer_set(job->timer, clock_now() + delay(job));
	return &job->pending;
}
