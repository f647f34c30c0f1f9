#include "web/metrics.h"

#include "base/buffer.h"
#include "base/states.h"
#include "base/text.h"
#include "web/gather.h"

/* The availability of many services is a long query, on which scrapes may spend one part in so many. */
#define SLA_REST_FACTOR 20
#define NSEC_PER_SECOND 1e9

#define JSON_FOR_EACH(item, array)                                                                           \
	for (size_t item##_at = 0; item##_at < json_array_size(array); item##_at++)                          \
		for (const json_t *item = json_array_get(array, item##_at); item; item = NULL)

#define LABELS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* One metric, whose samples must stand together. */
typedef struct Family {
	Buffer *text;
	const char *name;
} Family;

static Family begin_family(Buffer *text, const char *name, const char *type, const char *help) {
	buffer_printf(text, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
	return (Family){ text, name };
}

static void append_escaped(Buffer *text, const char *value) {
	for (; *value; value++) {
		if (strchr("\\\"\n", *value))
			buffer_puts(text, "\\");
		buffer_append(text, *value == '\n' ? "n" : value, 1);
	}
}

/* `labels` alternates names and values, and may be NULL. */
static void add_sample(Family family, const char *const *labels, double value) {
	buffer_puts(family.text, family.name);
	for (const char *const *label = labels; label && *label; label += 2) {
		buffer_printf(family.text, "%s%s=\"", label == labels ? "{" : ",", label[0]);
		append_escaped(family.text, label[1]);
		buffer_puts(family.text, "\"");
	}
	buffer_printf(family.text, "%s %.12g\n", labels ? "}" : "", value);
}

static void add_states(Family family, const json_t *targets, const char *label, const char *const *states) {
	JSON_FOR_EACH (target, targets)
		for (const char *const *state = states; *state; state++)
			add_sample(family, LABELS(label, get_text(target, "name"), "state", *state),
				   streq(get_text(target, "state"), *state));
}

/* Each is negative if the check has no such figure. */
static double read_ok(const json_t *check) {
	const char *reports = get_text(check, "reports");

	if (get_bool(check, "skipped") || (*reports && !streq(reports, "condition")))
		return -1;
	/* The `ok` of a condition says that the problem is present. */
	return !get_bool(check, "unavailable") && get_bool(check, "ok") != streq(reports, "condition");
}

static double read_unavailable(const json_t *check) {
	return get_bool(check, "unavailable");
}

static double read_latency(const json_t *check) {
	return get_bool(check, "skipped") ? -1 : get_real(check, "latency_ns") / NSEC_PER_SECOND;
}

static void add_checks(Family family, const json_t *services, double (*read_figure)(const json_t *check)) {
	JSON_FOR_EACH (service, services)
		JSON_FOR_EACH (check, json_object_get(service, "checks"))
			if (read_figure(check) >= 0)
				add_sample(family,
					   LABELS("service", get_text(service, "name"), "check",
						  get_text(check, "check")),
					   read_figure(check));
}

static void add_sla(Family family, const json_t *sla, const char *key) {
	JSON_FOR_EACH (service, sla) {
		const char *name;
		json_t *window;

		json_object_foreach(json_object_get(service, "windows"), name, window) {
			if (json_object_get(window, key))
				add_sample(family,
					   LABELS("service", get_text(service, "service"), "window", name),
					   get_real(window, key));
		}
	}
}

static void add_operations(Family family, const json_t *services) {
	JSON_FOR_EACH (service, services)
		JSON_FOR_EACH (counter, json_object_get(service, "operations"))
			add_sample(family,
				   LABELS("service", get_text(service, "name"), "action",
					  get_text(counter, "action"), "status", get_text(counter, "status")),
				   get_real(counter, "count"));
}

static void add_outboxes(Family family, const json_t *notifiers) {
	JSON_FOR_EACH (notifier, notifiers)
		add_sample(family, LABELS("notifier", get_text(notifier, "name")),
			   get_real(notifier, "pending"));
}

static void on_gathered(Exchange *exchange) {
	const json_t *services = json_object_get(exchange->document, "services");
	const json_t *daemon = json_object_get(exchange->document, "daemon");
	const json_t *sla = exchange->site->sla;
	Buffer text = {};

	add_states(begin_family(&text, "sermo_service_state", "gauge",
				"1 for the state that the service is in."),
		   services, "service", service_state_names);
	add_states(begin_family(&text, "sermo_watch_state", "gauge", "1 for the state that the watch is in."),
		   json_object_get(exchange->document, "watches"), "watch", watch_state_names);
	add_checks(
		begin_family(&text, "sermo_check_ok", "gauge", "1 if the check's latest result is healthy."),
		services, read_ok);
	add_checks(begin_family(&text, "sermo_check_unavailable", "gauge", "1 if the check could not probe."),
		   services, read_unavailable);
	add_checks(begin_family(&text, "sermo_check_latency_seconds", "gauge", "How long the check took."),
		   services, read_latency);
	add_sla(begin_family(&text, "sermo_sla_ratio", "gauge", "The share of observed cycles that passed."),
		sla, "ratio");
	add_sla(begin_family(&text, "sermo_sla_coverage", "gauge",
			     "The share of the window that was observed."),
		sla, "coverage");
	add_operations(
		begin_family(&text, "sermo_operations_total", "counter", "Operations since sermod started."),
		services);
	add_outboxes(
		begin_family(&text, "sermo_outbox_pending", "gauge", "Messages that are yet to be sent."),
		json_object_get(exchange->document, "notifiers"));
	add_sample(begin_family(&text, "sermo_panic", "gauge", "1 while automatic actions are stopped."),
		   NULL, get_bool(daemon, "panic"));
	respond_text(exchange, MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8", buffer_take(&text));
}

static void append_figures(sd_bus_message *message, const Part *part, usec_t since) {
	sd_bus_message_append(message, "a{sv}", 1, "figures", "b", true);
}

static void gather_the_rest(Exchange *exchange) {
	static const Part parts[] = {
		{ "services", OF_MANAGER, "DescribeServices", append_figures },
		{ "watches", OF_MANAGER, "DescribeWatches" },
		{ "notifiers", OF_MANAGER, "ListNotifiers" },
		{ "daemon", OF_MANAGER, "Describe" },
		{},
	};

	gather(exchange, parts, 0, on_gathered);
}

static void on_sla(Exchange *exchange) {
	Site *site = exchange->site;
	usec_t took = clock_now() - exchange->begun_at;

	json_decref(site->sla);
	site->sla = json_incref(json_object_get(exchange->document, "sla"));
	site->sla_expires_at = clock_now() + MIN(SLA_REST_FACTOR * took, 5 * MINUTE);
	site->sla_generation = exchange->generation;
	gather_the_rest(exchange);
}

void serve_metrics(Exchange *exchange) {
	/* Without the database the states are still worth a scrape. */
	static const Part sla[] = { { "sla", OF_MANAGER, "ListSla", .is_optional = true }, {} };
	const Site *site = exchange->site;

	if (clock_now() < site->sla_expires_at && site->sla_generation == exchange->generation)
		gather_the_rest(exchange);
	else
		gather(exchange, sla, 0, on_sla);
}
