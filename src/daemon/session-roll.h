#pragma once

/*
 * The sessions of all services, for the bus: those of each whose main process is an SSH listener, and those
 * that its terminal_sessions checks name. They are looked for when somebody asks. Those who ask meanwhile
 * share that look, and its result is kept for a few seconds. No check runs, and none hears of it.
 */

#include "daemon/manager.h"

/* The sessions of one service's listener, or of one check. */
typedef struct SessionSource {
	const char *service; /* NULL if no listener could be examined */
	const char *check;   /* NULL for SSH */
	UserSessions sessions;
	char *failure;
} SessionSource;

typedef struct SessionSources {
	SessionSource *items;
	size_t count;
} SessionSources;

typedef struct SessionRoll SessionRoll;
typedef void (*SessionRollFn)(const SessionSources *sources, void *userdata);

SessionRoll *session_roll_new(const Manager *manager);
/* Every request must have ended or been cancelled. */
void session_roll_free(SessionRoll *roll);

Pending *session_roll_ask(SessionRoll *roll, SessionRollFn done, void *userdata);
/* Nobody is answered from a look that began before now. A reload calls for this too. */
void session_roll_forget(SessionRoll *roll);
