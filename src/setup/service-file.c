#include "setup/service-file.h"

#include "base/text.h"
#include "setup/literal.h"
#include "systemd/systemd.h"

#define PORTS_CHECKED_MAX 8

void service_file_put_unit(Arena *arena, Buffer *text, const char *unit) {
	const char *stem = unit_stem(arena, unit);

	/* The stem of a.socket.service would name another unit. */
	buffer_printf(text, "service: %s\n", literal(arena, strchr(stem, '.') ? unit : stem));
}

void service_file_put_profile(Arena *arena, Buffer *text, const Candidate *candidate) {
	const Fitting *fitting = &candidate->fitting;
	const char *unit = candidate->program.unit;

	buffer_printf(text, "uses: %s\n", literal(arena, fitting->profile));
	if (unit && !streq(unit, fitting->trial.unit))
		service_file_put_unit(arena, text, unit);
	if (fitting->variables.count > 0)
		buffer_puts(text, "variables:\n");
	FOR_EACH (variable, fitting->variables)
		buffer_printf(text, "  %s: %s\n", literal(arena, variable->name),
			      literal(arena, variable->value));
	FOR_EACH (key, fitting->dropped)
		buffer_printf(text, "%s: null\n", *key);
}

static const Listener *first_fixed_tcp(const Listeners *listeners) {
	FOR_EACH (listener, *listeners)
		if ((*listener)->transport == TRANSPORT_TCP && !(*listener)->may_be_random)
			return *listener;
	return NULL;
}

/* Arguments would tell it from others best, but they may hold a password. */
static void put_selector(const Existing *existing, Buffer *text, const Program *program, const char *exe,
			 const char *user) {
	Arena *arena = existing->arena;
	/* A selector never reaches beyond a unit of systemd's. */
	bool is_confined = program->unit && existing->backend == &systemd_backend;
	bool is_ambiguous = !program->unit || (!is_confined && program->head->calling != CALLING_PROGRAM);
	bool has_directory = program->cwd && literal_is_possible(program->cwd) && !streq(program->cwd, "/") &&
			     !ends_with(program->cwd, " (deleted)");
	const Listener *listener = first_fixed_tcp(&program->head->listeners);

	buffer_printf(text, "{exe: %s, user: %s", literal(arena, exe), literal(arena, user));
	if (is_ambiguous && has_directory)
		buffer_printf(text, ", cwd: %s", literal(arena, program->cwd));
	if (is_ambiguous && listener && (!program->unit || !has_directory))
		buffer_printf(text, ", port: %u", listener->socket.port);
	buffer_puts(text, "}\n");
}

void service_file_put_selector(const Existing *existing, Buffer *text, const Program *program,
			       const char *exe, const char *user) {
	buffer_puts(text, "processes:\n  main: ");
	put_selector(existing, text, program, exe, user);
}

/* Returns whether one of the checks is required. */
static bool put_port_checks(Buffer *text, const Listeners *listeners) {
	const Listener *previous = NULL;
	size_t count = 0;

	FOR_EACH (entry, *listeners) {
		const Listener *listener = *entry;
		unsigned port = listener->socket.port;
		bool is_udp = listener->transport == TRANSPORT_UDP;
		bool repeats = previous && previous->socket.port == port &&
			       previous->transport == listener->transport;

		previous = listener;
		if (!repeats && !listener->may_be_random && count++ < PORTS_CHECKED_MAX)
			buffer_printf(text, "  %s-%u: {type: listening, port: %u%s}\n",
				      is_udp ? "udp" : "port", port, port, is_udp ? ", transport: udp" : "");
	}
	if (count == 0 && previous)
		buffer_printf(text,
			      "  # The kernel hands out such ports, so this one may differ after a restart.\n"
			      "  port-%u: {type: listening, port: %u, optional: true}\n",
			      previous->socket.port, previous->socket.port);
	return count > 0;
}

static void put_process_check(Arena *arena, Buffer *text, const char *exe) {
	buffer_printf(text, "  process: {type: process_count, exe: %s, count: {op: \"<\", value: 1}}\n",
		      literal(arena, exe));
}

static void put_own_checks(const Existing *existing, Buffer *text, const Program *program) {
	const char *exe = program->head->exe;
	bool has_selector = exe && literal_is_possible(exe) && literal_is_possible(program->user);

	if (program->unit)
		service_file_put_unit(existing->arena, text, program->unit);
	if (has_selector)
		service_file_put_selector(existing, text, program, exe, program->user);

	buffer_puts(text, "checks:\n");
	if (program->unit)
		buffer_puts(text, "  service: {type: service, expect: active}\n");
	bool has_port = put_port_checks(text, &program->listeners);
	bool unit_tells = program->unit && program->state->main_pid == resident_pid(program->head);
	if (has_selector && !has_port && !unit_tells)
		put_process_check(existing->arena, text, exe);
}

static void put_switches(Arena *arena, Buffer *text, const Node *section) {
	NODE_FOR_EACH (entry, section)
		if (streq(node_get_text(node_get(entry, "check") ?: entry, "type"), "service"))
			buffer_printf(text, "  %s: {enabled: false}\n", literal(arena, entry->key));
}

/* The profile's probes hold, but not what it says about its unit. Its selectors would fit that unit too. */
static void put_profile_without_unit(const Existing *existing, Buffer *text, const Candidate *candidate,
				     const char *name) {
	Arena *arena = existing->arena;
	const Program *program = &candidate->program;
	const Node *tree = candidate->fitting.trial.tree;
	AUTO(buffer_clear) Buffer watches = {};

	service_file_put_profile(arena, text, candidate);
	service_file_put_unit(arena, text, name);
	buffer_puts(text, "processes:\n  standalone: ");
	put_selector(existing, text, program, program->head->exe, program->user);
	NODE_FOR_EACH (selector, node_get(tree, "processes"))
		if (!node_get(tree, "pidfiles"))
			buffer_printf(text, "  %s: {enabled: false}\n", literal(arena, selector->key));

	buffer_puts(text, "checks:\n");
	put_switches(arena, text, node_get(tree, "checks"));
	put_process_check(arena, text, program->head->exe);
	put_switches(arena, &watches, node_get(tree, "watches"));
	if (watches.size > 0)
		buffer_printf(text, "watches:\n%s", watches.data);
}

char *service_file_for_discover(const Existing *existing, const Candidate *candidate, const char *name) {
	const Program *program = &candidate->program;
	Buffer text = {};

	buffer_puts(&text, GENERATED_MARK "discover.\n");
	if (!program->unit)
		buffer_puts(
			&text,
			"# No unit runs this program, so Sermo can watch it, but not start or stop it.\n");
	if (!candidate->fitting.profile)
		put_own_checks(existing, &text, program);
	else if (program->unit)
		service_file_put_profile(existing->arena, &text, candidate);
	else
		put_profile_without_unit(existing, &text, candidate, name);
	buffer_puts(&text, "# Automatic actions are only reported until you remove this.\ndry_run: true\n");
	return buffer_take(&text);
}
