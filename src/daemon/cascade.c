#include "daemon/cascade.h"

#include "base/text.h"
#include "daemon/event-log.h"
#include "daemon/task.h"

#define DEPTH_MAX 16
#define RETRY_DELAY (1 * SECOND)

typedef struct Cascade {
	Pending pending;
	CascadeOrder order;
	size_t n_done;
	bool retried;
	Timer *next;
	Pending *task;
	Buffer failed;
	CascadeDoneFn done;
	void *userdata;
} Cascade;

void cascade_results_clear(CascadeResults *results) {
	FOR_EACH (result, *results) {
		free(result->service);
		free(result->message);
	}
	free(results->items);
	*results = (CascadeResults){};
}

static void collect(const Service *origin, const ServiceSpec *spec, unsigned depth, Strings *targets) {
	if (!spec || depth == DEPTH_MAX)
		return;
	FOR_EACH (name, spec->also_apply) {
		if (streq(*name, origin->record.name) || strings_contains(targets, *name))
			continue;
		strings_add(targets, *name);
		collect(origin, generation_find(origin->manager->generation, *name), depth + 1, targets);
	}
}

Strings cascade_list_targets(const Service *origin) {
	Strings targets = {};

	collect(origin, origin->spec, 0, &targets);
	return targets;
}

/* A stop undoes in reverse what a start did. */
static const char *current_target(const Cascade *cascade) {
	const Strings *targets = cascade->order.targets;
	bool reversed = cascade->order.action == ACTION_STOP;

	return targets->items[reversed ? targets->count - 1 - cascade->n_done : cascade->n_done];
}

static void cancel(Pending *pending) {
	Cascade *cascade = CONTAINER_OF(pending, Cascade, pending);

	pending_cancel(&cascade->task);
	timer_free(cascade->next);
	buffer_clear(&cascade->failed);
	free(cascade);
}

static void record(Cascade *cascade, Status status, const char *message) {
	const CascadeOrder *order = &cascade->order;
	const char *name = current_target(cascade);
	const Event event = {
		.kind = EVENT_CASCADE,
		.service = name,
		.rule = order->rule,
		.action = action_names[order->action],
		.status = status_names[status],
	};

	event_log(order->origin->manager, event_by(event, order->caller), "by also_apply of %s: %s",
		  order->origin->record.name, message);
	*PUSH(*order->results) = (CascadeResult){ xstrdup(name), status, xstrdup(message) };
	if (status != STATUS_OK && status != STATUS_BLOCKED) {
		buffer_separate(&cascade->failed, ", ");
		buffer_printf(&cascade->failed, "%s (%s)", name, status_names[status]);
	}
	cascade->n_done++;
	cascade->retried = false;
	timer_set(cascade->next, 0);
}

static void on_target_done(const Outcome *outcome, const CascadeResults *further, void *userdata) {
	Cascade *cascade = userdata;

	cascade->task = NULL;
	if (outcome->status == STATUS_BLOCKED && !cascade->retried) {
		cascade->retried = true;
		timer_set(cascade->next, clock_now() + RETRY_DELAY);
		return;
	}
	record(cascade, outcome->status, outcome->message);
}

static void on_next(void *userdata) {
	Cascade *cascade = userdata;
	const CascadeOrder *order = &cascade->order;

	if (cascade->n_done == cascade->order.targets->count) {
		cascade->done(cascade->failed.data, cascade->userdata);
		cancel(&cascade->pending);
		return;
	}

	Service *target = manager_find(order->origin->manager, current_target(cascade));
	if (!target || order->origin->manager->stopping)
		record(cascade, STATUS_FAILED, target ? "sermod is shutting down" : "it is not configured");
	else if (order->rule && target->spec->dry_run)
		record(cascade, STATUS_BLOCKED, "it is in dry run, so nothing was done");
	else
		cascade->task = task_follow(target, order, on_target_done, cascade);
}

Pending *cascade_start(const CascadeOrder *order, CascadeDoneFn done, void *userdata) {
	Cascade *cascade = NEW(Cascade);

	*cascade = (Cascade){ .pending.cancel = cancel,
			      .order = *order,
			      .next = timer_new(on_next, cascade),
			      .done = done,
			      .userdata = userdata };
	timer_set(cascade->next, 0);
	return &cascade->pending;
}
