#include "session/jobs.h"

#include "session/multiplexed.h"
#include "session/ssh.h"

/* Any user can make a multiplexer hang, and a page waits for this. */
#define LIST_TIMEOUT (3 * SECOND)
#define TIMEOUT (10 * SECOND)

typedef enum Order {
	ORDER_LIST_SSH,
	ORDER_LIST_MULTIPLEXED,
	ORDER_CLOSE_MULTIPLEXED,
} Order;

typedef struct Submission {
	Pending pending;
	Pending *job;
	SessionsFn done;
	void *userdata;
} Submission;

static void put_multiplexer(Buffer *payload, const Multiplexer *multiplexer) {
	wire_put_int(payload, multiplexer->kind);
	wire_put_text(payload, multiplexer->binary);
	wire_put_text(payload, multiplexer->user);
	wire_put_text(payload, multiplexer->socket);
}

static Multiplexer get_multiplexer(Wire *request) {
	Multiplexer multiplexer = { .kind = (MultiplexerKind)wire_get_int(request) };

	multiplexer.binary = wire_get_text(request);
	multiplexer.user = wire_get_text(request);
	multiplexer.socket = wire_get_text(request);
	return multiplexer;
}

static int carry_out(Wire *request, UserSessions *sessions, Error *error) {
	Order order = (Order)wire_get_int(request);
	int r = 0;

	if (order == ORDER_LIST_SSH) {
		for (size_t left = wire_get_count(request); r >= 0 && left > 0; left--)
			r = ssh_sessions_find((pid_t)wire_get_int(request), sessions, error);
		return r;
	}
	const Multiplexer multiplexer = get_multiplexer(request);
	const UserSession wanted =
		order == ORDER_CLOSE_MULTIPLEXED ? session_decode(request) : (UserSession){};
	if (request->broken)
		return error_set(error, -EBADMSG, "the request was malformed");
	return order == ORDER_LIST_MULTIPLEXED
		       ? multiplexed_sessions_find(&multiplexer, LIST_TIMEOUT, sessions, error)
		       : multiplexed_session_close(&multiplexer, &wanted, TIMEOUT, PUSH(*sessions), error);
}

static void run_job(Wire *request, Buffer *reply) {
	AUTO(sessions_clear) UserSessions sessions = {};
	Error error;

	int r = carry_out(request, &sessions, &error);
	wire_put_text(reply, r < 0 ? error.message : NULL);
	wire_put_int(reply, (int64_t)sessions.count);
	FOR_EACH (session, sessions)
		session_encode(session, reply);
}

const JobKind session_job = { .name = "session", .run = run_job };

static void on_job_done(JobResult *job, void *userdata) {
	AUTO_FREE Submission *submission = userdata;
	AUTO(sessions_clear) UserSessions sessions = {};
	const char *failure = job->failure ?: wire_get_text(&job->reply);
	size_t count = failure ? 0 : wire_get_count(&job->reply);

	while (sessions.count < MIN(count, SESSIONS_MAX))
		*PUSH(sessions) = session_decode(&job->reply);
	if (!failure && job->reply.broken) {
		failure = "its worker sent a malformed reply";
		sessions_clear(&sessions);
	}
	submission->done(&sessions, failure, submission->userdata);
}

static void cancel(Pending *pending) {
	Submission *submission = CONTAINER_OF(pending, Submission, pending);

	pending_cancel(&submission->job);
	free(submission);
}

static Pending *submit(Pool *pool, const Buffer *payload, bool in_passing, SessionsFn done, void *userdata) {
	JobRequest request =
		job_request_for_daemon(&session_job, payload, TIMEOUT, in_passing ? "in passing" : "");
	Submission *submission = NEW(Submission);

	request.key = hash_bytes(payload->data, payload->size, request.key);
	if (in_passing)
		request.pace = PACE_UNKNOWN;
	*submission = (Submission){ .pending.cancel = cancel, .done = done, .userdata = userdata };
	submission->job = pool_submit(pool, &request, on_job_done, submission);
	return &submission->pending;
}

Pending *sessions_of_listeners(Pool *pool, const Pids *processes, bool in_passing, SessionsFn done,
			       void *userdata) {
	AUTO(buffer_clear) Buffer payload = {};

	wire_put_int(&payload, ORDER_LIST_SSH);
	wire_put_int(&payload, (int64_t)processes->count);
	FOR_EACH (pid, *processes)
		wire_put_int(&payload, *pid);
	return submit(pool, &payload, in_passing, done, userdata);
}

Pending *sessions_of_multiplexer(Pool *pool, const Multiplexer *multiplexer, SessionsFn done,
				 void *userdata) {
	AUTO(buffer_clear) Buffer payload = {};

	wire_put_int(&payload, ORDER_LIST_MULTIPLEXED);
	put_multiplexer(&payload, multiplexer);
	return submit(pool, &payload, true, done, userdata);
}

Pending *session_close_in_multiplexer(Pool *pool, const Multiplexer *multiplexer, const UserSession *wanted,
				      SessionsFn done, void *userdata) {
	AUTO(buffer_clear) Buffer payload = {};

	wire_put_int(&payload, ORDER_CLOSE_MULTIPLEXED);
	put_multiplexer(&payload, multiplexer);
	session_encode(wanted, &payload);
	return submit(pool, &payload, false, done, userdata);
}
