/* The checks and rules that a service gets without writing them out. */

#include "base/text.h"
#include "lock/gate.h"
#include "model/build.h"

typedef struct Messages {
	const char *path;
} Messages;

typedef struct OnChange {
	Strings paths;
	bool config;
	bool version;
	Messages messages;
} OnChange;

static const Field message_fields[] = {
	{ FIELD(Messages, path, string),
	  .fallback = "${change.path} has changed, so the service is restarted",
	  .doc = "The alert for a changed path." },
	{ FIELD_LATER("app") },
	{ FIELD_LATER("library") },
	{},
};

static const Field change_fields[] = {
	{ FIELD(OnChange, paths, paths), .doc = "The files to watch." },
	{ FIELD(OnChange, config, boolean), .fallback = "true",
	  .doc = "False turns the rules for `paths` off." },
	{},
};

static const Field restart_fields[] = {
	{ FIELD(OnChange, version, boolean), .doc = "False turns the rules for libraries and apps off." },
	{ FIELD_NESTED(OnChange, messages, message_fields), .doc = "Texts in place of the default alerts." },
	{ FIELD_LATER("apps") },
	{ FIELD_LATER("libraries") },
	{},
};

static Node *map_of(Build *build, const Node *origin, const char *key, Node *value) {
	Node *map = build_map(build, origin);

	node_append(map, key, value);
	return map;
}

static Node *text_of(Build *build, const Node *origin, const char *key, const char *text) {
	Node *map = build_map(build, origin);

	build_put_text(build, map, key, text);
	return map;
}

/* Either of `alert` and `action` may be NULL. */
static void add_rule(Build *build, const Node *origin, const char *name, Node *condition, const char *alert,
		     const char *action) {
	Node *rule = text_of(build, origin, "type", action ? "remediation" : "alert");
	Node *actions = node_new(build->scratch, NODE_LIST, origin->at);

	if (alert) {
		node_append(actions, NULL, text_of(build, origin, "type", "alert"));
		build_put_text(build, actions->last, "message", alert);
	}
	if (action)
		node_append(actions, NULL, text_of(build, origin, "type", action));
	node_append(rule, "if", condition);
	node_append(rule, "then", map_of(build, origin, "actions", actions));
	build_rule(build, rule, name);
}

static void add_change_rules(Build *build, const Node *node, const OnChange *settings, const char *prefix,
			     const char *action) {
	for (size_t i = 0; settings->config && i < settings->paths.count; i++) {
		AUTO_FREE char *name = xformat("%s-%zu", prefix, i + 1);
		Node *condition = map_of(build, node, "changed",
					 text_of(build, node, "path", settings->paths.items[i]));
		add_rule(build, node, name, condition, settings->messages.path, action);
	}
}

void build_change_rules(Build *build, const Node *document) {
	const Node *restart = node_get(document, "restart_on_change");
	const Node *reload = node_get(document, "reload_on_change");
	OnChange on_restart = {};
	OnChange on_reload = {};
	const FieldSet restart_sets[] = { { change_fields, &on_restart },
					  { restart_fields, &on_restart },
					  {} };

	if (restart && fields_parse_sets(build->parser, restart, restart_sets))
		add_change_rules(build, restart, &on_restart, "restart-on-change-config", "restart");
	if (reload && fields_parse(build->parser, reload, change_fields, &on_reload))
		add_change_rules(build, reload, &on_reload, "reload-on-change", "reload");
}

static void add_shown_check(Build *build, const Node *document, const char *name, const char *type) {
	Node *check = text_of(build, document, "type", type);
	ssize_t taken = build_find_check(build, name, SECTION_CHECKS);

	build_put_text(build, check, "reports", "state");
	if (taken >= 0)
		parser_error(build->parser, build->check_nodes.items[taken],
			     "Sermo adds a check of this name itself; choose another");
	else
		build_check(build, check, name, SECTION_CHECKS);
}

void build_injected_checks(Build *build, const Node *document) {
	if (!identity_names_processes(&build->spec->identity))
		return;
	add_shown_check(build, document, "stale-binary", "stale_binary");
	add_shown_check(build, document, "strays", "strays");
}

void build_injected_rules(Build *build, const Node *document) {
	if (!identity_names_processes(&build->spec->identity))
		return;

	/* Not `failed`, which in an alert is also true of a check that could not run. */
	Node *clean = map_of(build, document, "active", text_of(build, document, "check", "stale-binary"));
	add_rule(build, document, "restart-on-stale-binary", map_of(build, document, "not", clean),
		 "it runs a program that has been replaced on disk, and needs a restart to use the new one",
		 build->restart_on_stale_binary ? "restart" : NULL);
}

/* As a rule, that start is subject to every hold, guard and limit. */
void build_gate_rule(Build *build, const Node *systemd) {
	if (!build->spec->gate)
		return;

	AUTO_FREE char *note =
		gate_note_path(build->settings->paths.runtime, build->spec->name, GATE_LEFT_DOWN);
	Node *rule = text_of(build, systemd, "type", "remediation");
	Node *then = text_of(build, systemd, "action", "start");

	build_put_text(build, then, "message", "it went down or was refused a start under a lock");
	node_append(rule, "if", map_of(build, systemd, "file", text_of(build, systemd, "path", note)));
	node_append(rule, "for", text_of(build, systemd, "cycles", "1"));
	node_append(rule, "then", then);
	build_rule(build, rule, "start-after-lock");
}
