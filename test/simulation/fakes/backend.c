#include "fakes/backend.h"

#include <stdio.h>

#include "base/list.h"
#include "base/text.h"
#include "chance.h"
#include "coverage.h"
#include "fakes/loop.h"
#include "fakes/wrap.h"
#include "oracle/oracle.h"
#include "systemd/internal.h"
#include "trace.h"

WRAPPED(systemd_read_history);

#define CALL_TIMEOUT (5 * SECOND)

/* A watch, a query or a job. */
typedef struct Call {
	Pending pending;
	Link link;
	const Unit *unit;
	struct Deed *cause;
	bool is_watch;

	bool awaits_job;
	bool reply_is_lost;
	List messages;
	UnitStateFn on_state;
	JobEndFn on_end;
	ShutdownFn on_shutdown;
	void *userdata;
} Call;

typedef struct Message {
	Link link;
	Call *call;
	UnitState state;
	JobEnd end;
	int shutting_down;
	Timer *timer;
} Message;

static List calls;
static usec_t last_arrival;

static UnitState state_of(const Unit *unit) {
	static const UnitStatus statuses[PHASE_COUNT] = {
		[PHASE_INACTIVE] = UNIT_INACTIVE,
		[PHASE_FAILED] = UNIT_FAILED,
		[PHASE_ACTIVE] = UNIT_ACTIVE,
		[PHASE_RELOADING] = UNIT_ACTIVE,
	};
	UnitState state = {
		.answered = true,
		.loaded = true,
		.status = statuses[unit->phase],
		.in_transition = unit_is_in_transition(unit),
		.has_job = unit->job != ORDER_NONE,
		.keeps_process = true,
		.can_reload = unit->can_reload,
		.main_pid = unit->main ? unit->main->pid : 0,
		.load_state = "loaded",
		.id = xstrdup(unit->name),
		.starting_at = unit->run_began_at,
		.started_at = unit->active_at,
		.stopping_at = unit->stopping_at,
	};

	text_copy(state.active_state, sizeof state.active_state, phase_names[unit->phase]);
	snprintf(state.invocation, sizeof state.invocation, "%u", unit->run);
	if (unit->part_of)
		strings_add(&state.relations[RELATION_PART_OF], unit->part_of->name);
	/* systemd keeps the group for as long as anything is in it. */
	FOR_EACH (proc, world.living)
		if ((*proc)->unit == unit && !state.cgroup)
			state.cgroup = xstrdup(unit->cgroup);
	return state;
}

static void message_free(Message *message) {
	list_remove(&message->link);
	timer_free(message->timer);
	unit_state_clear(&message->state);
	free(message);
}

static void cancel(Pending *pending) {
	Call *call = CONTAINER_OF(pending, Call, pending);

	LIST_FOR_EACH (Message, message, call->messages)
		message_free(message);
	list_remove(&call->link);
	free(call);
}

static void on_arrival(void *userdata) {
	Message *message = userdata;
	const Call call = *message->call;
	AUTO(unit_state_clear) UnitState state = MOVE(message->state);
	JobEnd end = message->end;
	int shutting_down = message->shutting_down;

	if (call.is_watch)
		message_free(message);
	else
		cancel(&message->call->pending);

	loop_cause = call.cause;
	if (call.on_state)
		call.on_state(&state, call.userdata);
	else if (call.on_shutdown)
		call.on_shutdown(shutting_down, call.userdata);
	else
		call.on_end(end, end == JOB_FAILED ? "its job failed" : NULL, call.userdata);
}

static Message *post_at(Call *call, usec_t when) {
	Message *message = NEW(Message);

	*message = (Message){ .call = call, .timer = timer_new(on_arrival, message) };
	list_append(&call->messages, &message->link);
	timer_set(message->timer, when);
	return message;
}

static Message *post(Call *call) {
	usec_t arrival = clock_now() + chance_between(MSEC, BUS_LATENCY);

	last_arrival = MAX(last_arrival, arrival);
	return post_at(call, last_arrival);
}

static Call *call_new(const char *unit, void *userdata) {
	Call *call = NEW(Call);

	*call = (Call){
		.pending.cancel = cancel, .unit = unit_find(unit), .cause = loop_cause, .userdata = userdata
	};

	list_append(&calls, &call->link);
	return call;
}

static void tell(Call *call, UnitNews news) {
	Message *message = post(call);

	message->state = state_of(call->unit);
	message->state.news = news;
}

static Pending *watch(Backend *backend, const char *unit, UnitStateFn changed, void *userdata) {
	Call *call = call_new(unit, userdata);

	call->is_watch = true;
	call->cause = NULL;
	call->on_state = changed;
	tell(call, unit_is_stopped(call->unit) ? NEWS_FOUND_DOWN : NEWS_NONE);
	return &call->pending;
}

static Pending *query(Backend *backend, const char *unit, UnitStateFn done, void *userdata) {
	Call *call = call_new(unit, userdata);

	call->on_state = done;
	if (chance_percent(world.weather.lost_queries)) {
		trace("systemd", "leaves a question about %s unanswered", unit);
		post_at(call, clock_now() + chance_spread(CALL_TIMEOUT));
	} else {
		post(call)->state = state_of(call->unit);
	}
	return &call->pending;
}

static Pending *query_shutdown(Backend *backend, ShutdownFn done, void *userdata) {
	Call *call = call_new(NULL, userdata);

	call->on_shutdown = done;
	post(call)->shutting_down =
		chance_percent(world.weather.lost_queries) ? -EIO : world.shutting_down_since != 0;
	return &call->pending;
}

static void end_job(Call *call, bool done) {
	call->awaits_job = false;
	if (call->reply_is_lost)
		post_at(call, clock_now() + chance_between(BUS_LATENCY, SECOND))->end = JOB_LOST;
	else
		post(call)->end = done ? JOB_DONE : JOB_FAILED;
}

static Pending *run_job(Backend *backend, const char *name, JobVerb verb, JobEndFn done, void *userdata) {
	static const Order orders[] = {
		[JOB_START] = ORDER_START,   [JOB_STOP] = ORDER_STOP,   [JOB_RESTART] = ORDER_RESTART,
		[JOB_RELOAD] = ORDER_RELOAD, [JOB_RESET] = ORDER_RESET,
	};
	Call *call = call_new(name, userdata);
	Unit *unit = unit_find(name);

	call->on_end = done;
	if (world.daemon_is_dead)
		return &call->pending;

	call->reply_is_lost = chance_percent(world.weather.lost_replies);
	bool arrives = !call->reply_is_lost || chance_percent(70);
	trace("sermod", "-> %s %s%s", order_names[orders[verb]], name,
	      call->reply_is_lost ? (arrives ? " (the reply is lost)" : " (the request is lost)") : "");
	if (call->reply_is_lost)
		cover("reply lost");
	oracle_on_job(unit, orders[verb]);

	bool accepted = arrives && unit_order(unit, orders[verb], BY_SERMO);
	if (accepted && unit->job != ORDER_NONE)
		call->awaits_job = true;
	else
		end_job(call, accepted);
	return &call->pending;
}

void backend_on_change(const Unit *unit) {
	LIST_FOR_EACH (Call, call, calls)
		if (call->unit == unit && call->is_watch)
			tell(call, NEWS_NONE);
}

void backend_on_job_end(const Unit *unit, bool done) {
	bool is_foreign = done && unit_is_stopped(unit);

	LIST_FOR_EACH (Call, call, calls)
		is_foreign &= call->unit != unit || !call->awaits_job;
	LIST_FOR_EACH (Call, call, calls)
		if (call->unit == unit && call->is_watch)
			tell(call, is_foreign ? NEWS_STOPPED : NEWS_NONE);
	LIST_FOR_EACH (Call, call, calls)
		if (call->unit == unit && call->awaits_job)
			end_job(call, done);
}

/* A worker asks this, and finds its backend by name. */
int __wrap_systemd_read_history(const char *name, UnitHistory *ret) {
	*ret = unit_find(name)->journal;
	return 0;
}

static Backend *open_backend(void) {
	static Backend backend = { &simulated_backend };
	return &backend;
}

static void close_backend(Backend *backend) {
	assert(calls.count == 0);
}

const BackendType simulated_backend = {
	.name = "systemd",
	.open = open_backend,
	.close = close_backend,
	.watch = watch,
	.query = query,
	.query_shutdown = query_shutdown,
	.run_job = run_job,
};
