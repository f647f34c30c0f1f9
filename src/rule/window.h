#pragma once

/* How much evidence a rule needs before it fires, and before its episode ends. */

#include "base/clock.h"

#define WINDOW_MATCHES_MAX 1000

typedef enum WindowKind {
	WINDOW_FOR,    /* true without a break */
	WINDOW_WITHIN, /* true often enough */
} WindowKind;

/* It has `cycles` or `duration`. With neither, or one cycle, it is immediate. */
typedef struct Window {
	WindowKind kind;
	int64_t cycles;
	usec_t duration;
	int64_t min_matches;
} Window;

/* An unbroken run of cycles with the same outcome. */
typedef struct Streak {
	int64_t cycles; /* 0: there is none */
	usec_t since;
} Streak;

typedef struct Match {
	int64_t cycles_ago;
	usec_t at;
} Match;

/* Zero is a rule that has seen nothing. */
typedef struct Progress {
	bool firing; /* an episode is open */
	Streak true_streak;
	Streak false_streak; /* kept only during an episode */
	struct {
		Match *items;
		size_t count;
	} matches; /* oldest first; kept only for WINDOW_WITHIN */
} Progress;

void progress_clear(Progress *progress);
Progress progress_copy(const Progress *progress);
/* Forgets the evidence, which was about a process that is gone now. An episode stays open. */
void progress_restart(Progress *progress);

typedef enum Transition {
	TRANSITION_QUIET,
	TRANSITION_BEGAN,
	TRANSITION_HOLDS,  /* the episode goes on, and the window is met */
	TRANSITION_FADING, /* the episode goes on, though the window is not met */
	TRANSITION_ENDED,
} Transition;

/* One cycle in which the condition was true or false. An unknown one leaves the progress as it is. */
Transition window_advance(const Window *window, const Window *clear, Progress *progress, bool is_true,
			  usec_t now);
/* Whether the stored progress would lead a restarted daemon to another decision. */
bool progress_is_worth_storing(const Progress *before, const Progress *after, Transition transition);

bool window_is_met(const Window *window, const Progress *progress, usec_t now);
bool window_is_immediate(const Window *window);
/* "2 cycles", "4m" or "current cycle". */
char *window_describe_span(const Window *window);
/* "for 4m", "within 6 cycles (min 4)" or "immediate". */
char *window_describe(const Window *window);
/* "2 of 3 cycles", "40s of 4m" or "1 of 4 matches". */
char *window_describe_progress(const Window *window, const Progress *progress, usec_t now);

/* It has some evidence, and has not fired yet. */
static inline bool progress_is_gathering(const Progress *progress) {
	return !progress->firing && (progress->true_streak.cycles > 0 || progress->matches.count > 0);
}
