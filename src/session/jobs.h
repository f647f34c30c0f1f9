#pragma once

/* Finds and closes sessions in a worker. */

#include "check/host/multiplexer.h"
#include "process/cgroup.h"
#include "session/session.h"
#include "worker/pool.h"

extern const JobKind session_job;

/* With a `failure`, which anyone may read, there are no sessions. The callback may take them with MOVE(). */
typedef void (*SessionsFn)(UserSessions *sessions, const char *failure, void *userdata);

/* Of those among the processes that are SSH listeners. A look `in_passing` never holds up an operation's. */
Pending *sessions_of_listeners(Pool *pool, const Pids *processes, bool in_passing, SessionsFn done,
			       void *userdata);
/* Always in passing. */
Pending *sessions_of_multiplexer(Pool *pool, const Multiplexer *multiplexer, SessionsFn done, void *userdata);
/* The callback gets the one that was closed. */
Pending *session_close_in_multiplexer(Pool *pool, const Multiplexer *multiplexer, const UserSession *wanted,
				      SessionsFn done, void *userdata);
