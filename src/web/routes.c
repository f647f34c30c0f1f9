#include "web/routes.h"

#include "base/text.h"
#include "web/access.h"
#include "web/actions.h"
#include "web/assets.h"
#include "web/health.h"
#include "web/metrics.h"
#include "web/panels.h"
#include "web/reads.h"
#include "web/stream.h"

#define SWITCH .is_post = true, .lane = LANE_SWITCH
#define OPERATION .is_post = true, .lane = LANE_OPERATION

static const Parameter no_options[] = { {} };
static const Parameter cascade[] = { { "no_cascade", "cascade", PARAMETER_NEGATION }, {} };
static const Parameter before[] = { { "before", "before", PARAMETER_MOMENT }, {} };
static const Parameter lock_name[] = { { "name", "name", PARAMETER_TEXT }, {} };

static const Parameter insistence[] = {
	{ "force", "force", PARAMETER_FLAG },
	{ "lazy", "lazy", PARAMETER_FLAG },
	{ "kill", "kill_blockers", PARAMETER_FLAG },
	{},
};

static const Parameter ssh_session[] = {
	{ "start_ticks", "start_ticks", PARAMETER_NUMBER },
	{ "terminal", "terminal", PARAMETER_TEXT },
	{},
};

static const Parameter terminal_session[] = {
	{ "multiplexer", "multiplexer", PARAMETER_TEXT },
	{ "session", "session", PARAMETER_TEXT },
	{ "user", "user", PARAMETER_TEXT },
	{ "identity", "identity", PARAMETER_TEXT },
	{},
};

static const Parameter series_of_service[] = {
	{ "since", "since_usec", PARAMETER_DURATION },
	{ "check", "check", PARAMETER_TEXT },
	{ "metric", "metric", PARAMETER_TEXT },
	{},
};

static const Parameter series[] = {
	{ "since", "since_usec", PARAMETER_DURATION },
	{ "metric", "metric", PARAMETER_TEXT },
	{},
};

static const Route routes[] = {
	{ "/", serve_page },
	{ "/app.js", serve_asset },
	{ "/app.css", serve_asset },
	{ "/icon.svg", serve_asset },
	{ "/login", serve_login },
	{ "/livez", serve_liveness, .is_public = true },
	{ "/readyz", serve_readiness, .is_public = true },
	{ "/metrics", serve_metrics },

	{ "/api/whoami", serve_whoami },
	{ "/api/stream", serve_stream },
	{ "/api/changes", serve_changes },
	{ "/api/dashboard", serve_dashboard },
	{ "/api/activity", serve_activity },
	{ "/api/daemon", serve_answer, OF_MANAGER, "Describe" },
	{ "/api/monitoring", serve_answer, OF_MANAGER, "Describe", "monitoring" },
	{ "/api/daemon/metrics", serve_runtime, OF_MANAGER },
	{ "/api/daemon/metrics/series", serve_series, OF_MANAGER, "GetMetricSeries", .parameters = series },
	{ "/api/host", serve_answer, OF_MANAGER, "DescribeHost" },
	{ "/api/notifiers", serve_answer, OF_MANAGER, "ListNotifiers" },
	{ "/api/locks", serve_answer, OF_MANAGER, "ListLocks" },
	{ "/api/mounts", serve_answer, OF_MANAGER, "ListMounts" },
	{ "/api/mounts/*/blockers", serve_answer, OF_WATCH, "GetBlockers", .lane = LANE_SEARCH,
	  .needs_admin = true },
	{ "/api/sessions", serve_answer, OF_MANAGER, "GetSessions", .lane = LANE_SEARCH },
	{ "/api/events", serve_events },
	{ "/api/catalog", serve_inventory, .argument = "services" },
	{ "/api/applications", serve_inventory, .argument = "apps" },
	{ "/api/libraries", serve_inventory, .argument = "libs" },
	{ "/api/applications/*/events", serve_events_of_app, .argument = "app" },

	{ "/api/services", serve_answer, OF_MANAGER, "DescribeServices", .parameters = no_options },
	{ "/api/services/*", serve_service },
	{ "/api/services/*/sla", serve_series, OF_SERVICE, "GetSlaSeries", .parameters = series_of_service },
	{ "/api/services/*/metrics", serve_series, OF_SERVICE, "GetMetricSeries",
	  .parameters = series_of_service },
	{ "/api/services/*/runtime", serve_runtime, OF_SERVICE },
	{ "/api/services/*/events", serve_events_of_service, .argument = "service" },
	{ "/api/watches", serve_answer, OF_MANAGER, "DescribeWatches" },
	{ "/api/watches/*/sla", serve_series, OF_WATCH, "GetSlaSeries", .parameters = series },
	{ "/api/watches/*/metrics", serve_series, OF_WATCH, "GetMetricSeries", .parameters = series },

	{ "/api/services/*/start", serve_operation, OF_SERVICE, "Start", .parameters = cascade, OPERATION },
	{ "/api/services/*/stop", serve_operation, OF_SERVICE, "Stop", .parameters = cascade, OPERATION },
	{ "/api/services/*/restart", serve_operation, OF_SERVICE, "Restart", .parameters = cascade,
	  OPERATION },
	{ "/api/services/*/reload", serve_operation, OF_SERVICE, "Reload", .parameters = no_options,
	  OPERATION },
	{ "/api/services/*/resume", serve_operation, OF_SERVICE, "Resume", .parameters = no_options,
	  OPERATION },
	{ "/api/services/*/repair", serve_operation, OF_SERVICE, "Repair", .parameters = no_options,
	  OPERATION },
	{ "/api/services/*/reap", serve_operation, OF_SERVICE, "Reap", "apply", no_options, OPERATION },
	{ "/api/services/*/preflight", serve_preflight, OF_SERVICE, "Preflight", OPERATION },
	{ "/api/services/*/explain", serve_explanation, OF_SERVICE, "Explain", OPERATION },
	{ "/api/services/*/monitor", serve_monitoring, OF_SERVICE, "SetMonitored", "on", SWITCH },
	{ "/api/services/*/unmonitor", serve_monitoring, OF_SERVICE, "SetMonitored", "off", SWITCH },
	{ "/api/services/*/button/*", serve_button, OF_SERVICE, "RunButton", OPERATION },
	{ "/api/services/*/sessions/*/close", serve_ssh_close, OF_SERVICE, "CloseSession",
	  .parameters = ssh_session, OPERATION },
	{ "/api/services/*/terminal-sessions/*/close", serve_terminal_close, OF_SERVICE,
	  "CloseTerminalSession", .parameters = terminal_session, OPERATION },
	{ "/api/services/*/terminal-sessions/*/close-empty", serve_terminal_close, OF_SERVICE,
	  "CloseEmptyServer", .parameters = no_options, OPERATION },

	{ "/api/watches/*/monitor", serve_monitoring, OF_WATCH, "SetMonitored", "on", SWITCH },
	{ "/api/watches/*/unmonitor", serve_monitoring, OF_WATCH, "SetMonitored", "off", SWITCH },
	{ "/api/watches/*/probe", serve_errand, OF_WATCH, "Probe", OPERATION },
	{ "/api/watches/*/expand", serve_errand, OF_WATCH, "Expand", OPERATION },
	{ "/api/watches/*/replication-start", serve_errand, OF_WATCH, "StartReplication", OPERATION },
	{ "/api/watches/*/pause", serve_errand, OF_WATCH, "PauseRebuild", "X-Sermo-Confirm", OPERATION },
	{ "/api/watches/*/resume", serve_errand, OF_WATCH, "ResumeRebuild", OPERATION },

	{ "/api/mounts/*/mount", serve_mount, OF_WATCH, "Mount", OPERATION },
	{ "/api/mounts/*/umount", serve_mount, OF_WATCH, "Unmount", .parameters = insistence, OPERATION },
	{ "/api/mounts/*/alert", serve_mount, OF_WATCH, "AlertBlockers", OPERATION },

	{ "/api/locks/*/release", serve_release, OF_SERVICE, "ReleaseLock", "inactive_only", lock_name,
	  SWITCH },
	{ "/api/notifiers/*/test", serve_notifier_test, OF_MANAGER, "TestNotifier", OPERATION },
	{ "/api/events/clear", serve_clearing, OF_MANAGER, "ClearEvents", .parameters = before, OPERATION },
	{ "/api/state/compact", serve_compaction, OF_MANAGER, "Compact", .parameters = before, OPERATION },
	{ "/api/panic/on", serve_panic, OF_MANAGER, "SetPanic", "on", SWITCH },
	{ "/api/panic/off", serve_panic, OF_MANAGER, "SetPanic", "off", SWITCH },
	{ "/api/reload", serve_reload, OF_MANAGER, "Reload", OPERATION },
};

static bool matches(const char *pattern, Exchange *exchange) {
	AUTO_FREE char *name = NULL;
	AUTO_FREE char *part = NULL;
	const char *path = exchange->path;

	for (; *pattern; pattern++) {
		size_t length = *pattern == '*' ? strcspn(path, "/") : *pattern == *path;

		if (length == 0)
			return false;
		if (*pattern == '*')
			replace_string(name ? &part : &name, xstrndup(path, length));
		path += length;
	}
	if (*path)
		return false;
	exchange->name = MOVE(name);
	exchange->part = MOVE(part);
	return true;
}

void route_find(Exchange *exchange) {
	for (size_t i = 0; i < COUNT(routes) && !exchange->route; i++)
		if (matches(routes[i].pattern, exchange))
			exchange->route = &routes[i];
}
