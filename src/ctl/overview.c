#include "ctl/overview.h"

#include "base/buffer.h"
#include "base/text.h"
#include "ctl/failure.h"
#include "ctl/render.h"

#define RECENT_EVENTS 5

json_t *status_document(const json_t *service, const char *backend) {
	json_t *document = json_object();
	bool disabled = streq(get_text(service, "State"), "disabled");

	set_text(document, "service", get_text(service, "Name"));
	set_text(document, "state", get_text(service, "State"));
	set_text(document, "backend", backend);
	set_text(document, "status", get_text(service, "UnitStatus"));
	set_text(document, "unit", get_text(service, "Unit"));
	json_object_set_new(document, "paused",
			    json_boolean(service && !disabled && !get_bool(service, "Monitored")));
	set_optional_text(document, "monitor_source", get_text(service, "MonitorSource"));
	set_optional_text(document, "monitor_changed_at", get_text(service, "MonitorChangedAt"));
	return document;
}

void print_status_line(const json_t *document) {
	const char *state = get_text(document, "state");

	print(STYLE_BOLD, "%s", get_text(document, "service"));
	print(STYLE_PLAIN, " state=");
	print(style_of(state), "%s", state);
	print(STYLE_PLAIN, " backend=%s service=%s\n", get_text(document, "backend"),
	      get_text(document, "unit"));
}

/* Leaves out a fact that is empty. */
static void add_fact(Table *table, const char *label, Style style, const char *text) {
	if (is_empty(text))
		return;
	table_row(table);
	table_cell(table, STYLE_PLAIN, "%s:", label);
	table_cell(table, style, "%s", text);
}

static char *describe_moment(const char *timestamp) {
	if (!*timestamp)
		return NULL;
	return xformat("%s (%s)", render_time(timestamp).text, render_distance(timestamp, clock_wall()).text);
}

static void print_facts(const json_t *manager, const json_t *service) {
	AUTO(table_clear) Table table = { .indent = 2 };
	AUTO_FREE char *since = describe_moment(get_text(service, "StateChangedAt"));
	AUTO_FREE char *pid = xformat("%lld", get_int(service, "MainPID"));

	add_fact(&table, "About", STYLE_PLAIN, get_text(service, "Description"));
	add_fact(&table, "Reason", STYLE_PLAIN, get_text(service, "StateReason"));
	add_fact(&table, "Since", STYLE_PLAIN, since);
	add_fact(&table, "Unit", style_of(get_text(service, "UnitStatus")), get_text(service, "ActiveState"));
	if (get_int(service, "MainPID") > 0)
		add_fact(&table, "Main PID", STYLE_PLAIN, pid);
	add_fact(&table, "Running", STYLE_WARN, get_text(service, "Operation"));
	if (get_bool(service, "DryRun"))
		add_fact(&table, "Dry run", STYLE_WARN, "automatic actions are only logged");
	if (get_bool(manager, "Panic"))
		add_fact(&table, "Panic", STYLE_BAD, "on; no automatic action runs");
	table_print(&table);
}

/* Prints the heading and returns true, unless there is nothing to put beneath it. */
static bool begin_section(const char *heading, const json_t *items) {
	if (json_array_size(items) == 0)
		return false;
	print(STYLE_PLAIN, "\n");
	print(STYLE_BOLD, "%s:\n", heading);
	return true;
}

void print_service_details(Client *client) {
	const json_t *checks = json_object_get(client->service, "Checks");
	const json_t *locks = json_object_get(client->service, "Locks");
	AUTO_JSON json_t *reply = NULL;

	print_facts(client->manager, client->service);
	if (begin_section("Checks", checks))
		print_checks(checks, 2, false);
	if (begin_section("Locks", locks))
		print_locks(locks, 2);

	int r = client_call(client, &(Call){ "GetEvents" }, &reply, "a{sv}", 2, "service", "s",
			    client_service_name(client), "limit", "u", RECENT_EVENTS);
	if (r < 0)
		warning("cannot read its events: %s", client->failure);
	else if (begin_section("Latest events", json_array_get(reply, 0)))
		print_events(json_array_get(reply, 0), EVENTS_BRIEF);
}

typedef struct Services {
	const json_t **items;
	size_t count;
} Services;

static void services_clear(Services *services) {
	free(services->items);
}
DEFINE_AUTO_CLEAR(Services, services_clear)

static int compare_names(const void *a, const void *b) {
	return strcmp(get_text(*(const json_t *const *)a, "Name"),
		      get_text(*(const json_t *const *)b, "Name"));
}

static Services services_among(json_t *objects) {
	Services services = {};

	for (void *entry = json_object_iter(objects); entry; entry = json_object_iter_next(objects, entry)) {
		const json_t *service = json_object_get(json_object_iter_value(entry), SERVICE_INTERFACE);
		if (service)
			*PUSH(services) = service;
	}
	if (services.count > 1)
		qsort(services.items, services.count, sizeof *services.items, compare_names);
	return services;
}

/* Whatever an operator should know before counting on Sermo to act, and then the state's reason. */
static char *service_notes(const json_t *service) {
	const json_t *locks = json_object_get(service, "Locks");
	bool locked = false;
	Buffer notes = {};

	for (size_t i = 0; i < json_array_size(locks); i++)
		locked = locked || streq(get_text(json_array_get(locks, i), "state"), "active");

	if (*get_text(service, "Operation"))
		buffer_printf(&notes, "%s in progress", get_text(service, "Operation"));
	const char *const others[] = { locked ? "locked" : "", get_bool(service, "DryRun") ? "dry run" : "",
				       get_text(service, "StateReason") };
	for (size_t i = 0; i < COUNT(others); i++) {
		if (!*others[i])
			continue;
		buffer_separate(&notes, "; ");
		buffer_puts(&notes, others[i]);
	}
	return buffer_take(&notes);
}

static void print_services(const Services *services) {
	AUTO(table_clear) Table table = {};

	table_headings(&table, "SERVICE STATE SINCE UNIT NOTE");
	FOR_EACH (item, *services) {
		const char *state = get_text(*item, "State");
		const char *unit = get_text(*item, "Unit");
		AUTO_FREE char *notes = service_notes(*item);

		table_row(&table);
		table_cell(&table, STYLE_PLAIN, "%s", get_text(*item, "Name"));
		table_cell(&table, style_of(state), "%s", state);
		table_cell(&table, STYLE_PLAIN, "%s",
			   render_distance(get_text(*item, "StateChangedAt"), clock_wall()).text);
		table_cell(&table, STYLE_PLAIN, "%s", *unit ? unit : "-");
		table_cell(&table, STYLE_PLAIN, "%s", notes);
	}
	table_print(&table);
}

static void print_services_json(const Services *services, const char *backend) {
	AUTO_JSON json_t *document = json_pack("{s[]s[]}", "services", "watches");

	FOR_EACH (item, *services)
		json_array_append_new(json_object_get(document, "services"), status_document(*item, backend));
	print_json(document);
}

int show_all_services(const Invocation *invocation) {
	const Call get_objects = { "GetManagedObjects", "org.freedesktop.DBus.ObjectManager" };
	AUTO(client_clear) Client client = {};
	AUTO_JSON json_t *reply = NULL;

	int r = client_open(&client, invocation);
	if (r >= 0)
		r = client_call(&client, &get_objects, &reply, "");
	if (r < 0)
		return report_failure(&client, r);

	AUTO(services_clear) Services services = services_among(json_array_get(reply, 0));
	if (invocation->json) {
		print_services_json(&services, get_text(client.manager, "Backend"));
	} else if (services.count > 0) {
		print_services(&services);
	} else {
		print(STYLE_PLAIN, "no services are configured\n");
		hint_configure(invocation);
	}
	if (get_bool(client.manager, "Panic"))
		warning("panic is on, so no automatic action runs; 'sermoctl panic off' ends it");
	return EXIT_OK;
}
