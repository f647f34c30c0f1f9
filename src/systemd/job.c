/* Queues a job, once, and follows it to its end. */

#include "base/loop.h"
#include "base/text.h"
#include "systemd/internal.h"

#define POLL_INTERVAL (500 * MSEC)

typedef struct Job {
	Pending pending;
	Link link;
	Systemd *systemd;
	char *unit;
	JobVerb verb;
	char *path;    /* once systemd has accepted it */
	Pending *call; /* the command, or a poll */
	Timer *poll;   /* for when its JobRemoved may never come */
	JobEndFn done;
	void *userdata;
} Job;

/* Mode "replace" would cancel a job that someone else queued. */
static const struct {
	const char *method;
	const char *mode;
} commands[] = {
	[JOB_START] = { "StartUnit", "fail" },
	[JOB_STOP] = { "StopUnit", "ignore-dependencies" },
	[JOB_RESTART] = { "RestartUnit", "ignore-dependencies" },
	[JOB_STOP_WITH_DEPENDENTS] = { "StopUnit", "fail" },
	[JOB_RESTART_WITH_DEPENDENTS] = { "RestartUnit", "fail" },
	[JOB_RELOAD] = { "ReloadUnit", "fail" },
	[JOB_RESET] = { "ResetFailedUnit", NULL },
};

static void cancel(Pending *pending) {
	Job *job = CONTAINER_OF(pending, Job, pending);

	list_remove(&job->link);
	pending_cancel(&job->call);
	timer_free(job->poll);
	free(job->unit);
	free(job->path);
	free(job);
}

static void finish(Job *job, JobEnd end, const char *why) {
	JobEndFn done = job->done;
	void *userdata = job->userdata;

	cancel(&job->pending);
	done(end, why, userdata);
}

static void on_polled(const UnitState *state, void *userdata) {
	Job *job = userdata;

	job->call = NULL;
	if (state->answered && !state->has_job)
		finish(job, JOB_LOST, NULL);
	else
		timer_set(job->poll, clock_now() + POLL_INTERVAL);
}

static void poll_unit(void *userdata) {
	Job *job = userdata;

	if (!job->call)
		job->call = systemd_query(&job->systemd->backend, job->unit, on_polled, job);
}

static void on_queued(CallEnd end, sd_bus_message *reply, void *userdata) {
	Job *job = userdata;
	const char *path;

	job->call = NULL;
	if (end == CALL_UNSENT)
		finish(job, JOB_FAILED, "systemd cannot be reached");
	else if (end == CALL_LOST)
		poll_unit(job);
	else if (sd_bus_message_is_method_error(reply, NULL))
		finish(job, JOB_FAILED, sd_bus_message_get_error(reply)->message ?: "systemd refused");
	else if (sd_bus_message_read(reply, "o", &path) > 0)
		job->path = xstrdup(path);
	else
		finish(job, JOB_DONE, NULL); /* a reset is done at once, and is no job */
}

Pending *systemd_run_job(Backend *backend, const char *unit, JobVerb verb, JobEndFn done, void *userdata) {
	Job *job = NEW(Job);

	*job = (Job){
		.pending.cancel = cancel,
		.systemd = systemd_of(backend),
		.unit = xstrdup(unit),
		.verb = verb,
		.poll = timer_new(poll_unit, job),
		.done = done,
		.userdata = userdata,
	};
	list_append(&job->systemd->jobs, &job->link);
	job->call = connection_command(job->systemd->connection, commands[verb].method, unit,
				       commands[verb].mode, on_queued, job);
	return &job->pending;
}

static Job *find_job(Systemd *systemd, const char *path) {
	LIST_FOR_EACH (Job, job, systemd->jobs)
		if (streq(job->path, path))
			return job;
	return NULL;
}

void systemd_jobs_end(Systemd *systemd, const char *job_path, const char *result) {
	/* There are more results than the manual lists, and only one is good. */
	bool done = streq(result, "done");
	AUTO_FREE char *why = done ? NULL : xformat("systemd's job ended with the result '%s'", result);

	/* systemd merges equal jobs, so several of ours may have the same path. */
	for (Job *job; (job = find_job(systemd, job_path));)
		finish(job, done ? JOB_DONE : JOB_FAILED, why);
}

/* By the unit where the job's path is unknown, because the reply was lost. */
bool systemd_jobs_concern(Systemd *systemd, const char *unit, const char *job_path) {
	LIST_FOR_EACH (Job, job, systemd->jobs)
		if (job->path ? streq(job->path, job_path) : job->verb != JOB_RESET && streq(job->unit, unit))
			return true;
	return false;
}

void systemd_jobs_poll(Systemd *systemd) {
	LIST_FOR_EACH (Job, job, systemd->jobs)
		if (job->path)
			timer_set(job->poll, 0);
}
