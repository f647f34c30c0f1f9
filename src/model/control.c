/* `control`: a container or a virtual machine in place of a unit. */

#include "base/text.h"
#include "model/build.h"

static const char *const control_types[] = { "docker", "libvirt", NULL };

static bool has_known_type(Build *build, const Node *node) {
	if (table_index(control_types, node_get_text(node, "type") ?: "") >= 0)
		return true;
	parser_error(build->parser, node_get(node, "type") ?: node,
		     "expected 'type: docker' or 'type: libvirt'");
	return false;
}

static void refuse_keys_of_checks(Build *build, const Node *node) {
	for (const Field *field = check_common_fields; field->name; field++)
		if (!streq(field->name, "type") && !streq(field->name, "timeout"))
			build_refuse(build, node, field->name, "this is a key of a check, not of 'control'");
	if (node_get(node, "socket"))
		build_refuse(build, node, "host", "'socket' and 'host' exclude each other");
}

static void refuse_keys_of_units(Build *build, const Node *document) {
	build_refuse(build, document, "also_service", "this is for units; with 'control', use also_apply");
	build_refuse(build, document, "systemd", "this is for a unit, and 'control' replaces that");
	build_refuse(build, document, "reload", "a container or a virtual machine cannot be reloaded");
	if (build->spec->restart_policy.mode == RESTART_NATIVE)
		build_refuse(
			build, node_get(document, "restart_policy"), "mode",
			"with 'control' only 'staged' works, because the engine's own restart would kill");
	if (node_get(document, "service"))
		parser_warning(build->parser, node_get(document, "service"),
			       "this has no effect beside 'control'");
}

void build_control(Build *build, const Node *document) {
	const Node *node = node_get(document, "control");
	ServiceSpec *spec = build->spec;

	if (!node)
		return;
	Control *control = ARENA_NEW(build->parser->arena, Control);
	spec->control = control;
	spec->unit = spec->name;
	refuse_keys_of_units(build, document);
	if (!parser_expect(build->parser, node, NODE_MAP) || !has_known_type(build, node))
		return;

	const char *name = node_get_text(node, "container") ?: node_get_text(node, "domain") ?: spec->name;
	refuse_keys_of_checks(build, node);
	check_parse_in(PLACE_ACTION, build->parser, node, name, &control->action);
	spec->unit = control->action.name;
	control->action.timeout = control->action.timeout ?: build->settings->engine.default_timeout;
	control->interval = spec->interval;
	control->job_timeout = spec->operation_timeout;
	control->stop_timeout = spec->stop_policy.graceful_timeout;
	control->kill_timeout = spec->stop_policy.kill_timeout;
}
