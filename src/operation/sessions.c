/*
 * The steps that close a session. Its processes are in no roster, so a worker proves it by itself. The unit
 * is not touched, and so no intent is stored.
 */

#include <signal.h>

#include "base/quantity.h"
#include "base/text.h"
#include "operation/step.h"
#include "process/signal.h"
#include "session/jobs.h"

#define EXIT_POLL (50 * MSEC)
#define EXIT_PATIENCE (5 * SECOND)

bool closes_ssh_session(const Operation *operation) {
	return !operation->request.particulars.multiplexer;
}

bool closes_multiplexed_session(const Operation *operation) {
	return operation->request.particulars.multiplexer;
}

static Next note_closed(Operation *operation) {
	AUTO_FREE char *what = session_describe(&operation->session);

	operation->achievement = xformat("%s was closed", what);
	return NEXT_STEP;
}

static void on_ssh_sessions(UserSessions *sessions, const char *failure, void *userdata) {
	Operation *operation = userdata;
	const UserSession *wanted = &operation->request.particulars.session;
	const UserSession *found = sessions_find(sessions, wanted);
	AUTO_FREE char *absence =
		xformat("pid %d with that start time does not serve an SSH session of %s on %s; nothing was "
			"signalled",
			wanted->handle.pid, operation->request.spec->unit, wanted->terminal);

	if (found)
		operation->session = *found;
	operation_acted(operation, found ? NULL : failure ?: absence);
}

/* The pidfd comes first, so that what the worker proves is true of the process that it holds. */
void prove_ssh_session(Operation *operation) {
	const OperationRequest *request = &operation->request;
	ProcessHandle handle = request->particulars.session.handle;
	pid_t listener = operation->facts.unit.main_pid;
	const Pids listeners = { &listener, listener > 0 && !request->spec->control };

	*PUSH(operation->victims) = (Victim){ handle, pidfd_acquire(handle.pid) };
	operation->pending =
		sessions_of_listeners(request->site->pool, &listeners, false, on_ssh_sessions, operation);
}

Next judge_ssh_session(Operation *operation) {
	const UserSession *session = &operation->session;

	if (operation->failure)
		return refuse(operation, STATUS_FAILED, "%s", operation->failure);
	if (!*session->exe)
		return refuse(
			operation, STATUS_FAILED,
			"skipped signal to pid %d: identity unproven, because its program has been replaced",
			session->handle.pid);
	return pass(operation, "pid %d serves %s on %s", session->handle.pid, session->user,
		    session->terminal);
}

Next judge_ssh_signal(Operation *operation) {
	const UserSession *session = &operation->session;
	const SignalTarget target = { .handle = session->handle,
				      .pidfd = operation->victims.items[0].pidfd,
				      .exe = session->exe,
				      .uid = session->uid };
	Error error;

	operation_announce(operation);
	if (process_signal(&target, SIGTERM, &error) < 0)
		return refuse(operation, STATUS_FAILED, "%s", error.message);
	operation_warn(operation, "sent SIGTERM to pid %d", session->handle.pid);
	return NEXT_STEP;
}

Next judge_ssh_end(Operation *operation) {
	ProcessHandle handle = operation->session.handle;
	ProcessStat stat;

	int r = proc_read_stat(handle.pid, &stat);
	if (r == -ESRCH || (r >= 0 && (stat.dead || !handle_equals(stat.handle, handle))))
		return note_closed(operation);
	if (clock_now() < operation->step_began + EXIT_PATIENCE)
		return look_again(operation, EXIT_POLL);

	AUTO_FREE char *what = session_describe(&operation->session);
	return refuse(operation, STATUS_FAILED, "%s is still open after %s, and gets no other signal", what,
		      format_duration(EXIT_PATIENCE).text);
}

static void on_closed(UserSessions *sessions, const char *failure, void *userdata) {
	Operation *operation = userdata;

	if (sessions->count > 0)
		operation->session = sessions->items[0];
	operation_acted(operation, failure);
}

void close_multiplexed_session(Operation *operation) {
	const OperationRequest *request = &operation->request;

	operation_announce(operation);
	operation->pending =
		session_close_in_multiplexer(request->site->pool, request->particulars.multiplexer,
					     &request->particulars.session, on_closed, operation);
}

Next judge_multiplexed_close(Operation *operation) {
	return operation->failure ? refuse(operation, STATUS_FAILED, "%s", operation->failure)
				  : note_closed(operation);
}
