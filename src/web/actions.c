#include "web/actions.h"

#include "base/text.h"
#include "web/routes.h"

/* `details` may be NULL. */
static json_t *compose_outcome(bool ok, const char *message, json_t *details) {
	json_t *outcome = json_pack("{sb ss}", "ok", ok, "message", message);

	json_object_update_missing(outcome, details);
	return outcome;
}

static void conclude(Exchange *exchange, bool ok, const char *message, json_t *details) {
	respond_json(exchange, ok ? MHD_HTTP_OK : MHD_HTTP_CONFLICT, compose_outcome(ok, message, details));
}

static sd_bus_message *routed_message(Exchange *exchange) {
	return uplink_message(exchange, exchange->route->object, exchange->route->member);
}

/* A misspelt `before` or `no_cascade` would otherwise do more than was meant. */
static void act(Exchange *exchange, sd_bus_message *message, AnswerFn answered) {
	if (query_is_known(exchange, exchange->route->parameters))
		uplink_ask(exchange, exchange->route->lane, message, answered, NULL);
	else
		sd_bus_message_unref(message);
}

static sd_bus_message *open_options(Exchange *exchange) {
	sd_bus_message *message = routed_message(exchange);

	sd_bus_message_open_container(message, 'a', "{sv}");
	return message;
}

/* Takes a message from open_options(), and adds those of the query and the route. */
static void complete_and_act(Exchange *exchange, sd_bus_message *opened, AnswerFn answered) {
	AUTO(sd_bus_message_unref) sd_bus_message *message = opened;

	if (!query_append_options(exchange, exchange->route->parameters, message))
		return;
	if (exchange->route->argument)
		sd_bus_message_append(message, "{sv}", exchange->route->argument, "b", true);
	sd_bus_message_close_container(message);
	act(exchange, MOVE(message), answered);
}

static void act_with_options(Exchange *exchange, AnswerFn answered) {
	complete_and_act(exchange, open_options(exchange), answered);
}

static bool switches_on(const Exchange *exchange) {
	return streq(exchange->route->argument, "on");
}

static void act_on_switch(Exchange *exchange, AnswerFn answered) {
	sd_bus_message *message = routed_message(exchange);

	sd_bus_message_append(message, "b", switches_on(exchange));
	act(exchange, message, answered);
}

static void on_operated(Exchange *exchange, json_t *values) {
	json_t *details = json_array_get(values, 2);

	json_object_set(details, "status", json_array_get(values, 0));
	conclude(exchange, streq(get_text_at(values, 0), "ok"), get_text_at(values, 1), details);
}

void serve_operation(Exchange *exchange) {
	act_with_options(exchange, on_operated);
}

void serve_button(Exchange *exchange) {
	sd_bus_message *message = routed_message(exchange);

	sd_bus_message_append(message, "s", exchange->part);
	act(exchange, message, on_operated);
}

void serve_ssh_close(Exchange *exchange) {
	int64_t pid;

	if (parse_int(exchange->part, &pid) < 0 || pid <= 0 || pid > INT32_MAX) {
		respond_error(exchange, MHD_HTTP_BAD_REQUEST, "'%s' is no process ID", exchange->part);
		return;
	}
	sd_bus_message *message = open_options(exchange);
	sd_bus_message_append(message, "{sv}", "pid", "u", (uint32_t)pid);
	complete_and_act(exchange, message, on_operated);
}

void serve_terminal_close(Exchange *exchange) {
	sd_bus_message *message = open_options(exchange);

	sd_bus_message_append(message, "{sv}", "check", "s", exchange->part);
	complete_and_act(exchange, message, on_operated);
}

static void on_mount_outcome(Exchange *exchange, json_t *values) {
	json_t *outcome = json_array_get(values, 0);

	conclude(exchange, streq(get_text(outcome, "status"), "ok"), get_text(outcome, "message"), outcome);
}

void serve_mount(Exchange *exchange) {
	if (exchange->route->parameters)
		act_with_options(exchange, on_mount_outcome);
	else
		act(exchange, routed_message(exchange), on_mount_outcome);
}

static void on_released(Exchange *exchange, json_t *values) {
	bool released = json_is_true(json_array_get(values, 0));

	conclude(exchange, true, released ? "the lock was released" : "there was no such lock", NULL);
}

void serve_release(Exchange *exchange) {
	act_with_options(exchange, on_released);
}

static void on_cleared(Exchange *exchange, json_t *values) {
	json_int_t count = json_integer_value(json_array_get(values, 0));
	AUTO_JSON json_t *details = json_pack("{sI}", "pruned", count);
	AUTO_FREE char *message = xformat("deleted %lld event%s", count, count == 1 ? "" : "s");

	conclude(exchange, true, message, details);
}

void serve_clearing(Exchange *exchange) {
	act_with_options(exchange, on_cleared);
}

static void on_compacted(Exchange *exchange, json_t *values) {
	json_t *result = json_array_get(values, 0);
	AUTO_FREE char *message =
		xformat("rows rolled up: %lld; rows deleted: %lld; bytes freed: %lld",
			get_int(result, "rolled"), get_int(result, "pruned"), get_int(result, "vacuum"));

	conclude(exchange, true, message, result);
}

void serve_compaction(Exchange *exchange) {
	act_with_options(exchange, on_compacted);
}

static void on_monitoring_set(Exchange *exchange, json_t *values) {
	const char *if_changed = switches_on(exchange) ? "monitoring resumes" : "monitoring is paused";
	const char *if_not = switches_on(exchange) ? "it was monitored already" : "it was paused already";

	conclude(exchange, true, json_is_true(json_array_get(values, 0)) ? if_changed : if_not, NULL);
}

void serve_monitoring(Exchange *exchange) {
	act_on_switch(exchange, on_monitoring_set);
}

static void on_panic_set(Exchange *exchange, json_t *values) {
	conclude(exchange, true,
		 switches_on(exchange) ? "panic mode is on: no automatic action is taken"
				       : "panic mode is off: automatic actions are allowed again",
		 NULL);
}

void serve_panic(Exchange *exchange) {
	act_on_switch(exchange, on_panic_set);
}

static void on_errand_done(Exchange *exchange, json_t *values) {
	conclude(exchange, json_is_true(json_array_get(values, 0)), get_text_at(values, 1),
		 json_array_get(values, 2));
}

void serve_errand(Exchange *exchange) {
	const char *header = exchange->route->argument;
	const char *confirmation = header ? exchange_header(exchange, header) : NULL;

	if (header && (is_empty(confirmation) || !text_is_clean(confirmation))) {
		respond_error(exchange, MHD_HTTP_BAD_REQUEST, "This needs the array's name in the header %s",
			      header);
		return;
	}
	sd_bus_message *message = routed_message(exchange);
	if (header)
		sd_bus_message_append(message, "s", confirmation);
	act(exchange, message, on_errand_done);
}

/* A check that fails is the answer that was asked for, not a refusal. */
static void on_preflight(Exchange *exchange, json_t *values) {
	bool ok = json_is_true(json_array_get(values, 0));
	const char *message =
		ok ? "every required preflight check passes" : "a required preflight check does not pass";

	respond_json(exchange, MHD_HTTP_OK, compose_outcome(ok, message, json_array_get(values, 1)));
}

void serve_preflight(Exchange *exchange) {
	act(exchange, routed_message(exchange), on_preflight);
}

static void on_explained(Exchange *exchange, json_t *values) {
	AUTO_JSON json_t *explanation =
		json_pack("{sO sO sO}", "state", json_array_get(values, 0), "reasons",
			  json_array_get(values, 1), "gates", json_array_get(values, 2));

	conclude(exchange, true, "nothing was changed", explanation);
}

void serve_explanation(Exchange *exchange) {
	act(exchange, routed_message(exchange), on_explained);
}

static void on_notifier_tested(Exchange *exchange, json_t *values) {
	const json_t *result = json_array_get(values, 0);
	const char *trouble = get_text(result, "message");

	conclude(exchange, get_bool(result, "ok"), *trouble ? trouble : "the test message was delivered",
		 NULL);
}

void serve_notifier_test(Exchange *exchange) {
	sd_bus_message *message = routed_message(exchange);

	sd_bus_message_append(message, "s", exchange->name);
	act(exchange, message, on_notifier_tested);
}

static void on_reloaded(Exchange *exchange, json_t *values) {
	conclude(exchange, true, "the configuration was reloaded", NULL);
}

void serve_reload(Exchange *exchange) {
	act(exchange, routed_message(exchange), on_reloaded);
}
