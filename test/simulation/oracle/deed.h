#pragma once

/* What the oracle's files share. */

#include "operation/engine.h"
#include "oracle/oracle.h"

/* Nobody can act on news that is still on its way. Anything older, Sermo must know. */
#define NEWS_DELAY (2 * (BUS_LATENCY + WORKER_LATENCY))

typedef enum Answer {
	ANSWER_NONE,
	ANSWER_UP,
	ANSWER_DOWN,
} Answer;

/* An operation, as it is seen from outside. */
typedef struct Deed {
	unsigned number;
	const Unit *unit;
	const Profile *profile;
	Action action;
	bool automatic;
	bool resumes;
	bool follows; /* in a cascade */
	usec_t began_at;
	Answer answers[FLAG_COUNT]; /* the last that its own probes were given */

	usec_t charged_at; /* when it asked for its intent to be stored */
	bool intent_stored;
	bool intent_lost;
	bool cleared; /* by the gates */
	bool acted;
	unsigned orders; /* a bit for each Order that it has sent */
	bool ended;

	const OperationObserver *real_observer;
	void *real_userdata;
	CascadeDoneFn cascade_done;
	void *cascade_token;
} Deed;

typedef struct Deeds {
	Deed **items;
	size_t count;
} Deeds;

extern Deeds deeds;

static inline bool is_old_news(usec_t moment) {
	return moment != 0 && clock_now() - moment > NEWS_DELAY;
}

static inline bool deed_has_sent(const Deed *deed, Order order) {
	return deed->orders & (1U << order);
}

/* Another operation on the same service that has not ended, or NULL. */
const Deed *deed_rival(const Deed *deed);
bool unit_is_locked(const Unit *unit);
/* A live process that should have ended with an earlier run, if it forbids this operation a start. */
const Proc *deed_find_residual(const Deed *deed);
bool unit_is_unrecognised(const Deed *deed);

/* gates.c */
/* Due when the engine says that it is past its gates, and again at its first job, which may come later. */
void judge_gates(const Deed *deed);
/* Judges a job or a signal, and returns the operation that it belongs to. */
Deed *judge_act(const char *what);
void judge_cascade(const Deed *follower);

/* holds.c */
void judge_automatic_act(const Deed *deed);

/* stops.c */
void stops_reset(void);
void stops_on_act(const Deed *deed);
void stops_on_result(const Deed *deed, const Outcome *outcome);
/* What the daemon has tried to store about the unit may be gone with it. */
void stops_on_store_failure(const Unit *unit);

/* results.c: before and after the daemon hears of an operation's end. */
void results_reset(void);
void results_expect(Deed *deed, const Outcome *outcome);
void results_confirm(void);
