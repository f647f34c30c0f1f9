/* From what an engine says to what the rest of Sermo knows as a unit. */

#include "base/text.h"
#include "control/internal.h"
#include "process/cgroup.h"

/* From our request to the engine's note of it. */
#define REQUEST_LAG (5 * SECOND)

/* 0 for a time before this boot. */
static usec_t moment_of(usec_t wall) {
	return wall > 0 ? MAX(clock_now() - MAX(clock_wall() - wall, 0), 0) : 0;
}

/* The engine's number counts only if this host's process is in a group that bears the mark. */
static void adopt_process(const Sight *sight, const UnitState *known, UnitState *state) {
	if (known && known->main_pid == sight->pid && streq(known->invocation, sight->run))
		state->cgroup = xstrdup(known->cgroup);
	else if (sight->pid > 1 && *sight->mark)
		state->cgroup = cgroup_marked_with(sight->pid, sight->mark);
	state->main_pid = state->cgroup ? sight->pid : 0;
}

static bool is_ignoring_own_stop(const Sight *sight, const OwnStop *own) {
	return sight->is_being_stopped && own && streq(own->invocation, sight->run) &&
	       sight->stop_asked_at < own->asked_at + REQUEST_LAG;
}

UnitState control_state_from(const CheckResult *result, const UnitState *known, const OwnStop *own) {
	if (result->status != CHECK_OK)
		return (UnitState){ .trouble = xstrdup(result->message) };

	Sight sight = sight_from(result);
	/* That request never ends, and must not bar the next operation. */
	if (is_ignoring_own_stop(&sight, own)) {
		sight.is_being_stopped = false;
		sight.status = UNIT_ACTIVE;
	}
	UnitState state = {
		.answered = true,
		.loaded = sight.exists,
		.status = sight.status,
		.in_transition = sight.status == UNIT_UNKNOWN,
		.has_job = sight.is_being_stopped,
		.keeps_process = true,
		.was_forced = sight.was_forced,
		.is_transient = sight.is_transient,
		.started_at = moment_of(sight.started_at),
	};
	text_copy(state.active_state, sizeof state.active_state, sight.exists ? sight.word : "inactive");
	text_copy(state.load_state, sizeof state.load_state, sight.exists ? "loaded" : sight.word);
	text_copy(state.result, sizeof state.result, sight.result);
	text_copy(state.invocation, sizeof state.invocation, sight.run);
	if (!unit_is_down(&state)) {
		adopt_process(&sight, known, &state);
		return state;
	}

	/* As with a unit, a stop lasts until the next boot. */
	state.stopping_at = moment_of(sight.ended_at);
	if (sight.was_stopped && (sight.ended_at == 0 || state.stopping_at > 0))
		state.news = NEWS_STOPPED;
	return state;
}
