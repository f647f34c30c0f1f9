/* The checks and rules that a service gets without writing them out. */

#include "base/text.h"
#include "check/host/version.h"
#include "lock/gate.h"
#include "model/build.h"

typedef struct Messages {
	const char *path;
	const char *app;
	const char *library;
} Messages;

typedef struct OnChange {
	Strings paths;
	Strings libraries;
	const Node *apps;
	bool config;
	bool version;
	Messages messages;
} OnChange;

static const Field message_fields[] = {
	{ FIELD(Messages, path, string),
	  .fallback = "${change.path} has changed, so the service is restarted",
	  .doc = "The alert for a changed path." },
	{ FIELD(Messages, app, string),
	  .fallback = "${change.app} has changed from ${change.old_version} to ${change.new_version}, so the "
		      "service is restarted",
	  .doc = "The alert for an app's new version." },
	{ FIELD(Messages, library, string),
	  .fallback = "the library ${change.library} has changed, so the service is restarted",
	  .doc = "The alert for a changed library." },
	{},
};

static const Field change_fields[] = {
	{ FIELD(OnChange, paths, paths), .doc = "The files to watch." },
	{ FIELD(OnChange, config, boolean), .fallback = "true",
	  .doc = "False turns the rules for `paths` off." },
	{},
};

static const Field restart_fields[] = {
	{ FIELD(OnChange, version, boolean), .fallback = "true",
	  .doc = "False turns the rules for libraries and apps off." },
	{ FIELD_NESTED(OnChange, messages, message_fields), .doc = "Texts in place of the default alerts." },
	{ FIELD(OnChange, apps, node), .doc = "Some of its `apps`, or a mapping of them to {level}." },
	{ FIELD(OnChange, libraries, strings), .doc = "Libs of the catalog." },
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

/* A library that is missing or half written would keep the service from starting again. */
static void add_library_preflight(Build *build, const Node *origin, const Artifact *library) {
	AUTO_FREE char *name = xformat("library-%s-file", library->name);
	Node *check = text_of(build, origin, "type", "file");
	ssize_t taken = build_find_check(build, name, SECTION_PREFLIGHT);

	build_put_text(build, check, "path", library->binary);
	build_put_text(build, check, "non_empty", "true");
	if (taken >= 0)
		parser_error(build->parser, build->check_nodes.items[taken],
			     "restart_on_change adds an entry of this name itself; choose another");
	else
		build_check(build, check, name, SECTION_PREFLIGHT);
}

static void add_library_rules(Build *build, const Node *origin, const OnChange *settings) {
	FOR_EACH (name, settings->libraries) {
		const Artifact *library = build_find_library(build, *name, origin);
		AUTO_FREE char *rule = xformat("restart-on-change-%s", *name);

		if (!library || !settings->version)
			continue;
		add_library_preflight(build, origin, library);
		add_rule(build, origin, rule,
			 map_of(build, origin, "changed", text_of(build, origin, "library", *name)),
			 settings->messages.library, "restart");
	}
}

typedef struct AppChange {
	unsigned level;
} AppChange;

/* `entry` is the app's name, or a member of that name. */
static void add_app_rule(Build *build, const Node *entry, const OnChange *settings) {
	static const Field fields[] = {
		{ FIELD(AppChange, level, choice), .choices = version_level_names, .fallback = "patch",
		  .doc = "The least part of its version that counts." },
		{},
	};
	bool is_member = settings->apps->kind == NODE_MAP;
	const char *app = is_member ? entry->key : entry->text;
	AppChange change = {};

	if (!fields_parse(build->parser, is_member ? entry : NULL, fields, &change) ||
	    (!is_member && !parser_expect(build->parser, entry, NODE_SCALAR)))
		return;
	if (!strings_contains(&build->spec->apps, app)) {
		parser_error(build->parser, entry, "'%s' must also be among the service's 'apps'", app);
		return;
	}

	AUTO_FREE char *rule = xformat("restart-on-change-%s-version", app);
	Node *test = text_of(build, entry, "app", app);
	build_put_text(build, test, "level", version_level_names[change.level]);
	if (settings->version)
		add_rule(build, entry, rule, map_of(build, entry, "changed", test), settings->messages.app,
			 "restart");
}

static void add_restart_rules(Build *build, const Node *document, const OnChange *settings) {
	const Node *node = node_get(document, "restart_on_change");

	add_change_rules(build, node, settings, "restart-on-change-config", "restart");
	add_library_rules(build, node_get(node, "libraries"), settings);
	if (node_is(settings->apps, NODE_SCALAR))
		add_app_rule(build, settings->apps, settings);
	NODE_FOR_EACH (entry, settings->apps)
		if (!node_is_extension(entry))
			add_app_rule(build, entry, settings);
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
		add_restart_rules(build, document, &on_restart);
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
	if (!build->spec->control)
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
