#include "web/panels.h"

#include "web/gather.h"
#include "web/health.h"
#include "web/reads.h"
#include "web/routes.h"

#define SINCE_DEFAULT DAY
#define ACTIVITY_EVENTS_MAX 1000

/* The part's key is the name of the metric. */
static void append_metric(sd_bus_message *message, const Part *part, usec_t since) {
	sd_bus_message_append(message, "a{sv}", 2, "metric", "s", part->key, "since_usec", "t",
			      (uint64_t)since);
}

static void append_event_filter(sd_bus_message *message, const Part *part, usec_t since) {
	sd_bus_message_append(message, "a{sv}", 2, "limit", "u", ACTIVITY_EVENTS_MAX, "since", "t",
			      (uint64_t)(clock_wall() - since));
}

static void gather_over_span(Exchange *exchange, const Part *parts, ExchangeFn done) {
	usec_t since = SINCE_DEFAULT;

	if (query_read(exchange, "since", PARAMETER_DURATION, &since))
		gather(exchange, parts, since, done);
}

static void on_service(Exchange *exchange) {
	json_t *service = json_incref(json_object_get(exchange->document, "service"));

	json_object_set_new(service, "processes", json_array());
	json_object_del(exchange->document, "service");
	json_object_update(service, exchange->document);
	respond_json(exchange, MHD_HTTP_OK, service);
}

void serve_service(Exchange *exchange) {
	static const Part parts[] = {
		{ "service", OF_SERVICE, "Describe" },
		{ "processes", OF_SERVICE, "GetProcesses", .is_optional = true },
		{},
	};

	gather(exchange, parts, 0, on_service);
}

/* NULL if the series could not be read. */
static json_t *compose_runtime(const json_t *document) {
	static const char *const metrics[] = { "cpu", "memory", "io_read", "io_write" };
	AUTO_JSON json_t *latest = json_object();
	json_t *series[COUNT(metrics)];

	for (size_t i = 0; i < COUNT(metrics); i++) {
		series[i] = json_object_get(document, metrics[i]);
		if (!series[i])
			return NULL;
		const json_t *points = json_object_get(series[i], "points");
		shape_series(series[i]);
		json_object_set(latest, metrics[i],
				json_object_get(json_array_get(points, json_array_size(points) - 1), "avg"));
	}
	json_t *totals = json_object_get(json_object_get(document, "service"), "process_totals");
	return json_pack("{sO sO sO sO s{sO sO}}", "since", json_object_get(series[0], "since"), "current",
			 totals ?: latest, "cpu", series[0], "memory", series[1], "io", "read", series[2],
			 "write", series[3]);
}

static void on_runtime(Exchange *exchange) {
	respond_json(exchange, MHD_HTTP_OK, compose_runtime(exchange->document));
}

void serve_runtime(Exchange *exchange) {
	static const Part of_service[] = {
		{ "service", OF_SERVICE, "Describe" },
		{ "cpu", OF_SERVICE, "GetMetricSeries", append_metric },
		{ "memory", OF_SERVICE, "GetMetricSeries", append_metric },
		{ "io_read", OF_SERVICE, "GetMetricSeries", append_metric },
		{ "io_write", OF_SERVICE, "GetMetricSeries", append_metric },
		{},
	};
	static const Part of_daemon[] = {
		{ "cpu", OF_MANAGER, "GetMetricSeries", append_metric },
		{ "memory", OF_MANAGER, "GetMetricSeries", append_metric },
		{ "io_read", OF_MANAGER, "GetMetricSeries", append_metric },
		{ "io_write", OF_MANAGER, "GetMetricSeries", append_metric },
		{},
	};

	gather_over_span(exchange, exchange->route->object == OF_SERVICE ? of_service : of_daemon,
			 on_runtime);
}

/* NULL if the events could not be read. */
static json_t *compose_activity(const json_t *document) {
	const json_t *events = json_object_get(document, "events");
	json_t *by_kind = json_object();

	for (size_t i = 0; i < json_array_size(events); i++) {
		const char *kind = get_text(json_array_get(events, i), "kind");
		json_object_set_new(by_kind, kind, json_integer(get_int(by_kind, kind) + 1));
	}
	AUTO_JSON json_t *activity =
		json_pack("{sI sb so sO*}", "events", (json_int_t)json_array_size(events), "truncated",
			  json_array_size(events) == ACTIVITY_EVENTS_MAX, "by_kind", by_kind, "last_event",
			  json_array_get(events, 0));
	return events ? MOVE(activity) : NULL;
}

static void on_activity(Exchange *exchange) {
	respond_json(exchange, MHD_HTTP_OK, compose_activity(exchange->document));
}

void serve_activity(Exchange *exchange) {
	static const Part parts[] = { { "events", OF_MANAGER, "GetEvents", append_event_filter }, {} };

	gather_over_span(exchange, parts, on_activity);
}

static void on_dashboard(Exchange *exchange) {
	static const char *const taken_as_they_are[] = { "services", "notifiers",    "mounts",
							 "locks",    "host_metrics", "daemon" };
	json_t *parts = exchange->document;
	json_t *daemon = json_object_get(parts, "daemon");

	/* The daemon was asked last, so the rest is of one generation if that has not moved since admission.
	 */
	if (get_int(daemon, "generation") != exchange->generation) {
		exchange->generation = get_int(daemon, "generation");
		json_object_clear(parts);
		serve_dashboard(exchange);
		return;
	}
	json_t *dashboard = json_pack(
		"{sI so? so? sO? so so sO}", "generation", (json_int_t)exchange->generation, "daemon_metrics",
		compose_runtime(parts), "activity", compose_activity(parts), "sessions",
		json_object_get(parts, "sessions"), "ready", compose_readiness(daemon), "live",
		compose_liveness(daemon), "monitoring", json_object_get(daemon, "monitoring"));
	for (size_t i = 0; i < COUNT(taken_as_they_are); i++)
		json_object_set(dashboard, taken_as_they_are[i],
				json_object_get(parts, taken_as_they_are[i]));
	respond_json(exchange, MHD_HTTP_OK, dashboard);
}

void serve_dashboard(Exchange *exchange) {
	/* What comes from the database or a worker is optional: the rest is needed most when that has failed.
	 */
	static const Part parts[] = {
		{ "cpu", OF_MANAGER, "GetMetricSeries", append_metric, .is_optional = true },
		{ "memory", OF_MANAGER, "GetMetricSeries", append_metric, .is_optional = true },
		{ "io_read", OF_MANAGER, "GetMetricSeries", append_metric, .is_optional = true },
		{ "io_write", OF_MANAGER, "GetMetricSeries", append_metric, .is_optional = true },
		{ "events", OF_MANAGER, "GetEvents", append_event_filter, .is_optional = true },
		{ "sessions", OF_MANAGER, "GetSessions", .is_optional = true },
		{ "services", OF_MANAGER, "DescribeServices", append_no_options },
		{ "mounts", OF_MANAGER, "ListMounts" },
		{ "notifiers", OF_MANAGER, "ListNotifiers" },
		{ "locks", OF_MANAGER, "ListLocks" },
		{ "host_metrics", OF_MANAGER, "DescribeHost" },
		{ "daemon", OF_MANAGER, "Describe" },
		{},
	};

	gather_over_span(exchange, parts, on_dashboard);
}
