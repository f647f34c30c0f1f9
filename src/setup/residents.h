#pragma once

/* Every live process of the host, as a tree, with what it takes to tell a program from what started it. */

#include "base/error.h"
#include "process/proc.h"
#include "process/sockets.h"

/* A TCP socket that listens, or a UDP one that is bound. */
typedef struct Listener {
	Transport transport;
	SocketRow socket;
	bool may_be_random; /* the port is one that the kernel hands out, so it may differ after a restart */
} Listener;

typedef struct Listeners {
	const Listener **items;
	size_t count;
} Listeners;

bool listeners_contain(const Listeners *listeners, const Listener *listener);

typedef enum Calling {
	CALLING_PROGRAM,
	CALLING_INTERPRETER, /* a program whose executable says little about it */
	CALLING_LAUNCHER,    /* it starts another and waits: a script, sudo, npm */
	CALLING_PROMPT,      /* a shell that runs whatever is typed */
	CALLING_HELPER,      /* what scripts run on the side: sleep, tee */
	CALLING_INIT,
	CALLING_SERMO, /* or started by it */
} Calling;

typedef struct Resident Resident;

typedef struct Residents {
	Resident **items;
	size_t count;
} Residents;

struct Resident {
	Process process;
	const char *exe;  /* also if it has been replaced since; NULL if we may not look */
	const char *name; /* the kernel's, which anyone may read */
	const char *cgroup;
	Calling calling;
	bool is_in_container;
	bool is_our_ancestor;
	Listeners listeners; /* on our network */
	bool tree_listens;   /* it does, or a descendant */
	Resident *parent;
	Residents children;
	const char *unit; /* left for the caller */
};

static inline pid_t resident_pid(const Resident *resident) {
	return resident->process.stat.handle.pid;
}

static inline bool resident_works(const Resident *resident) {
	return resident->calling == CALLING_PROGRAM || resident->calling == CALLING_INTERPRETER;
}

bool resident_is_older(const Resident *a, const Resident *b);

/* Parents come before their children. What vanishes or cannot be read is left out. */
int residents_read(Arena *arena, Residents *ret, Error *error);
