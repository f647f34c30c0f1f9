#include "base/states.h"

#include <stddef.h>

const char *const service_state_names[] = {
	[STATE_STARTING] = "starting",     [STATE_DISABLED] = "disabled",
	[STATE_STARTED] = "started",       [STATE_STOPPED] = "stopped",
	[STATE_FAILED] = "failed",         [STATE_WARNING] = "warning",
	[STATE_MONITORED] = "monitored",   [STATE_ACTIVE] = "active",
	[STATE_COLLECTING] = "collecting", NULL,
};

const char *const watch_state_names[] = { "disabled", "starting", "ok", "warning", "failed", "stale", NULL };
