/* A request to the engine and, for a stop or a kill, the wait until it has taken effect. */

#include "base/loop.h"
#include "base/quantity.h"
#include "base/text.h"
#include "control/internal.h"

#define POLL_FIRST (50 * MSEC)
#define POLL_MAX SECOND

typedef struct Job {
	Pending pending;
	Controller *controller;
	const Control *control;
	char *invocation;
	usec_t patience; /* 0 if the engine's answer ends it */
	usec_t deadline;
	usec_t pause;
	Pending *waiting;
	Timer *next_look;
	JobEndFn done;
	void *userdata;
} Job;

static void cancel(Pending *pending) {
	Job *job = CONTAINER_OF(pending, Job, pending);

	pending_cancel(&job->waiting);
	timer_free(job->next_look);
	free(job->invocation);
	free(job);
}

static void finish(Job *job, JobEnd end, const char *why) {
	JobEndFn done = job->done;
	void *userdata = job->userdata;

	cancel(&job->pending);
	done(end, why, userdata);
}

static void on_state(const UnitState *state, void *userdata) {
	Job *job = userdata;
	AUTO_FREE char *why = NULL;

	job->waiting = NULL;
	if (unit_is_down(state) || (state->answered && !streq(state->invocation, job->invocation))) {
		finish(job, JOB_DONE, NULL);
	} else if (clock_now() < job->deadline) {
		job->pause = MIN(MAX(2 * job->pause, POLL_FIRST), POLL_MAX);
		timer_set(job->next_look, MIN(clock_now() + job->pause, job->deadline));
	} else if (!state->answered) {
		finish(job, JOB_FAILED, state->trouble);
	} else {
		why = xformat("it is still running after %s", format_duration(job->patience).text);
		finish(job, JOB_IGNORED, why);
	}
}

static void on_look_due(void *userdata) {
	Job *job = userdata;

	job->waiting = control_query(job->controller, job->control, on_state, job);
}

static void on_answer(CheckResult *result, Pace pace, void *userdata) {
	Job *job = userdata;

	job->waiting = NULL;
	if (result->status != CHECK_OK)
		finish(job, JOB_FAILED, result->message);
	else if (job->patience == 0)
		finish(job, JOB_DONE, NULL);
	else
		on_look_due(job);
}

static ControlVerb verb_for(JobVerb verb) {
	switch (verb) {
	case JOB_START:
		return CONTROL_START;
	case JOB_STOP:
	case JOB_STOP_WITH_DEPENDENTS:
		return CONTROL_STOP;
	case JOB_KILL:
		return CONTROL_KILL;
	case JOB_RESUME:
		return CONTROL_RESUME;
	/* There is no failure to forget, and the loader refuses what leads to the others. */
	case JOB_RESET:
	case JOB_RESTART:
	case JOB_RESTART_WITH_DEPENDENTS:
	case JOB_RELOAD:
		break;
	}
	return CONTROL_LOOK;
}

Pending *control_run_job(Controller *controller, const Control *control, JobVerb verb, const char *invocation,
			 JobEndFn done, void *userdata) {
	ControlVerb request = verb_for(verb);
	Job *job = NEW(Job);

	*job = (Job){ .pending.cancel = cancel,
		      .controller = controller,
		      .control = control,
		      .invocation = xstrdup(invocation),
		      .next_look = timer_new(on_look_due, job),
		      .done = done,
		      .userdata = userdata };
	if (request == CONTROL_STOP || request == CONTROL_KILL) {
		job->patience = request == CONTROL_STOP ? control->stop_timeout : control->kill_timeout;
		job->deadline = clock_now() + job->patience;
		controller_note_own_stop(controller, control, invocation);
	}
	job->waiting = controller_submit(controller, control, request, invocation, on_answer, job);
	return &job->pending;
}
