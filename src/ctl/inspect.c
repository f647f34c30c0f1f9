#include "base/text.h"
#include "ctl/failure.h"
#include "ctl/render.h"
#include "ctl/verbs.h"

static void add_gate(Table *table, const json_t *gate) {
	table_row(table);
	if (get_bool(gate, "ok"))
		table_cell(table, STYLE_GOOD, "ok");
	else if (get_bool(gate, "unknown"))
		table_cell(table, STYLE_DIM, "unknown");
	else
		table_cell(table, STYLE_BAD, "no");
	table_cell(table, STYLE_PLAIN, "%s", get_text(gate, "gate"));
	table_cell(table, STYLE_PLAIN, "%s", get_text(gate, "reason"));
}

static void print_gates(const json_t *gates, bool automatic, const char *heading) {
	AUTO(table_clear) Table table = { .indent = 2 };

	for (size_t i = 0; i < json_array_size(gates); i++)
		if (get_bool(json_array_get(gates, i), "automatic") == automatic)
			add_gate(&table, json_array_get(gates, i));
	if (table.count == 0)
		return;
	print(STYLE_PLAIN, "\n");
	print(STYLE_BOLD, "%s\n", heading);
	table_print(&table);
}

static void print_explanation(const json_t *document) {
	AUTO(table_clear) Table table = { .indent = 2 };
	const json_t *reasons = json_object_get(document, "reasons");
	const char *state = get_text(document, "state");

	print(STYLE_BOLD, "%s", get_text(document, "service"));
	print(STYLE_PLAIN, " state=");
	print(style_of(state), "%s\n", state);
	for (size_t i = 0; i < json_array_size(reasons); i++) {
		table_row(&table);
		table_cell(&table, STYLE_PLAIN, "%s", get_text_at(reasons, i));
	}
	table_print(&table);
	print_gates(json_object_get(document, "gates"), false, "What any restart must pass:");
	print_gates(json_object_get(document, "gates"), true, "What an automatic one must pass too:");
}

int run_explain(const Invocation *invocation) {
	AUTO(client_clear) Client client = {};
	AUTO_JSON json_t *reply = NULL;

	int r = client_open_service(&client, invocation);
	if (r < 0)
		return report_failure(&client, r);
	/* It may run the same checks as a restart. */
	r = client_call(&client, &(Call){ "Explain", SERVICE_INTERFACE, client_operation_wait(&client) },
			&reply, "");
	if (r < 0)
		return report_failure(&client, r);

	AUTO_JSON json_t *document = json_object();
	set_text(document, "service", client_service_name(&client));
	set_text(document, "state", get_text_at(reply, 0));
	json_object_set(document, "reasons", json_array_get(reply, 1));
	json_object_set(document, "gates", json_array_get(reply, 2));
	if (invocation->json)
		print_json(document);
	else
		print_explanation(document);
	return EXIT_OK;
}

static void print_process(const json_t *process) {
	AUTO_FREE char *executable = process_executable(process);

	print(STYLE_PLAIN, "pid=%lld ppid=%lld ", get_int(process, "pid"), get_int(process, "ppid"));
	if (*get_text(process, "user"))
		print(STYLE_PLAIN, "user=%s", get_text(process, "user"));
	else
		print(STYLE_PLAIN, "user=%lld", get_int(process, "uid"));
	print(STYLE_PLAIN, " exe=%s source=%s role=%s", executable, get_text(process, "source"),
	      get_text(process, "role"));
	print(STYLE_WARN, "%s\n", get_bool(process, "stray") ? " stray=true" : "");
}

int run_processes(const Invocation *invocation) {
	AUTO(client_clear) Client client = {};
	AUTO_JSON json_t *reply = NULL;

	int r = client_open_service(&client, invocation);
	if (r >= 0)
		r = client_call(&client, &(Call){ "GetProcesses", SERVICE_INTERFACE }, &reply, "");
	if (r < 0)
		return report_failure(&client, r);

	json_t *processes = json_array_get(reply, 0);
	if (invocation->json) {
		AUTO_JSON json_t *document =
			json_pack("{sssO?}", "service", client_service_name(&client), "processes", processes);
		print_json(document);
		return EXIT_OK;
	}
	for (size_t i = 0; i < json_array_size(processes); i++)
		print_process(json_array_get(processes, i));
	if (json_array_size(processes) == 0 && !invocation->quiet)
		print(STYLE_PLAIN, "no processes found for %s\n", client_service_name(&client));
	return EXIT_OK;
}
