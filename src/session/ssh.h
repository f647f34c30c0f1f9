#pragma once

/*
 * The terminals of OpenSSH's connections. A process serves a connection of a listener if it runs OpenSSH as
 * the listener's user, holds a socket that was accepted at one of the listener's addresses, and holds none of
 * those that listen. No user can forge that, as one can a title or utmp, and it stays true when the listener
 * is restarted. This blocks, so only a worker calls it.
 */

#include "base/error.h"
#include "session/session.h"

/* Appends those of that process, which are none unless it is such a listener. */
int ssh_sessions_find(pid_t listener, UserSessions *sessions, Error *error);
