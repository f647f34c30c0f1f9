/* Has openrc-run do a job, once, and follows it to its end. */

#include "base/buffer.h"
#include "base/text.h"
#include "openrc/internal.h"
#include "openrc/launch.h"

#define DAEMON_POLL (20 * MSEC)
#define OTHER_START_POLL (100 * MSEC)

typedef struct Job {
	Pending pending;
	Openrc *openrc;
	Trail *trail;
	JobVerb verb;
	bool is_running;
	bool follows_other_start;
	char *failure;
	Timer *timer;
	Pending *reading;
	usec_t ended_at;
	JobEndFn done; /* NULL once it is cancelled */
	void *userdata;
} Job;

/*
 * OpenRC's own `restart` will not do. With --nodeps it takes no lock, leaves a supervised service marked
 * as stopped, and only stops an LSB script. Without, it returns while the dependents are still starting.
 */
static const struct {
	const char *actions[2];
	bool ignores_dependencies;
	bool stops;
	bool starts;
} plans[] = {
	[JOB_START] = { { "start" }, .starts = true },
	[JOB_STOP] = { { "stop" }, .ignores_dependencies = true, .stops = true },
	[JOB_RESTART] = { { "stop", "start" }, .ignores_dependencies = true, .stops = true, .starts = true },
	[JOB_STOP_WITH_DEPENDENTS] = { { "stop" }, .stops = true },
	[JOB_RESTART_WITH_DEPENDENTS] = { { "stop", "start" }, .stops = true, .starts = true },
	[JOB_RELOAD] = { { "reload" } },
	[JOB_RESET] = { { "zap" } },
};

static void job_free(Job *job) {
	pending_cancel(&job->reading);
	timer_free(job->timer);
	free(job->failure);
	free(job);
}

/* While its openrc-run runs, the job stays, so that what that does is still known as ours. */
static void cancel(Pending *pending) {
	Job *job = CONTAINER_OF(pending, Job, pending);

	job->done = NULL;
	if (!job->is_running)
		job_free(job);
}

static void finish(Job *job) {
	AUTO_FREE char *failure = MOVE(job->failure);
	JobEndFn done = job->done;
	void *userdata = job->userdata;

	job_free(job);
	if (done)
		done(failure ? JOB_FAILED : JOB_DONE, failure, userdata);
}

/* The script returns before the daemon is on record, and whoever asked is about to look for it. */
static void on_read_after_start(Reading *reading, void *userdata) {
	Job *job = userdata;

	job->reading = NULL;
	if (reading->awaits_daemon && clock_now() < job->ended_at + PIDFILE_GRACE)
		timer_set(job->timer, clock_now() + DAEMON_POLL);
	else
		finish(job);
}

/* As under systemd, a start that meets another one ends as that one does. */
static void on_read_during_other_start(Reading *reading, void *userdata) {
	Job *job = userdata;

	job->reading = NULL;
	if (!reading->unit.answered || reading->unit.has_job) {
		timer_set(job->timer, clock_now() + OTHER_START_POLL);
		return;
	}
	bool has_succeeded = reading->unit.status == UNIT_ACTIVE || reading->awaits_daemon;
	job->follows_other_start = false;
	job->ended_at = clock_now();
	replace_string(&job->failure, has_succeeded ? NULL : xstrdup("someone else had begun to start it"));
	on_read_after_start(reading, job);
}

/* A stop may fail after it has ended the daemon, or, on Debian, because that had crashed before. */
static void on_read_after_failed_stop(Reading *reading, void *userdata) {
	Job *job = userdata;

	job->reading = NULL;
	if (unit_is_down(&reading->unit))
		replace_string(&job->failure, NULL);
	finish(job);
}

static void conclude(void *userdata) {
	Job *job = userdata;
	bool has_run = job->done && job->ended_at > 0;

	if (has_run && job->follows_other_start)
		job->reading = openrc_read(job->openrc, job->trail, on_read_during_other_start, job);
	else if (has_run && plans[job->verb].starts && !job->failure)
		job->reading = openrc_read(job->openrc, job->trail, on_read_after_start, job);
	else if (has_run && plans[job->verb].stops && !plans[job->verb].starts && job->failure)
		job->reading = openrc_read(job->openrc, job->trail, on_read_after_failed_stop, job);
	else
		finish(job);
}

static char *describe_failure(int status, const char *output) {
	AUTO_FREE char *how = status < 0 ? xstrdup("was killed") : xformat("exited with status %d", status);
	AUTO_FREE char *lines = xstrdup(output);
	Buffer text = {};
	char *rest = lines;

	buffer_printf(&text, "its init script %s", how);
	const char *separator = ": ";
	for (char *line; (line = strsep(&rest, "\n"));) {
		/* OpenRC puts a bullet before its own lines. */
		line = text_trim(line + strspn(line, " *"));
		AUTO_FREE char *clean = text_sanitize(line, TEXT_LINE, strlen(output));
		if (!*line)
			continue;
		buffer_printf(&text, "%s%s", separator, clean);
		separator = "; ";
	}
	return buffer_take(&text);
}

/* Its exit status does not tell that from a failure. */
static bool met_other_start(const Job *job, const char *output) {
	AUTO_FREE char *refusal = xformat("WARNING: %s is already starting", job->trail->unit);

	return job->verb == JOB_START && strstr(output, refusal);
}

static void on_script_done(int status, const char *output, void *userdata) {
	Job *job = userdata;
	Trail *trail = job->trail;

	/* Its traces are taken in while it still counts as ours. */
	trails_catch_up(job->openrc->trails);
	trail->n_own_jobs--;
	trail->n_own_stops -= plans[job->verb].stops;
	if (job->verb == JOB_RESET) {
		trail->act = ACT_NONE;
		trail->run = (Run){};
	}
	openrc_watches_refresh(trail);

	job->is_running = false;
	job->ended_at = clock_now();
	job->failure = status == 0 ? NULL : describe_failure(status, output);
	job->follows_other_start = job->failure && met_other_start(job, output);
	conclude(job);
}

/* OpenRC does nothing where its mark says that there is nothing to do, so a wrong one is put right first. */
static const char *correction(JobVerb verb, const Reading *reading) {
	if (verb == JOB_START && reading->is_marked && unit_is_down(&reading->unit))
		return "zap";
	/* The LSB demands that this succeeds, and changes nothing, while the service runs. */
	if (plans[verb].stops && !reading->is_marked && reading->script.is_lsb &&
	    reading->unit.status == UNIT_ACTIVE)
		return "start";
	return NULL;
}

static void begin(Job *job) {
	AUTO(reading_clear) Reading reading = openrc_read_now(job->openrc, job->trail);
	const char *const actions[] = { correction(job->verb, &reading), plans[job->verb].actions[0],
					plans[job->verb].actions[1], NULL };
	const LaunchRequest request = {
		.unit = job->trail->unit,
		.directory = reading.script.directory,
		.actions = actions[0] ? actions : actions + 1,
		.ignores_dependencies = plans[job->verb].ignores_dependencies,
		.keeps_output = true,
		.done = on_script_done,
		.userdata = job,
	};
	Error error;

	/* A zap makes OpenRC forget whatever runs, so it is only for a service that is down now. */
	if (job->verb == JOB_RESET && (!unit_is_down(&reading.unit) || reading.unit.has_job))
		return;
	if (launch_script(&job->openrc->launches, &request, &error) < 0) {
		job->failure = xstrdup(error.message);
		return;
	}
	job->is_running = true;
	job->trail->n_own_jobs++;
	job->trail->n_own_stops += plans[job->verb].stops;
	openrc_watches_refresh(job->trail);
}

Pending *openrc_run_job(Backend *backend, const char *unit, JobVerb verb, JobEndFn done, void *userdata) {
	Openrc *openrc = openrc_of(backend);
	Job *job = NEW(Job);

	*job = (Job){
		.pending.cancel = cancel,
		.openrc = openrc,
		.trail = trails_get(openrc->trails, unit),
		.verb = verb,
		.timer = timer_new(conclude, job),
		.done = done,
		.userdata = userdata,
	};
	begin(job);
	if (!job->is_running)
		timer_set(job->timer, 0);
	return &job->pending;
}
