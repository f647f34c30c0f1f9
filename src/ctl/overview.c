#include "ctl/overview.h"

#include "base/buffer.h"
#include "base/text.h"
#include "ctl/failure.h"
#include "ctl/render.h"
#include "ctl/watch-view.h"

json_t *status_document(const json_t *service, const char *backend) {
	json_t *document = json_object();
	bool disabled = streq(get_text(service, "State"), "disabled");

	set_text(document, "service", get_text(service, "Name"));
	set_text(document, "state", get_text(service, "State"));
	set_text(document, "backend",
		 service && *get_text(service, "Backend") ? get_text(service, "Backend") : backend);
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

void print_service_details(Client *client) {
	const json_t *checks = json_object_get(client->service, "Checks");
	const json_t *locks = json_object_get(client->service, "Locks");

	print_facts(client->manager, client->service);
	if (begin_section("Checks", checks))
		print_checks(checks, false);
	if (begin_section("Locks", locks))
		print_locks(locks, 2);

	print_latest_events(client);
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

static void print_services(const Objects *services) {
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

void tell_of_last_valid(const json_t *manager, json_t *document) {
	if (!get_bool(manager, "LastValidConfig"))
		return;
	if (document)
		json_object_set_new(document, "last_valid_config", json_true());
	warning("the configuration was invalid when sermod started, so it runs the last valid one; "
		"see 'sermoctl config validate', then run 'sermoctl daemon reload'");
}

static void print_all_json(const Objects *services, const Objects *watches, const json_t *manager) {
	const char *backend = get_text(manager, "Backend");
	AUTO_JSON json_t *document = json_pack("{s[]s[]}", "services", "watches");

	FOR_EACH (item, *services)
		json_array_append_new(json_object_get(document, "services"), status_document(*item, backend));
	FOR_EACH (item, *watches)
		json_array_append_new(json_object_get(document, "watches"), watch_document(*item));
	tell_of_last_valid(manager, document);
	print_json(document);
}

int show_all_services(const Invocation *invocation) {
	AUTO(client_clear) Client client = {};
	AUTO_JSON json_t *managed = NULL;

	int r = objects_fetch(&client, invocation, &managed);
	if (r < 0)
		return report_failure(&client, r);

	AUTO(objects_clear) Objects services = objects_among(managed, SERVICE_INTERFACE);
	AUTO(objects_clear) Objects watches = objects_among(managed, WATCH_INTERFACE);
	if (invocation->json) {
		print_all_json(&services, &watches, client.manager);
	} else if (services.count > 0) {
		print_services(&services);
	} else if (watches.count == 0) {
		print(STYLE_PLAIN, "no services are configured\n");
		hint_configure(invocation);
	}
	if (!invocation->json && watches.count > 0) {
		if (services.count > 0)
			print(STYLE_PLAIN, "\n");
		print_watches(&watches);
	}
	if (!invocation->json)
		tell_of_last_valid(client.manager, NULL);
	if (get_bool(client.manager, "Panic"))
		warning("panic is on, so no automatic action runs; 'sermoctl panic off' ends it");
	return EXIT_OK;
}
