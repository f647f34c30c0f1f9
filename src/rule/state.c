#include "rule/state.h"

static bool runs(const StateFacts *facts) {
	return !facts->has_backend || facts->unit == UNIT_ACTIVE;
}

ServiceState state_decide(const StateFacts *facts) {
	if (facts->disabled)
		return STATE_DISABLED;
	if (!facts->paused && !facts->observed)
		return facts->unit == UNIT_ACTIVE && facts->process_found ? STATE_ACTIVE : STATE_STARTING;
	if (facts->unit == UNIT_FAILED && facts->exact_process_found && facts->function_confirmed)
		return STATE_WARNING;
	if (facts->paused)
		return facts->unit == UNIT_ACTIVE ? STATE_STARTED : STATE_STOPPED;
	if ((facts->unit != UNIT_ACTIVE && facts->unit != UNIT_UNKNOWN) || facts->required_fails)
		return STATE_FAILED;
	if (facts->check_warns)
		return STATE_WARNING;

	bool passes = runs(facts) && !facts->checks_pending;
	if (passes && (facts->process_found || !facts->expects_process || !facts->has_backend))
		return STATE_MONITORED;
	if (facts->process_found)
		return STATE_ACTIVE;
	return passes ? STATE_WARNING : STATE_COLLECTING;
}

bool state_is_healthy(const StateFacts *facts) {
	return !facts->disabled && runs(facts) && !facts->checks_pending && !facts->required_fails &&
	       !facts->required_unavailable;
}
