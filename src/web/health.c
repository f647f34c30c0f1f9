#include "web/health.h"

#include "base/quantity.h"
#include "web/uplink.h"

json_t *compose_liveness(const json_t *daemon) {
	json_int_t uptime = get_int(daemon, "uptime_seconds");

	return json_pack("{ss ss ss ss sI sI}", "status", "ok", "started_at", get_text(daemon, "started_at"),
			 "now", get_text(daemon, "time"), "uptime", format_duration(uptime * SECOND).text,
			 "uptime_seconds", uptime, "services", get_int(daemon, "services"));
}

json_t *compose_readiness(const json_t *daemon) {
	bool is_panicking = get_bool(daemon, "panic");
	bool is_ready = false;
	const char *status;
	const char *message = NULL;

	if (get_bool(daemon, "stopping")) {
		status = "shutting_down";
	} else if (!get_bool(daemon, "ready")) {
		status = "starting";
		message = "not everything that is monitored has had its first cycle";
	} else {
		is_ready = true;
		status = is_panicking ? "panic mode" : "ok";
		message = is_panicking ? "no automatic action is taken" : NULL;
	}
	return json_pack("{sb ss ss sI sI ss* so*}", "ready", is_ready, "status", status, "backend",
			 get_text(daemon, "backend"), "services", get_int(daemon, "services"), "watches",
			 get_int(daemon, "watches"), "message", message, "panic",
			 is_panicking ? json_true() : NULL);
}

static void on_liveness(Exchange *exchange, json_t *values) {
	respond_json(exchange, MHD_HTTP_OK, compose_liveness(json_array_get(values, 0)));
}

void serve_liveness(Exchange *exchange) {
	/* It has just admitted this request. */
	if (exchange_query(exchange, "verbose"))
		uplink_ask(exchange, LANE_READ, uplink_message(exchange, OF_MANAGER, "Describe"), on_liveness,
			   NULL);
	else
		respond_text(exchange, MHD_HTTP_OK, TYPE_TEXT, xstrdup("ok\n"));
}

static void on_readiness(Exchange *exchange, json_t *values) {
	AUTO_JSON json_t *readiness = compose_readiness(json_array_get(values, 0));
	bool is_ready = get_bool(readiness, "ready");
	unsigned status = is_ready ? MHD_HTTP_OK : MHD_HTTP_SERVICE_UNAVAILABLE;

	if (exchange_query(exchange, "verbose"))
		respond_json(exchange, status, MOVE(readiness));
	else
		respond_text(exchange, status, TYPE_TEXT,
			     xformat("%s\n", is_ready ? "ok" : get_text(readiness, "status")));
}

void serve_readiness(Exchange *exchange) {
	/* In the quickest lane, so that heavy reads do not make sermod look unready. */
	uplink_ask(exchange, LANE_ADMIT, uplink_message(exchange, OF_MANAGER, "Describe"), on_readiness,
		   NULL);
}
