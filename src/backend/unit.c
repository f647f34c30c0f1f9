#include "backend/unit.h"

#include "base/text.h"

const char *const unit_status_names[] = { "unknown", "active", "inactive", "failed", "paused", NULL };

void unit_state_clear(UnitState *state) {
	free(state->id);
	free(state->cgroup);
	free(state->trouble);
	for (size_t i = 0; i < N_RELATIONS; i++)
		strings_clear(&state->relations[i]);
	*state = (UnitState){};
}

void unit_state_assign(UnitState *target, const UnitState *source) {
	UnitState copy = *source;

	copy.id = xstrdup(source->id);
	copy.cgroup = xstrdup(source->cgroup);
	copy.trouble = xstrdup(source->trouble);
	for (size_t i = 0; i < N_RELATIONS; i++)
		copy.relations[i] = strings_copy(&source->relations[i]);
	unit_state_clear(target);
	*target = copy;
}

bool unit_is_same_run(const UnitState *a, const UnitState *b) {
	/* A unit that is down loses its invocation whenever the init system unloads it. */
	return a->status == b->status && (unit_is_down(a) || streq(a->invocation, b->invocation));
}

char *unit_state_describe(const UnitState *state) {
	if (!state->answered)
		return xformat("unknown to Sermo: %s", unit_trouble(state));
	if (!state->loaded)
		return xformat("not loaded (%s)", state->load_state);
	if (state->status == UNIT_FAILED && *state->result && !streq(state->result, "success"))
		return xformat("failed (%s)", state->result);
	return xstrdup(state->active_state);
}
