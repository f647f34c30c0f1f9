#pragma once

/* The table of operations through which Sermo sees and controls units, whatever runs them. */

#include "backend/unit.h"
#include "base/error.h"
#include "base/pending.h"

typedef enum JobVerb {
	JOB_START,
	JOB_STOP, /* these two leave the units that depend on it alone, as far as the init system can */
	JOB_RESTART,
	JOB_STOP_WITH_DEPENDENTS,
	JOB_RESTART_WITH_DEPENDENTS,
	JOB_RELOAD,
	JOB_RESET,  /* forget a failure and the start limit */
	JOB_RESUME, /* these two are only for containers and virtual machines; see control/control.h */
	JOB_KILL,
} JobVerb;

typedef enum JobEnd {
	JOB_FAILED,
	JOB_DONE,    /* by the init system's account, which proves nothing: read the unit's state */
	JOB_LOST,    /* the answer went missing, and the unit has no job now; it is never sent again */
	JOB_IGNORED, /* a container or a virtual machine was asked to stop, and runs on */
} JobEnd;

/* A unit's latest start in this boot, and the stop that followed it. Moments of clock_now(), or 0. */
typedef struct UnitHistory {
	usec_t started_at;
	usec_t stopping_at;
	usec_t stopped_at;
} UnitHistory;

typedef struct Backend Backend;
/* A connection for a caller that may block: the loader's thread, or sermoctl. */
typedef struct Inspector Inspector;

typedef void (*UnitStateFn)(const UnitState *state, void *userdata);
/* `why` is set for JOB_FAILED and JOB_IGNORED. */
typedef void (*JobEndFn)(JobEnd end, const char *why, void *userdata);

/* 1 or 0, or a negative errno if there was no answer. */
typedef void (*ShutdownFn)(int shutting_down, void *userdata);

typedef struct BackendType {
	const char *name;

	/* The name as the init system spells it, such as "nginx.service"; NULL if it cannot be one. */
	char *(*unit_name)(const char *name);

	int (*inspector_open)(Inspector **ret, Error *error);
	int (*inspect)(Inspector *inspector, const char *unit, UnitState *ret, Error *error);
	/* Adds the names of the services that are active, or about to be, to a list on the heap. */
	int (*list_active)(Inspector *inspector, Strings *units, Error *error);
	void (*inspector_close)(Inspector *inspector);
	/* The pidfile that the unit's definition names for its daemon, or NULL. */
	char *(*find_pidfile)(Inspector *inspector, const char *unit);
	/* This blocks too. */
	int (*read_history)(const char *unit, UnitHistory *ret);

	/* Never fails: a backend keeps trying to connect, and leaves questions unanswered meanwhile. */
	Backend *(*open)(void);
	/* Everything pending must have been cancelled. A job that was asked for still goes out. */
	void (*close)(Backend *backend);
	/* Calls back with the first state and then with every change, until it is cancelled. */
	Pending *(*watch)(Backend *backend, const char *unit, UnitStateFn changed, void *userdata);
	/* Reads the state afresh, within a bounded time. */
	Pending *(*query)(Backend *backend, const char *unit, UnitStateFn done, void *userdata);
	/* Whether the host is shutting down, which no signal announces. */
	Pending *(*query_shutdown)(Backend *backend, ShutdownFn done, void *userdata);
	/* Calls back when the job has ended, however long the unit's own timeouts let that take. */
	Pending *(*run_job)(Backend *backend, const char *unit, JobVerb verb, JobEndFn done, void *userdata);
	/* May be NULL. Discovery has found the principal of an active unit that names no main process. */
	void (*note_process)(Backend *backend, const char *unit, pid_t pid);
} BackendType;

/* Each implementation's own structure starts with this. */
struct Backend {
	const BackendType *type;
	/* The owner may set these, to hear when the init system may have read its files again. */
	void (*reloaded)(void *userdata);
	void *userdata;
};
