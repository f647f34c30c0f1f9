#pragma once

/* Someone's session on this host: a terminal of an SSH connection, or one in tmux or screen. */

#include "base/wire.h"
#include "process/proc.h"

/* Of one look. */
#define SESSIONS_MAX 1000
#define SESSION_TEXT_SIZE 256

typedef enum SessionKind {
	SESSION_SSH,
	SESSION_TMUX,
	SESSION_SCREEN,
} SessionKind;

extern const char *const session_kind_names[];

typedef char SessionText[SESSION_TEXT_SIZE];

/* Plain data. A text is sanitised, and empty where it does not apply. */
typedef struct UserSession {
	SessionKind kind;
	SessionText user;
	usec_t started_at; /* wall clock, like the next; 0 if unknown */
	usec_t active_at;

	/* Of SSH. */
	pid_t listener;
	ProcessHandle handle; /* the process that serves the connection */
	uid_t uid;            /* of that process, which is the listener's */
	SessionText exe;      /* empty if it has been replaced */
	SessionText terminal;
	SessionText origin;

	/* Of a multiplexer. */
	bool is_empty_server; /* it stands for a tmux that runs without any session */
	bool is_attached;
	int64_t number;
	SessionText name;     /* the user's own business, so it is in no message */
	SessionText identity; /* another one for a later session of the same name */
} UserSession;

typedef struct UserSessions {
	UserSession *items;
	size_t count;
} UserSessions;

void sessions_clear(UserSessions *sessions);
DEFINE_AUTO_CLEAR(UserSessions, sessions_clear)

/* `text` may be NULL. */
void session_set_text(SessionText target, const char *text);
void session_set_start(UserSession *session, ProcessHandle process);

/* The one that `wanted` names by all that tells it from others and from a successor, or NULL. */
const UserSession *sessions_find(const UserSessions *sessions, const UserSession *wanted);
/* "the SSH session of ann on pts/1", "the tmux session 3 of ann". Anyone may read it. */
char *session_describe(const UserSession *session);

void session_encode(const UserSession *session, Buffer *message);
UserSession session_decode(Wire *wire);
