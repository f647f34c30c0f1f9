#include "daemon/holds.h"

#include <inttypes.h>

#include "base/quantity.h"

static char *describe_until(usec_t moment) {
	return xformat("until %s (another %s)", format_timestamp(clock_to_wall(moment)).text,
		       format_duration(moment - clock_now()).text);
}

static char *monitoring(const Service *service, const UnitState *unit) {
	return service_is_monitored(service) ? NULL : xstrdup("the service is not monitored");
}

static char *transition(const Service *service, const UnitState *unit) {
	AUTO_FREE char *state = unit_state_describe(unit);

	if (!service->manager->site.backend)
		return xstrdup("there is no init system here (backend none) to act through");
	if (unit->in_transition || unit->has_job)
		return xformat("%s is %s%s, and Sermo does not cut in", service->unit_name, state,
			       unit->has_job ? " with a job pending" : "");
	return unit->loaded ? NULL : xformat("%s is %s", service->unit_name, state);
}

static char *database(const Service *service, const UnitState *unit) {
	return service->manager->site.store
		       ? NULL
		       : xstrdup("the state database is out of use, so no limit could be kept");
}

static char *policy(const Service *service, const UnitState *unit) {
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
	int64_t used = 0;

	FOR_EACH (at, service->record.policy.actions)
		used += clock_now() - *at < limits->max_actions_window;
	buffer_printf(&text, "no cooldown (%s) is running", format_duration(limits->cooldown).text);
	if (limits->max_actions > 0)
		buffer_printf(&text, "; %" PRIi64 " of %" PRIi64 " actions used in %s", used,
			      limits->max_actions, format_duration(limits->max_actions_window).text);
	return buffer_take(&text);
}

static char *panic(const Service *service, const UnitState *unit) {
	return service->manager->panic.on ? xstrdup("panic mode is on, until 'sermoctl panic off'") : NULL;
}

const Hold holds[] = {
	{ "monitoring", monitoring },
	{ "transition", transition },
	{ "database", database },
	{},
};

const Hold policy_hold = { "policy", policy, policy_remark };
const Hold panic_hold = { "panic", panic };
