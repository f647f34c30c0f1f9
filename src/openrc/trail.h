#pragma once

/*
 * What has been seen to happen to each service. OpenRC's files show only the present, and a stop cannot
 * be told from the first half of a restart by them. But openrc-run keeps its lock file open to the end
 * of either, and inotify reports the close even of a file that was deleted. An LSB script may be run
 * without openrc-run; that it is opened is then the cue to look for its runner.
 */

#include "base/list.h"
#include "base/loop.h"
#include "openrc/daemon.h"
#include "openrc/script.h"

/* What the latest rc-service was about. It counts as a stop until it marks the service as starting. */
typedef enum Act {
	ACT_NONE,
	ACT_STOP,
	ACT_OWN_STOP,
	ACT_START, /* and it has not succeeded so far */
} Act;

/* What is known of the current start of a service. */
typedef struct Run {
	Daemon daemon;
	Verdict verdict;
	ProcessHandle witness; /* found by Sermo's discovery; the verdict stands while it lives */
	ProcessHandle runner;  /* of its LSB script, behind OpenRC's back */
	usec_t launched_at;    /* when a runner ended that was to start it */
	bool was_running;
} Run;

/* Zero is valid: nothing was seen. */
typedef struct Trail {
	Link link;
	char *unit;
	uint64_t n_events;
	uint64_t n_commands;
	Act act;
	bool has_lock_file;
	usec_t locked_at; /* 0 once the lock is closed */
	usec_t commanded_at;
	usec_t starting_at;
	usec_t stopping_at;
	usec_t touched_at; /* when someone else last had its LSB script open */
	bool has_new_reader;
	uint64_t n_unmarked_starts;
	ProcessHandle stopped_supervisor; /* the one that the latest stop was meant for */
	Script script;
	Run run;
	unsigned n_own_readers; /* of the script, jobs aside */
	unsigned n_own_jobs;
	unsigned n_own_stops; /* those among them that stop it */
	List watches;
} Trail;

typedef struct TrailEvents {
	void (*changed)(Trail *trail);
	void (*touched)(Trail *trail);
	/* For every trail, when it may have missed something. */
	void (*out_of_step)(Trail *trail);
} TrailEvents;

typedef struct Trails Trails;

/* The events may come from within trails_catch_up(). */
Trails *trails_new(const TrailEvents *events);
void trails_free(Trails *trails);

/* Valid until the trails are freed. */
Trail *trails_get(Trails *trails, const char *unit);
/* Takes in all that has happened so far. Returns false while OpenRC's directory cannot be watched. */
bool trails_catch_up(Trails *trails);
/* Notes who is running its LSB script, if anyone is. */
void trails_look_for_runner(Trails *trails, Trail *trail);
