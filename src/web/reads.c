#include "web/reads.h"

#include "base/quantity.h"
#include "base/text.h"
#include "web/routes.h"

#define EVENTS_DEFAULT 100
#define EVENTS_MAX 1000

static void ask_as_routed(Exchange *exchange, AnswerFn answered, FailureFn failed) {
	const Route *route = exchange->route;
	AUTO(sd_bus_message_unref)
	sd_bus_message *message = uplink_message(exchange, route->object, route->member);

	if (route->parameters) {
		sd_bus_message_open_container(message, 'a', "{sv}");
		if (!query_append_options(exchange, route->parameters, message))
			return;
		sd_bus_message_close_container(message);
	}
	uplink_ask(exchange, route->lane, MOVE(message), answered, failed);
}

static void on_answer(Exchange *exchange, json_t *values) {
	respond_json(exchange, MHD_HTTP_OK, json_incref(json_array_get(values, 0)));
}

static void on_answer_with_member(Exchange *exchange, json_t *values) {
	respond_json(exchange, MHD_HTTP_OK,
		     json_incref(json_object_get(json_array_get(values, 0), exchange->route->argument)));
}

void serve_answer(Exchange *exchange) {
	ask_as_routed(exchange, exchange->route->argument ? on_answer_with_member : on_answer, NULL);
}

static void on_changes(Exchange *exchange, json_t *values) {
	/* What the page echoes must be that of the rows that it shows, even if a reload came in between. */
	exchange->generation = get_int(json_object_get(json_array_get(values, 0), "daemon"), "generation");
	on_answer(exchange, values);
}

void serve_changes(Exchange *exchange) {
	const char *cursor = exchange_query(exchange, "cursor") ?: "";
	sd_bus_message *message = uplink_message(exchange, OF_MANAGER, "GetChanges");

	sd_bus_message_append(message, "s", text_is_clean(cursor) ? cursor : "");
	uplink_ask(exchange, LANE_READ, message, on_changes, NULL);
}

static void ask_for_inventory(Exchange *exchange, const char *kind, AnswerFn answered) {
	sd_bus_message *message = uplink_message(exchange, OF_MANAGER, "GetInventory");

	sd_bus_message_append(message, "s", kind);
	uplink_ask(exchange, LANE_INVENTORY, message, answered, NULL);
}

void serve_inventory(Exchange *exchange) {
	ask_for_inventory(exchange, exchange->route->argument, on_answer);
}

static void convert_time(json_t *object, const char *key) {
	set_text(object, key, format_timestamp(get_int(object, key)).text);
}

void shape_series(json_t *series) {
	json_t *buckets = json_object_get(series, "series");
	json_t *points = buckets ?: json_object_get(series, "points");

	convert_time(series, "since");
	for (size_t i = 0; i < json_array_size(points); i++) {
		json_t *point = json_array_get(points, i);

		convert_time(point, "start");
		if (buckets && !json_object_get(point, "ratio"))
			json_object_set_new(point, "ratio", json_null());
	}
	json_object_set(series, "points", points);
	json_object_del(series, "series");
}

static void on_series(Exchange *exchange, json_t *values) {
	shape_series(json_array_get(values, 0));
	on_answer(exchange, values);
}

/* The span has been judged here, so what is left to be wrong is the name of a check or a metric. */
static void on_series_failed(Exchange *exchange, const sd_bus_error *error) {
	if (sd_bus_error_has_name(error, SD_BUS_ERROR_INVALID_ARGS))
		respond_error(exchange, MHD_HTTP_NOT_FOUND, "%s", error->message);
	else
		respond_with_bus_error(exchange, error);
}

void serve_series(Exchange *exchange) {
	ask_as_routed(exchange, on_series, on_series_failed);
}

static const Parameter event_filters[] = {
	{ "since", "since", PARAMETER_MOMENT },
	{ "service", "service", PARAMETER_TEXT },
	{ "watch", "watch", PARAMETER_TEXT },
	{ "app", "app", PARAMETER_TEXT },
	{ "kind", "kind", PARAMETER_TEXT },
	{ "status", "status", PARAMETER_TEXT },
	{ "only_errors", "only_errors", PARAMETER_FLAG },
	{},
};

static void ask_for_events(Exchange *exchange, int64_t limit, int64_t before_id, AnswerFn answered) {
	AUTO(sd_bus_message_unref)
	sd_bus_message *message = uplink_message(exchange, OF_MANAGER, "GetEvents");

	sd_bus_message_open_container(message, 'a', "{sv}");
	if (!query_append_options(exchange, event_filters, message))
		return;
	sd_bus_message_append(message, "{sv}{sv}", "limit", "u", (uint32_t)MIN(limit, EVENTS_MAX),
			      "before_id", "t", (uint64_t)before_id);
	if (exchange->name)
		sd_bus_message_append(message, "{sv}", exchange->route->argument, "s", exchange->name);
	sd_bus_message_close_container(message);
	uplink_ask(exchange, LANE_READ, MOVE(message), answered, NULL);
}

static int64_t last_id(const json_t *events) {
	return get_int(json_array_get(events, json_array_size(events) - 1), "id");
}

static void on_older_event(Exchange *exchange, json_t *values) {
	json_t *page = MOVE(exchange->document);
	bool has_more = json_array_size(json_array_get(values, 0)) > 0;

	if (has_more)
		json_object_set_new(page, "next_before_id",
				    json_integer(last_id(json_object_get(page, "events"))));
	json_object_set_new(page, "has_more", json_boolean(has_more));
	respond_json(exchange, MHD_HTTP_OK, page);
}

/* sermod cuts a heavy reply short, so only an empty one shows that there are no more. */
static void on_events(Exchange *exchange, json_t *values) {
	json_t *events = json_array_get(values, 0);

	exchange->document = json_pack("{sO}", "events", events);
	if (json_array_size(events) == 0)
		on_older_event(exchange, values);
	else
		ask_for_events(exchange, 1, last_id(events), on_older_event);
}

void serve_events(Exchange *exchange) {
	int64_t limit = EVENTS_DEFAULT;
	int64_t before_id = 0;

	if (query_read(exchange, "limit", PARAMETER_NUMBER, &limit) &&
	    query_read(exchange, "before_id", PARAMETER_NUMBER, &before_id))
		ask_for_events(exchange, limit, before_id, on_events);
}

static void on_service_found(Exchange *exchange, json_t *values) {
	serve_events(exchange);
}

void serve_events_of_service(Exchange *exchange) {
	uplink_ask(exchange, LANE_READ, uplink_message(exchange, OF_SERVICE, "Describe"), on_service_found,
		   NULL);
}

static void on_apps_listed(Exchange *exchange, json_t *values) {
	const json_t *apps = json_array_get(values, 0);

	for (size_t i = 0; i < json_array_size(apps); i++) {
		if (streq(get_text(json_array_get(apps, i), "name"), exchange->name)) {
			serve_events(exchange);
			return;
		}
	}
	respond_error(exchange, MHD_HTTP_NOT_FOUND, "No app called '%s' is installed", exchange->name);
}

void serve_events_of_app(Exchange *exchange) {
	ask_for_inventory(exchange, "apps", on_apps_listed);
}
