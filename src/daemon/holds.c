#include "daemon/holds.h"

#include <inttypes.h>

#include "base/quantity.h"
#include "daemon/dropins.h"

static char *describe_until(usec_t moment) {
	return xformat("until %s (another %s)", format_timestamp(clock_to_wall(moment) + SECOND / 2).text,
		       format_duration(moment - clock_now()).text);
}

static char *monitoring(const Situation *now) {
	if (service_is_monitored(now->service))
		return NULL;
	if (service_is_stopped_by_hand(now->service))
		return xstrdup("it was stopped by hand, until someone starts it");
	return xstrdup("the service is not monitored, until 'sermoctl monitor'");
}

static char *shutdown_hold(const Situation *now) {
	if (!now->surroundings->known)
		return xstrdup("it cannot be told whether the host is shutting down or being upgraded");
	return now->surroundings->shutting_down ? xstrdup("the host is shutting down") : NULL;
}

static char *packages(const Situation *now) {
	const char *name = now->surroundings->package_manager;
	return *name ? xformat("the package manager %s is at work, until it releases its lock", name) : NULL;
}

static char *maintenance(const Situation *now) {
	usec_t left = now->surroundings->maintenance_until - clock_wall();
	AUTO_FREE char *until = describe_until(clock_now() + left);

	return left > 0 ? xformat("a maintenance window is open, %s", until) : NULL;
}

static char *transition(const Situation *now) {
	const Service *service = now->service;
	const UnitState *unit = now->unit;
	AUTO_FREE char *state = unit_state_describe(unit);

	if (!site_has_backend(&service->manager->site, service->spec))
		return xstrdup("there is no init system here (backend none) to act through");
	if (unit->in_transition || unit->has_job)
		return xformat("%s is %s%s, until %s is done with it", service->unit_name, state,
			       unit->has_job ? " with a job pending" : "",
			       service->spec->control ? control_backend_name(service->spec->control)
						      : "the init system");
	return unit->loaded ? NULL : xformat("%s is %s", service->unit_name, state);
}

/* A start of the unit starts those that it waits for. */
static char *describe_untouchable_awaited(const Service *service) {
	const Wiring *wiring = wirings_find(&service->manager->generation->wirings, service->record.name);

	for (size_t i = 0; wiring && i < wiring->wait_for.count; i++) {
		const Service *other = manager_find(service->manager, wiring->wait_for.items[i].service);
		if (!other || other->unit.status == UNIT_ACTIVE)
			continue;
		if (other->is_locked)
			return xformat("it waits for %s, which is down under a lock", other->record.name);
		if (other->inquest || service_is_stopped_by_hand(other))
			return xformat("it waits for %s, which was stopped by hand", other->record.name);
	}
	return NULL;
}

static char *dependency(const Situation *now) {
	const char *awaited = now->service->record.awaited_unit;
	const char *unfenced = dropins_find_broken_fence(now->service);

	if (now->service->inquest)
		return xstrdup("someone else has stopped it, and it is not yet known who");
	if (awaited)
		return xformat("it went down with %s, until that is active again", awaited);
	if (unfenced)
		return xformat("%s may be running without its lock, until 'sermoctl daemon reload' restores "
			       "its drop-in",
			       unfenced);
	return describe_untouchable_awaited(now->service);
}

static char *start_grace(const Situation *now) {
	usec_t grace = now->service->spec->start_grace;
	usec_t latest_start = MAX(now->unit->starting_at, now->unit->started_at);
	AUTO_FREE char *until = describe_until(latest_start + grace);

	if (grace == 0 || latest_start == 0 || clock_now() >= latest_start + grace)
		return NULL;
	return xformat("start_grace of %s after its latest start, %s", format_duration(grace).text, until);
}

static char *database(const Situation *now) {
	const Store *store = now->service->manager->site.store;

	if (!store)
		return xstrdup("the state database is out of use, so no limit could be kept");
	if (store_trouble(store))
		return xformat("no limit could be kept, until the state database can be written (%s)",
			       store_trouble(store));
	return NULL;
}

static char *policy(const Situation *now) {
	const Service *service = now->service;
	const Policy *limits = &service->spec->policy;
	PolicyVerdict verdict = policy_judge(limits, &service->record.policy, clock_now());
	AUTO_FREE char *until = describe_until(verdict.until);

	switch (verdict.limit) {
	case POLICY_ALLOWS:
		break;
	case POLICY_COOLDOWN:
		return xformat("cooldown of %s after the last action, %s",
			       format_duration(limits->cooldown).text, until);
	case POLICY_BACKOFF:
		return xformat("cooldown raised by backoff, %s", until);
	case POLICY_RATE_LIMIT:
		return xformat("rate limit of %" PRIi64 " in %s reached, %s", limits->max_actions,
			       format_duration(limits->max_actions_window).text, until);
	}
	return NULL;
}

static char *policy_remark(const Service *service) {
	const Policy *limits = &service->spec->policy;
	Buffer text = {};
	int64_t used = policy_count_recent(limits, &service->record.policy, clock_now());

	buffer_printf(&text, "no cooldown (%s) is running", format_duration(limits->cooldown).text);
	if (limits->max_actions > 0)
		buffer_printf(&text, "; %" PRIi64 " of %" PRIi64 " actions used in %s", used,
			      limits->max_actions, format_duration(limits->max_actions_window).text);
	return buffer_take(&text);
}

static char *panic(const Situation *now) {
	return now->service->manager->panic.on ? xstrdup("panic mode is on, until 'sermoctl panic off'")
					       : NULL;
}

const Hold pause_hold = { "monitoring", monitoring };

/* clang-format off */
const Hold holds[] = {
	{ "shutdown", shutdown_hold },
	{ "packages", packages },
	{ "maintenance", maintenance },
	{ "transition", transition },
	{ "dependency", dependency },
	{ "start_grace", start_grace },
	{ "database", database },
	{},
};
/* clang-format on */

const Hold policy_hold = { "policy", policy, policy_remark };
const Hold panic_hold = { "panic", panic };
