#include "daemon/watch/cycle.h"

#include "daemon/watch/mount-count.h"
#include "daemon/watch/probe.h"
#include "daemon/watch/react.h"
#include "daemon/watch/sampling.h"

typedef struct WatchCycle {
	Pending pending;
	Watch *watch;
	Pending *waiting;
	CheckResult result;
} WatchCycle;

static void cancel(Pending *pending) {
	WatchCycle *cycle = CONTAINER_OF(pending, WatchCycle, pending);

	pending_cancel(&cycle->waiting);
	check_result_clear(&cycle->result);
	free(cycle);
}

static void adopt(Watch *watch, CheckResult *result) {
	Finding *finding = &watch->finding;
	/* Or what is amiss from the start would count as reported, though the first cycle reports nothing. */
	bool would_swallow = !finding->known && result->incidents.count > 0;

	if (result->memory.size > 0 && !would_swallow) {
		buffer_clear(&finding->memory);
		finding->memory = MOVE(result->memory);
	}
	finding_forget(finding);
	finding->known = true;
	finding->result = MOVE(*result);
	watch->sampled_at = clock_now();
}

/* The baseline moves only here, so a cycle that a reload cuts short loses no change. */
static void conclude(const Surroundings *surroundings, void *userdata) {
	WatchCycle *cycle = userdata;
	Watch *watch = cycle->watch;
	bool is_first = !watch->finding.known;

	cycle->waiting = NULL;
	adopt(watch, &cycle->result);
	mount_count_follow(watch->manager->site.runtime, &watch->spec->mount);
	pending_cancel(&watch->sampling);
	if (!is_first && !surroundings->shutting_down) {
		watch_sample_cycle(watch, surroundings);
		watch_react(watch, surroundings);
	}
	incidents_clear(&watch->finding.result.incidents);
	watch_publish(watch, false);
}

static bool is_uneventful(const Watch *watch, const CheckResult *result) {
	return result->status != CHECK_UNAVAILABLE && !watch_result_fires(watch->spec, result) &&
	       result->incidents.count == 0 && !watch_progress(watch)->firing;
}

static void on_result(CheckResult *result, Pace pace, void *userdata) {
	WatchCycle *cycle = userdata;
	Watch *watch = cycle->watch;
	const Service *service = watch_service(watch);
	bool has_maintenance = service && service->spec->maintenance.count > 0;

	cycle->waiting = NULL;
	watch->finding.pace = pace;
	/* The operation began during the probe. */
	if (service && service->task) {
		pending_cancel(&watch->sampling);
		return;
	}
	cycle->result = MOVE(*result);
	if (!watch->finding.known || (is_uneventful(watch, &cycle->result) && !has_maintenance))
		conclude(&(Surroundings){}, cycle);
	else
		cycle->waiting = surroundings_look(&watch->manager->site, service ? service->spec : NULL,
						   conclude, cycle);
}

static bool can_start(const Watch *watch) {
	const Service *service = watch_service(watch);

	/* What an operation does to a service is no news. */
	return watch_is_monitored(watch) && !watch->sampling && !watch->acting &&
	       !(service && service->task) && !watch->manager->stopping &&
	       clock_now() >= watch->manager->epoch;
}

static void start(Watch *watch) {
	WatchCycle *cycle = NEW(WatchCycle);

	*cycle = (WatchCycle){ .pending.cancel = cancel, .watch = watch };
	cycle->waiting = watch_probe(watch, on_result, cycle);
	watch->sampling = &cycle->pending;
}

static void set_tick(Watch *watch) {
	const WatchSpecs *specs = &watch->manager->generation->watches;

	manager_set_tick(watch->manager, &watch->tick, watch->spec->interval, watch->spec - specs->items,
			 specs->count);
}

static void on_tick(void *userdata) {
	Watch *watch = userdata;

	set_tick(watch);
	if (can_start(watch))
		start(watch);
	else
		watch_publish(watch, false);
}

void watch_cycle_init(Watch *watch) {
	watch->tick = (Tick){ .fired = on_tick, .userdata = watch };
}

void watch_cycle_schedule(Watch *watch) {
	if (!watch_is_monitored(watch) || watch->spec->rule || watch->manager->stopping) {
		watch_cycle_stop(watch);
		return;
	}
	set_tick(watch);
	if (!watch->finding.known && can_start(watch))
		start(watch);
}

void watch_cycle_stop(Watch *watch) {
	pending_cancel(&watch->sampling);
	tick_stop(&watch->tick);
}
