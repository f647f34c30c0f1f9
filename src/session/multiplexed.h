#pragma once

/* The sessions of tmux and screen. This blocks, so only a worker calls it. */

#include "check/host/multiplexer.h"
#include "session/session.h"

SessionKind session_kind_of(const Multiplexer *multiplexer);

/* Appends them. */
int multiplexed_sessions_find(const Multiplexer *multiplexer, usec_t timeout, UserSessions *sessions,
			      Error *error);
/* If `wanted` is still there, has the multiplexer end it, and sees that it has gone. */
int multiplexed_session_close(const Multiplexer *multiplexer, const UserSession *wanted, usec_t timeout,
			      UserSession *ret, Error *error);
