#pragma once

/* What has lately happened to a service or a watch, kept at hand so that an overview needs no query. */

#include "daemon/manager.h"

typedef struct KeptEvent {
	Event event; /* its id is 0 if there is none; never with output */
	char *texts; /* that it points into */
} KeptEvent;

typedef struct TimelineStep {
	char *name;
	char *title;
	StepState state;
	char *message; /* may be NULL */
} TimelineStep;

/* One operation, as far as it has come. */
typedef struct Timeline {
	uint64_t id;
	Action action;
	usec_t started_at; /* wall clock */
	struct {
		TimelineStep *items;
		size_t count;
	} steps;
	usec_t finished_at; /* 0 while it runs, and then the rest mean nothing */
	Status status;
	char *message;
} Timeline;

Timeline *timeline_new(Manager *manager, Action action);
void timeline_free(Timeline *timeline);
void timeline_note_step(Timeline *timeline, const StepReport *report);

typedef struct OperationCount {
	Action action;
	Status status;
	int64_t count;
} OperationCount;

/* Zero is a valid empty one. */
typedef struct Recap {
	usec_t changed_at; /* on clock_now(): when anything last changed that an overview shows */
	KeptEvent last_event;
	KeptEvent last_action;   /* in which Sermo acted, or said why it did not */
	const Timeline *running; /* its task's */
	Timeline *finished;
	struct {
		OperationCount *items;
		size_t count;
	} operations; /* since sermod started */
} Recap;

void recap_clear(Recap *recap);

static inline void recap_touch(Recap *recap) {
	recap->changed_at = clock_now();
}

/* Takes the timeline. */
void recap_note_outcome(Recap *recap, Timeline *timeline, const Outcome *outcome);

/* For every event that is logged. */
void recaps_note_event(Manager *manager, const Event *event);
/* Replaces the kept events by the latest that the store has. */
void recaps_load(Manager *manager);
