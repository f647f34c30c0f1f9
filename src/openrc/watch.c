/* A service's state, followed. A crash changes no file, so its processes are held by pidfds. */

#include "base/io.h"
#include "base/text.h"
#include "openrc/internal.h"

#define DAEMON_POLL (200 * MSEC)
/* For whoever has opened the script to get on with it. */
#define READER_DELAY (300 * MSEC)
#define FILE_POLL (5 * SECOND)
#define SCRIPT_POLL (30 * SECOND)
/* A daemon that ends cleanly this soon after someone ran its script was told to. */
#define OBEYS_WITHIN (1 * MINUTE)

typedef struct Held {
	ProcessHandle handle;
	int pidfd;
	Reader *reader;
} Held;

typedef struct Watch {
	Pending pending;
	Link link;
	Openrc *openrc;
	Trail *trail;
	Pending *reading;
	Timer *next_look;
	usec_t next_look_at; /* or 0 */
	Held main;
	Held parent; /* its supervisor, or the runner of its script */
	UnitState state;
	bool has_told;
	bool was_active;      /* when it was last at rest */
	bool may_have_missed; /* a stop, and it has not been seen at rest since */
	uint64_t n_commands;  /* of the trail, when it was last at rest */
	UnitStateFn changed;
	void *userdata;
} Watch;

static void let_go(Held *held) {
	reader_free(MOVE(held->reader));
	fd_close(&held->pidfd);
	held->handle = (ProcessHandle){};
}

static void look_within(Watch *watch, usec_t delay) {
	usec_t when = clock_now() + delay;

	if (watch->next_look_at && watch->next_look_at <= when)
		return;
	watch->next_look_at = when;
	timer_set(watch->next_look, delay > 0 ? when : 0);
}

static void refresh(Watch *watch) {
	look_within(watch, 0);
}

static void on_process_exit(void *userdata) {
	Watch *watch = userdata;

	let_go(&watch->main);
	let_go(&watch->parent);
	refresh(watch);
}

static void hold(Watch *watch, Held *held, ProcessHandle handle) {
	if (handle_equals(held->handle, handle))
		return;

	let_go(held);
	if (!handle.pid)
		return;
	held->pidfd = pidfd_acquire(handle.pid);
	if (!handle_is_live(handle))
		refresh(watch);
	else if (held->pidfd >= 0 && reader_new(held->pidfd, on_process_exit, watch, &held->reader) >= 0)
		held->handle = handle;
}

/* How soon to look for a change that nothing would announce, or 0. */
static usec_t poll_interval(const Watch *watch, const Reading *reading) {
	if (reading->awaits_daemon)
		return DAEMON_POLL;
	if (reading->wants_verdict)
		return SCRIPT_POLL;
	bool is_at_rest = reading->unit.loaded && !reading->unit.has_job;
	return is_at_rest && (watch->main.reader || reading->unit.status == UNIT_INACTIVE) ? 0 : FILE_POLL;
}

static bool was_told_to_stop(const Watch *watch, const Reading *reading) {
	const Trail *trail = watch->trail;

	/* Of a service that is down already, it says just as well that it is to stay so. */
	if (watch->n_commands != trail->n_commands && trail->act == ACT_STOP)
		return !reading->is_marked || trail->stopping_at >= trail->commanded_at;
	/* The runner of an LSB script may be gone before it can be found, or before the daemon is. */
	return watch->was_active && reading->run.verdict == VERDICT_STOPPED &&
	       reading->unit.status == UNIT_INACTIVE && trail->touched_at > 0 &&
	       clock_now() < trail->touched_at + OBEYS_WITHIN;
}

static UnitNews take_news(Watch *watch, const Reading *reading) {
	const UnitState *state = &reading->unit;
	UnitNews news = NEWS_NONE;

	if (!state->answered || state->has_job || state->in_transition)
		return NEWS_NONE;
	/* Whatever it looks like for a moment, a stop has not failed while its command runs. */
	if (!unit_is_down(state) && watch->trail->act == ACT_STOP && watch->trail->locked_at > 0)
		return NEWS_NONE;
	/* The history of an LSB script cannot tell a crash from a stop, but its verdict can. */
	bool is_lsb_crash = reading->script.is_lsb && reading->is_marked && state->status == UNIT_FAILED;
	if (unit_is_down(state) && was_told_to_stop(watch, reading))
		news = NEWS_STOPPED;
	else if (unit_is_down(state) && watch->may_have_missed && !is_lsb_crash)
		news = NEWS_FOUND_DOWN;

	watch->may_have_missed = false;
	watch->was_active = state->status == UNIT_ACTIVE;
	watch->n_commands = watch->trail->n_commands;
	return news;
}

static bool differs(const UnitState *a, const UnitState *b) {
	return a->loaded != b->loaded || a->has_job != b->has_job || a->main_pid != b->main_pid ||
	       a->can_reload != b->can_reload || !streq(a->active_state, b->active_state) ||
	       !streq(a->result, b->result) || !streq(a->invocation, b->invocation) ||
	       !streq(a->cgroup, b->cgroup);
}

static void on_read(Reading *reading, void *userdata) {
	Watch *watch = userdata;
	const Run *run = &reading->run;
	bool is_first = !watch->has_told;

	watch->reading = NULL;
	hold(watch, &watch->main, run->daemon.main.pid ? run->daemon.main : run->witness);
	hold(watch, &watch->parent, run->runner.pid ? run->runner : run->daemon.supervisor);
	usec_t interval = poll_interval(watch, reading);
	if (interval > 0)
		look_within(watch, interval);

	reading->unit.news = take_news(watch, reading);
	if (!is_first && reading->unit.news == NEWS_NONE && !differs(&reading->unit, &watch->state))
		return;
	watch->has_told = true;
	unit_state_assign(&watch->state, &reading->unit);
	watch->changed(&reading->unit, watch->userdata);
}

static void look(void *userdata) {
	Watch *watch = userdata;

	watch->next_look_at = 0;
	pending_cancel(&watch->reading);
	watch->reading = openrc_read(watch->openrc, watch->trail, on_read, watch);
}

static void cancel(Pending *pending) {
	Watch *watch = CONTAINER_OF(pending, Watch, pending);

	list_remove(&watch->link);
	pending_cancel(&watch->reading);
	timer_free(watch->next_look);
	let_go(&watch->main);
	let_go(&watch->parent);
	unit_state_clear(&watch->state);
	free(watch);
}

Pending *openrc_watch(Backend *backend, const char *unit, UnitStateFn changed, void *userdata) {
	Openrc *openrc = openrc_of(backend);
	Trail *trail = trails_get(openrc->trails, unit);
	Watch *watch = NEW(Watch);

	*watch = (Watch){
		.pending.cancel = cancel,
		.openrc = openrc,
		.trail = trail,
		.next_look = timer_new(look, watch),
		.main.pidfd = -1,
		.parent.pidfd = -1,
		.may_have_missed = true,
		.n_commands = trail->n_commands,
		.changed = changed,
		.userdata = userdata,
	};
	list_append(&trail->watches, &watch->link);
	refresh(watch);
	return &watch->pending;
}

void openrc_watches_refresh(Trail *trail) {
	LIST_FOR_EACH (Watch, watch, trail->watches)
		refresh(watch);
}

void openrc_watches_refresh_soon(Trail *trail) {
	LIST_FOR_EACH (Watch, watch, trail->watches)
		look_within(watch, READER_DELAY);
}

void openrc_watches_doubt(Trail *trail) {
	LIST_FOR_EACH (Watch, watch, trail->watches) {
		watch->may_have_missed = true;
		refresh(watch);
	}
}
