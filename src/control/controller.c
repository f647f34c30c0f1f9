/* Looks and watches. */

#include "base/list.h"
#include "base/loop.h"
#include "base/text.h"
#include "control/internal.h"

/* The engine takes a moment to notice that a process has ended, and another to start it again. */
#define QUICK_INTERVAL (250 * MSEC)
#define QUICK_LOOKS 8

struct Controller {
	Pool *pool;
	List watches;
	uint64_t n_looks;
	struct {
		OwnStop *items;
		size_t count;
	} own_stops; /* they outlast a reload, unlike the watches */
};

typedef struct Watch {
	Pending pending;
	Link link;
	Controller *controller;
	const Control *control;
	UnitStateFn changed;
	void *userdata;
	Timer *next_look;
	Pending *looking;
	unsigned n_quick_looks;
	Pace pace;

	uint64_t latest_look; /* 0 until there has been one */
	UnitState known;
	bool has_told_of_stop; /* since it was last seen up */
} Watch;

typedef struct Look {
	Pending pending;
	Controller *controller;
	uint64_t subject; /* the fingerprint of its control */
	uint64_t number;
	Pending *job; /* NULL once it has ended */
	UnitStateFn done;
	void *userdata;
} Look;

static bool is_about(const Watch *watch, uint64_t subject) {
	return watch->control->action.fingerprint == subject;
}

static Watch *find_watch(const Controller *controller, uint64_t subject) {
	LIST_FOR_EACH (Watch, watch, controller->watches)
		if (is_about(watch, subject))
			return watch;
	return NULL;
}

Pending *controller_submit(Controller *controller, const Control *control, ControlVerb verb,
			   const char *invocation, CheckDoneFn done, void *userdata) {
	const Watch *watch = find_watch(controller, control->action.fingerprint);
	Pair variables[] = { { CONTROL_VERB, control_verb_names[verb] }, { CONTROL_RUN, invocation ?: "" } };
	const CheckContext context = { .variables = &(Pairs){ variables, COUNT(variables) } };
	bool only_looks = verb == CONTROL_LOOK || verb == CONTROL_LOOK_CLOSELY;
	Check action = control->action;

	if (!only_looks)
		action.timeout = control->job_timeout;
	return check_submit(controller->pool, &action, &context,
			    watch && only_looks ? watch->pace : PACE_UNKNOWN, done, userdata);
}

static OwnStop *find_own_stop(const Controller *controller, uint64_t subject) {
	FOR_EACH (stop, controller->own_stops)
		if (stop->subject == subject)
			return stop;
	return NULL;
}

void controller_note_own_stop(Controller *controller, const Control *control, const char *invocation) {
	OwnStop *stop = find_own_stop(controller, control->action.fingerprint) ?: PUSH(controller->own_stops);

	*stop = (OwnStop){ .subject = control->action.fingerprint, .asked_at = clock_wall() };
	text_copy(stop->invocation, sizeof stop->invocation, invocation);
}

static bool differs(const UnitState *a, const UnitState *b) {
	return a->answered != b->answered || a->loaded != b->loaded || a->status != b->status ||
	       a->has_job != b->has_job || a->main_pid != b->main_pid ||
	       !streq(a->invocation, b->invocation) || !streq(a->active_state, b->active_state) ||
	       !streq(a->trouble, b->trouble);
}

static void tell(Watch *watch, const UnitState *state, uint64_t look) {
	UnitState told = *state;

	/* Workers run side by side, so an earlier look can end later. */
	if (look < watch->latest_look)
		return;
	bool is_first = watch->latest_look == 0;
	bool is_another_run = state->answered && !streq(state->invocation, watch->known.invocation) &&
			      watch->known.answered;
	watch->latest_look = look;
	if (is_another_run || (state->answered && !unit_is_down(state)))
		watch->has_told_of_stop = false;
	if (told.news != NEWS_NONE)
		told.news = watch->has_told_of_stop ? NEWS_NONE : is_first ? NEWS_FOUND_DOWN : NEWS_STOPPED;
	watch->has_told_of_stop |= told.news != NEWS_NONE;

	if (!is_first && told.news == NEWS_NONE && !differs(state, &watch->known))
		return;
	unit_state_assign(&watch->known, state);
	watch->changed(&told, watch->userdata);
}

static void on_looked(CheckResult *result, Pace pace, void *userdata) {
	AUTO_FREE Look *look = userdata;
	Watch *first = find_watch(look->controller, look->subject);
	AUTO(unit_state_clear)
	UnitState state = control_state_from(result, first ? &first->known : NULL,
					     find_own_stop(look->controller, look->subject));

	look->job = NULL;
	if (first)
		first->pace = pace;
	/* They come first, so that they hear of an operation's stop while it is still running. */
	LIST_FOR_EACH (Watch, watch, look->controller->watches)
		if (is_about(watch, look->subject))
			tell(watch, &state, look->number);
	state.news = NEWS_NONE;
	if (look->done)
		look->done(&state, look->userdata);
}

/* What a watch hears may lead to this, while the look is ending. */
static void cancel_look(Pending *pending) {
	Look *look = CONTAINER_OF(pending, Look, pending);

	look->done = NULL;
	if (!look->job)
		return;
	pending_cancel(&look->job);
	free(look);
}

static Pending *start_look(Controller *controller, const Control *control, ControlVerb verb, UnitStateFn done,
			   void *userdata) {
	Look *look = NEW(Look);

	*look = (Look){ .pending.cancel = cancel_look,
			.controller = controller,
			.subject = control->action.fingerprint,
			.number = ++controller->n_looks,
			.done = done,
			.userdata = userdata };
	look->job = controller_submit(controller, control, verb, NULL, on_looked, look);
	return &look->pending;
}

Pending *control_query(Controller *controller, const Control *control, UnitStateFn done, void *userdata) {
	return start_look(controller, control, CONTROL_LOOK_CLOSELY, done, userdata);
}

static void on_own_look(const UnitState *state, void *userdata) {
	Watch *watch = userdata;
	bool hurries = watch->n_quick_looks > 0;

	watch->looking = NULL;
	watch->n_quick_looks -= hurries;
	timer_set(watch->next_look,
		  clock_now() + MIN(hurries ? QUICK_INTERVAL : INT64_MAX, watch->control->interval));
}

static void on_look_due(void *userdata) {
	Watch *watch = userdata;

	if (!watch->looking)
		watch->looking =
			start_look(watch->controller, watch->control, CONTROL_LOOK, on_own_look, watch);
}

static void cancel_watch(Pending *pending) {
	Watch *watch = CONTAINER_OF(pending, Watch, pending);

	list_remove(&watch->link);
	pending_cancel(&watch->looking);
	timer_free(watch->next_look);
	unit_state_clear(&watch->known);
	free(watch);
}

Pending *control_watch(Controller *controller, const Control *control, UnitStateFn changed, void *userdata) {
	Watch *watch = NEW(Watch);

	*watch = (Watch){ .pending.cancel = cancel_watch,
			  .controller = controller,
			  .control = control,
			  .changed = changed,
			  .userdata = userdata,
			  .next_look = timer_new(on_look_due, watch) };
	list_append(&controller->watches, &watch->link);
	timer_set(watch->next_look, 0);
	return &watch->pending;
}

void control_watch_hasten(Pending *pending) {
	Watch *watch = CONTAINER_OF(pending, Watch, pending);

	watch->n_quick_looks = QUICK_LOOKS;
	timer_set(watch->next_look, 0);
}

Controller *controller_new(Pool *pool) {
	Controller *controller = NEW(Controller);

	controller->pool = pool;
	return controller;
}

void controller_free(Controller *controller) {
	free(controller->own_stops.items);
	free(controller);
}
