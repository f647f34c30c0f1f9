#include "setup/report.h"

#include "base/bus-json.h"
#include "base/text.h"
#include "terminal/table.h"

#define PORTS_SHOWN 6

static json_t *json_of_ports(const Listeners *listeners) {
	json_t *ports = json_array();
	unsigned previous = 0;

	FOR_EACH (listener, *listeners) {
		if ((*listener)->socket.port != previous)
			json_array_append_new(ports, json_integer((*listener)->socket.port));
		previous = (*listener)->socket.port;
	}
	return ports;
}

static json_t *json_of_finding(const Finding *finding) {
	const Candidate *candidate = finding->candidate;
	const Program *program = &candidate->program;
	json_t *item = json_object();

	set_optional_text(item, "unit", program->unit);
	json_object_set_new(item, "pid", json_integer(resident_pid(program->head)));
	if (program->launcher)
		json_object_set_new(item, "launcher_pid", json_integer(resident_pid(program->launcher)));
	set_text(item, "exe", program->head->exe ?: "");
	set_text(item, "user", program->user);
	set_text(item, "cwd", program->cwd ?: "");
	json_object_set_new(item, "ports", json_of_ports(&program->listeners));
	set_optional_text(item, "profile", candidate->fitting.profile);
	set_optional_text(item, "service", finding->draft ? finding->draft->name : candidate->service);
	set_optional_text(item, "file", finding->draft ? finding->draft->path : NULL);
	set_optional_text(item, "skipped", finding->skipped);
	return item;
}

void report_as_json(const Findings *findings) {
	json_t *found = json_array();

	FOR_EACH (finding, *findings)
		json_array_append_new(found, json_of_finding(finding));

	AUTO_JSON json_t *document = json_pack("{so}", "found", found);
	print_json(document);
}

static const char *describe_ports(Arena *arena, const Listeners *listeners) {
	AUTO(strings_clear) Strings ports = {};
	AUTO(buffer_clear) Buffer text = {};

	FOR_EACH (listener, *listeners) {
		AUTO_FREE char *port = xformat("%u%s", (*listener)->socket.port,
					       (*listener)->transport == TRANSPORT_UDP ? "/udp" : "");
		if (ports.count == 0 || !streq(ports.items[ports.count - 1], port))
			strings_add(&ports, port);
	}
	for (size_t i = 0; i < MIN(ports.count, PORTS_SHOWN); i++) {
		buffer_separate(&text, ",");
		buffer_puts(&text, ports.items[i]);
	}
	if (ports.count > PORTS_SHOWN)
		buffer_printf(&text, " +%zu", ports.count - PORTS_SHOWN);
	return text.size > 0 ? arena_strdup(arena, text.data) : NULL;
}

static void add_cell(Table *table, const char *text) {
	table_cell(table, text ? STYLE_PLAIN : STYLE_DIM, "%s", text ?: "-");
}

static void add_row(Arena *arena, Table *table, const Finding *finding) {
	static const char *const origins[] = {
		[ORIGIN_CONTAINER] = "(container)", [ORIGIN_LOGIN] = "(login)"
	};
	const Candidate *candidate = finding->candidate;
	const Program *program = &candidate->program;

	table_row(table);
	add_cell(table, program->unit ? unit_stem(arena, program->unit) : origins[program->origin]);
	if (program->launcher)
		table_cell(table, STYLE_PLAIN, "%d via %d", resident_pid(program->head),
			   resident_pid(program->launcher));
	else
		table_cell(table, STYLE_PLAIN, "%d", resident_pid(program->head));
	add_cell(table, program->user);
	add_cell(table, describe_ports(arena, &program->listeners));
	add_cell(table, candidate->fitting.profile);
	add_cell(table, finding->draft ? finding->draft->name : candidate->service);
	add_cell(table, program->head->exe ?: arena_format(arena, "(%s)", program->head->name));
	add_cell(table, program->cwd);
}

void report_as_table(Arena *arena, const Findings *findings) {
	AUTO(table_clear) Table table = {};

	if (findings->count == 0) {
		print(STYLE_PLAIN, "Nothing was found.\n");
		return;
	}
	table_headings(&table, "UNIT PID USER PORTS PROFILE SERVICE EXECUTABLE DIRECTORY");
	FOR_EACH (finding, *findings)
		add_row(arena, &table, finding);
	table_print(&table);
}

void report_writing(Arena *arena, const Findings *findings) {
	AUTO(table_clear) Table table = {};

	FOR_EACH (finding, *findings) {
		const Program *program = &finding->candidate->program;

		table_row(&table);
		table_cell(&table, finding->draft ? STYLE_GOOD : STYLE_DIM,
			   finding->draft ? "wrote" : "skipped");
		add_cell(&table, program->unit ? unit_stem(arena, program->unit)
					       : arena_format(arena, "pid %d", resident_pid(program->head)));
		add_cell(&table, finding->draft ? finding->draft->path : finding->skipped);
	}
	if (findings->count > 0)
		print(STYLE_PLAIN, "\n");
	table_print(&table);
}
