#include "worker/worker.h"

#include <signal.h>
#include <sys/socket.h>

#include "base/io.h"
#include "base/quantity.h"
#include "base/text.h"
#include "process/signal.h"
#include "worker/protocol.h"

/* Time past its timeout for a job to end by itself, with a better account than ours. */
#define TIMEOUT_GRACE (1 * SECOND)
/* More than this many are what a burst has left behind, and idle for only a part of the time. */
#define USUAL_WORKERS 4
#define BURST_IDLE_DIVISOR 8
#define DURATION_SMOOTHING 32
#define KILL_RETRY (5 * SECOND)

void job_free(Job *job) {
	list_remove(&job->link);
	buffer_clear(&job->datagram);
	free(job);
}

void job_finish(Job *job, JobResult *result) {
	JobDoneFn done = job->done;
	void *userdata = job->userdata;

	job_free(job);
	if (done)
		done(result, userdata);
}

static void kill_process(Worker *worker) {
	process_signal(&(SignalTarget){ .handle = worker->handle, .pidfd = worker->pidfd }, SIGKILL, NULL);
}

void worker_free(Worker *worker) {
	/* An idle one leaves by itself when the channel closes. */
	if (worker->jobs.count > 0)
		kill_process(worker);
	LIST_FOR_EACH (Job, job, worker->jobs)
		job_free(job);
	list_remove(&worker->link);
	reader_free(worker->bell_reader);
	timer_free(worker->timer);
	fd_close(&worker->pidfd);
	fd_close(&worker->channel);
	fd_close(&worker->far_channel);
	fd_close(&worker->bell);
	buffer_clear(&worker->reply);
	free(worker);
}
DEFINE_AUTO(Worker, worker_free)

static void set_state(Worker *worker, WorkerState state, usec_t next_look) {
	if (state != worker->state && state != WORKER_PROMPT)
		timer_set(worker->crew->dispatch, 0);
	worker->state = state;
	timer_set(worker->timer, next_look);
}

static void requeue(Worker *worker, Job *job) {
	if (!job->done) {
		job_free(job);
		return;
	}
	job->worker = NULL;
	list_prepend(&worker->crew->queue, &job->link);
	timer_set(worker->crew->dispatch, 0);
}

/* The first job ends without a reply. The others never started, and go to other workers. */
static void abandon_jobs(Worker *worker, const char *why, Pace pace) {
	while (worker->jobs.count > 1)
		requeue(worker, LIST_LAST(Job, worker->jobs));
	if (worker->jobs.count == 0)
		return;

	JobResult result = { .failure = why, .duration = clock_now() - worker->job_started, .pace = pace };
	job_finish(LIST_FIRST(Job, worker->jobs), &result);
}

static void doom(Worker *worker, const char *why, Pace pace) {
	const Job *job = LIST_FIRST(Job, worker->jobs);

	worker->stuck_key = job ? job->key : 0;
	set_state(worker, WORKER_DOOMED, clock_now() + KILL_RETRY);
	kill_process(worker);
	abandon_jobs(worker, why, pace);
}

static void finish_first_job(Worker *worker, usec_t claimed_end) {
	AUTO(buffer_clear) Buffer reply = MOVE(worker->reply);
	Job *job = LIST_FIRST(Job, worker->jobs);
	usec_t *usual = &worker->crew->usual_duration[worker->privilege];
	usec_t now = clock_now();
	usec_t end = MIN(MAX(claimed_end, worker->job_started), now);
	JobResult result = { .reply = { reply.data, reply.size }, .duration = end - worker->job_started };

	if (result.duration >= job->timeout)
		result.pace = PACE_HUNG;
	else
		result.pace = result.duration < PROMPT_LIMIT ? PACE_PROMPT : PACE_SLOW;
	if (job->pace == PACE_PROMPT)
		*usual += (MIN(result.duration, PROMPT_LIMIT) - *usual) / DURATION_SMOOTHING;
	worker->job_started = end;
	job_finish(job, &result);
}

static void collect_replies(Worker *worker) {
	static char piece[REPLY_PIECE_MAX];

	while (worker->jobs.count > 0) {
		ReplyHeader header;
		struct iovec parts[] = { { &header, sizeof header }, { piece, sizeof piece } };
		struct msghdr message = { .msg_iov = parts, .msg_iovlen = COUNT(parts) };

		ssize_t size = recvmsg(worker->channel, &message, MSG_DONTWAIT);
		if (size < 0)
			return;
		if ((size_t)size < sizeof header || header.id != LIST_FIRST(Job, worker->jobs)->id ||
		    worker->reply.size + size - sizeof header > JOB_REPLY_MAX) {
			doom(worker, "its worker sent a malformed or oversized reply", PACE_UNKNOWN);
			return;
		}
		buffer_append(&worker->reply, piece, size - sizeof header);
		if (!header.more)
			finish_first_job(worker, header.finished_at);
	}
}

/* Takes back the jobs that the worker has not read yet. */
static void recall_jobs(Worker *worker) {
	List recalled = {};
	JobHeader header;

	/* Reading a part of a datagram discards the rest. */
	while (worker->jobs.count > 0 &&
	       recv(worker->far_channel, &header, sizeof header, MSG_DONTWAIT) == sizeof header)
		LIST_FOR_EACH (Job, job, worker->jobs)
			if (job->id == header.id)
				list_append(&recalled, &job->link);

	/* A frozen worker keeps one, so that it runs into a timeout rather than swallow batches for ever. */
	Job *first = LIST_FIRST(Job, recalled);
	if (first && worker->jobs.count == 0 &&
	    send(worker->channel, first->datagram.data, first->datagram.size, MSG_DONTWAIT | MSG_NOSIGNAL) >=
		    0)
		list_append(&worker->jobs, &first->link);
	while (recalled.count > 0)
		requeue(worker, LIST_LAST(Job, recalled));
}

static void become_idle_if_done(Worker *worker) {
	if (worker->jobs.count > 0 || worker->state == WORKER_IDLE || worker->state == WORKER_DOOMED)
		return;

	Crew *crew = worker->crew;
	usec_t patience =
		crew->limits.idle_timeout / (crew->workers.count > USUAL_WORKERS ? BURST_IDLE_DIVISOR : 1);
	list_prepend(&crew->workers, &worker->link);
	set_state(worker, WORKER_IDLE, clock_now() + patience);
}

/* Returns false at the bell's end of file. */
static bool listen_to_bell(Worker *worker) {
	ProcessHandle greeting;
	int pidfd = -1;
	bool greeted = worker->handle.pid != 0;

	ssize_t size = receive_with_fds(worker->bell, &greeting, sizeof greeting, &pidfd, greeted ? 0 : 1,
					MSG_DONTWAIT);
	if (!greeted && size == sizeof greeting) {
		worker->handle = greeting;
		worker->pidfd = fd_move(&pidfd);
	}
	fd_close(&pidfd);
	return size > 0 || size == -EAGAIN;
}

static void on_bell(void *userdata) {
	Worker *worker = userdata;
	bool alive = listen_to_bell(worker);

	collect_replies(worker);
	if (alive) {
		become_idle_if_done(worker);
		return;
	}

	/* One that died idle may have been given a job that it never read. That job is not to blame. */
	JobHeader unread;
	Job *first = LIST_FIRST(Job, worker->jobs);
	if (first && worker->handle.pid != 0 &&
	    recv(worker->far_channel, &unread, sizeof unread, MSG_DONTWAIT) == sizeof unread &&
	    unread.id == first->id && ++first->n_returns <= 2)
		while (worker->jobs.count > 0)
			requeue(worker, LIST_LAST(Job, worker->jobs));

	abandon_jobs(worker, worker->handle.pid != 0 ? "its worker died" : "no worker could be started",
		     PACE_UNKNOWN);
	timer_set(worker->crew->dispatch, 0);
	worker_free(worker);
}

static void time_out(Worker *worker, const Job *job) {
	AUTO_FREE char *why = xformat("it did not return within %s", format_duration(job->timeout).text);

	if (worker->handle.pid == 0)
		listen_to_bell(worker);
	if (worker->handle.pid != 0) {
		doom(worker, why, PACE_HUNG);
		return;
	}
	fork_server_replace(worker->crew->fork_server);
	abandon_jobs(worker, "no worker could be started", PACE_UNKNOWN);
	timer_set(worker->crew->dispatch, 0);
	worker_free(worker);
}

static void look_at_busy_worker(Worker *worker) {
	collect_replies(worker);
	if (worker->jobs.count > 1)
		recall_jobs(worker);
	become_idle_if_done(worker);

	const Job *job = LIST_FIRST(Job, worker->jobs);
	if (!job)
		return;

	usec_t now = clock_now();
	usec_t deadline = worker->job_started + job->timeout + TIMEOUT_GRACE;
	/* On a starved host, more workers would only start more slowly still. */
	bool starting = worker->handle.pid == 0 && now < worker->job_started + TIMEOUT_GRACE;
	/* Those behind it may be about to hang too, so they are spread over every slot. */
	if (worker->state == WORKER_PROMPT && job->pace == PACE_PROMPT &&
	    now >= worker->job_started + PROMPT_LIMIT)
		worker->crew->usual_duration[worker->privilege] = PROMPT_LIMIT;
	if (now >= deadline)
		time_out(worker, job);
	else if (worker->state == WORKER_PROMPT && starting)
		timer_set(worker->timer, now + PROMPT_LIMIT);
	else if (worker->state == WORKER_PROMPT && now < worker->job_started + PROMPT_LIMIT)
		timer_set(worker->timer, worker->job_started + PROMPT_LIMIT);
	else if (worker->jobs.count > 1)
		set_state(worker, WORKER_SLOW, now + PROMPT_LIMIT);
	else
		set_state(worker, WORKER_SLOW, deadline);
}

static void on_timer(void *userdata) {
	Worker *worker = userdata;

	switch (worker->state) {
	case WORKER_IDLE:
		worker_free(worker);
		break;
	case WORKER_PROMPT:
	case WORKER_SLOW:
		look_at_busy_worker(worker);
		break;
	case WORKER_DOOMED:
		/* The first attempt may have lacked a descriptor to prove the identity with. */
		kill_process(worker);
		timer_set(worker->timer, clock_now() + KILL_RETRY);
		break;
	}
}

int worker_new(Crew *crew, Privilege privilege, Worker **ret, Error *error) {
	AUTO(worker_free) Worker *worker = NEW(Worker);
	int channel[2] = { -1, -1 };
	int bell[2] = { -1, -1 };
	int r = 0;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, channel) < 0 ||
	    socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, bell) < 0)
		r = -errno;
	AUTO_CLOSE int far_bell = bell[1];
	*worker = (Worker){
		.crew = crew,
		.privilege = privilege,
		.pidfd = -1,
		.channel = channel[0],
		.far_channel = channel[1],
		.bell = bell[0],
		.timer = timer_new(on_timer, worker),
	};
	if (r >= 0)
		r = reader_new(worker->bell, on_bell, worker, &worker->bell_reader);
	if (r < 0)
		return error_set_errno(error, r, "no worker could be started");

	r = fork_server_request(crew->fork_server, privilege, worker->far_channel, far_bell, error);
	if (r < 0)
		return r;
	list_prepend(&crew->workers, &worker->link);
	timer_set(worker->timer, clock_now() + crew->limits.idle_timeout);
	*ret = MOVE(worker);
	return 0;
}

int worker_give(Worker *worker, Job *job) {
	if (send(worker->channel, job->datagram.data, job->datagram.size, MSG_DONTWAIT | MSG_NOSIGNAL) < 0)
		return -errno;

	job->worker = worker;
	list_append(&worker->jobs, &job->link);
	if (worker->state == WORKER_IDLE) {
		worker->job_started = clock_now();
		worker->state = job->pace == PACE_HUNG ? WORKER_SLOW : WORKER_PROMPT;
		timer_set(worker->timer, worker->job_started + PROMPT_LIMIT);
	}
	return 0;
}
