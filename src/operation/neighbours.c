/* The steps that concern other units: companions, dependents, and those that can start this one. */

#include "base/text.h"
#include "operation/step.h"

#define NEIGHBOURS_MAX 256
#define JOB_POLL (250 * MSEC)

static void add_candidates(Operation *operation, const UnitState *unit, Relation relation) {
	FOR_EACH (name, unit->relations[relation])
		if (operation->candidates.count < NEIGHBOURS_MAX &&
		    !streq(*name, operation->request.spec->unit) &&
		    !strings_contains(&operation->candidates, *name))
			strings_add(&operation->candidates, *name);
}

/* Asks about each candidate in turn; the callback may add more, and calls this again. */
static void ask_about_next(Operation *operation, UnitStateFn answered) {
	Backend *backend = operation->request.site->backend;

	if (operation->cursor < operation->candidates.count) {
		operation->pending = backend->type->query(
			backend, operation->candidates.items[operation->cursor], answered, operation);
		return;
	}
	strings_clear(&operation->candidates);
	operation_acted(operation, NULL);
}

static void add_dependents(Operation *operation, const UnitState *unit) {
	add_candidates(operation, unit, RELATION_BOUND_BY);
	if (!operation->request.spec->allow_dependencies)
		return;
	add_candidates(operation, unit, RELATION_REQUIRED_BY);
	add_candidates(operation, unit, RELATION_CONSISTS_OF);
}

static void on_dependent(const UnitState *unit, void *userdata) {
	Operation *operation = userdata;
	const char *name = operation->candidates.items[operation->cursor++];

	/* One that is stopped stays stopped, and takes nothing further down. */
	if (unit->status == UNIT_ACTIVE) {
		strings_add(&operation->dependents, name);
		add_dependents(operation, unit);
	}
	ask_about_next(operation, on_dependent);
}

void note_dependents(Operation *operation) {
	add_dependents(operation, &operation->before);
	ask_about_next(operation, on_dependent);
}

static void on_activator(const UnitState *unit, void *userdata) {
	Operation *operation = userdata;
	const char *name = operation->candidates.items[operation->cursor++];

	if (unit->status == UNIT_ACTIVE)
		operation_warn(operation, "%s is still active, and can start it again", name);
	ask_about_next(operation, on_activator);
}

void note_activators(Operation *operation) {
	add_candidates(operation, &operation->before, RELATION_TRIGGERED_BY);
	add_candidates(operation, &operation->before, RELATION_UPHELD_BY);
	ask_about_next(operation, on_activator);
}

bool finishes_another(const Operation *operation) {
	return operation->request.resumes;
}

static void ask_again(Operation *operation);

static void on_neighbour(const UnitState *unit, void *userdata) {
	Operation *operation = userdata;

	operation->pending = NULL;
	operation->cursor += !unit->has_job;
	operation_pause(operation, unit->has_job ? JOB_POLL : 0, ask_again);
}

static void ask_again(Operation *operation) {
	ask_about_next(operation, on_neighbour);
}

/* The stops of the operation that died may still be running, and would make a start of those units fail. */
void await_neighbours(Operation *operation) {
	operation->candidates = strings_copy(&operation->request.spec->companions);
	FOR_EACH (name, operation->dependents)
		strings_add(&operation->candidates, *name);
	ask_again(operation);
}

bool stops_companions(const Operation *operation) {
	return operation->request.spec->companions.count > 0 && unit_needs_stop(operation);
}

static void on_companion(const UnitState *unit, void *userdata) {
	Operation *operation = userdata;
	AUTO_FREE char *name = xstrdup(operation->candidates.items[operation->cursor++]);

	if (!unit->has_job) {
		ask_about_next(operation, on_companion);
		return;
	}
	strings_clear(&operation->candidates);
	operation_acted(operation, name);
}

void look_at_companions(Operation *operation) {
	operation->candidates = strings_copy(&operation->request.spec->companions);
	ask_about_next(operation, on_companion);
}

Next judge_companions(Operation *operation) {
	if (!operation->failure)
		return NEXT_STEP;
	return refuse(operation, STATUS_BLOCKED,
		      "%s, from also_service, has a job pending, which a stop would cancel",
		      operation->failure);
}

bool has_dependent_to_start(const Operation *operation) {
	return operation->cursor < operation->dependents.count;
}

void queue_dependent_start(Operation *operation) {
	operation_run_job(operation, operation->dependents.items[operation->cursor], JOB_START);
}

Next judge_dependent_start(Operation *operation) {
	const char *name = operation->dependents.items[operation->cursor++];

	if (operation->failure)
		operation_warn(operation, "%s went down with it, and did not start again: %s", name,
			       operation->failure);
	pass(operation, "%s", name);
	return NEXT_REPEAT;
}

bool has_companion_to_start(const Operation *operation) {
	return operation->cursor < operation->request.spec->companions.count && !is_native_restart(operation);
}

void queue_companion_start(Operation *operation) {
	operation_run_job(operation, operation->request.spec->companions.items[operation->cursor], JOB_START);
}

Next judge_companion_start(Operation *operation) {
	const char *name = operation->request.spec->companions.items[operation->cursor++];

	if (operation->failure)
		return refuse(operation, STATUS_FAILED, "%s, from also_service, did not start: %s", name,
			      operation->failure);
	operation->companions_down &= operation->cursor < operation->request.spec->companions.count;
	pass(operation, "%s", name);
	return NEXT_REPEAT;
}

bool has_companion_to_stop(const Operation *operation) {
	return operation->cursor < operation->request.spec->companions.count && has_stopped(operation);
}

static const char *companion_to_stop(const Operation *operation) {
	const Strings *companions = &operation->request.spec->companions;
	return companions->items[companions->count - 1 - operation->cursor];
}

void queue_companion_stop(Operation *operation) {
	operation->companions_down = true;
	operation_run_job(operation, companion_to_stop(operation), JOB_STOP);
}

Next judge_companion_stop(Operation *operation) {
	const char *name = companion_to_stop(operation);

	operation->cursor++;
	if (operation->failure)
		operation_warn(operation, "%s, from also_service, did not stop: %s", name,
			       operation->failure);
	pass(operation, "%s", name);
	return NEXT_REPEAT;
}

bool cascades(const Operation *operation) {
	return operation->request.cascades;
}

static void on_cascade_done(const char *failure, void *userdata) {
	Operation *operation = userdata;

	replace_string(&operation->cascade_failure, xstrdup(failure));
	operation_acted(operation, NULL);
}

void run_cascade(Operation *operation) {
	operation->pending =
		operation->request.observer->cascade(on_cascade_done, operation, operation->request.userdata);
}
