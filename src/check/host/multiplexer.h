#pragma once

/* tmux and screen, asked through their own programs and as the user whose sessions they hold. */

#include "check/check.h"
#include "process/command.h"

typedef enum MultiplexerKind {
	MULTIPLEXER_TMUX,
	MULTIPLEXER_SCREEN,
} MultiplexerKind;

extern const char *const multiplexer_names[];

typedef struct Multiplexer {
	MultiplexerKind kind;
	const char *binary;
	const char *user;
	const char *socket; /* may be NULL */
} Multiplexer;

/* All of it is the user's word. */
typedef struct MultiplexerSession {
	int64_t number; /* tmux's ID, or screen's PID */
	char *name;     /* not sanitised */
	bool is_attached;
	/* Only tmux tells the rest. Times are in seconds since the epoch. */
	int64_t server_pid;
	int64_t server_started;
	int64_t created;
	int64_t active;
} MultiplexerSession;

typedef struct MultiplexerSessions {
	MultiplexerSession *items;
	size_t count;
	bool has_server; /* tmux runs, if only without a session */
} MultiplexerSessions;

void multiplexer_sessions_clear(MultiplexerSessions *sessions);
DEFINE_AUTO_CLEAR(MultiplexerSessions, multiplexer_sessions_clear)

/* As tool_run(), with the arguments, up to a NULL, that follow those which choose the server. */
bool multiplexer_run(const Multiplexer *multiplexer, const char *const *arguments,
		     const CheckContext *context, CommandResult *ret, CheckResult *result);
/* Returns whether it could; if not, it has concluded the result. */
bool multiplexer_list(const Multiplexer *multiplexer, const CheckContext *context, MultiplexerSessions *ret,
		      CheckResult *result);

/* terminal-sessions.c. NULL for a check of another type. */
const Multiplexer *multiplexer_of_check(const Check *check);
