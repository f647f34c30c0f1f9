#include "model/build.h"

#include "base/text.h"

/* Time for the gates and for reading the unit's state, on top of the waits. */
#define OPERATION_MARGIN (15 * SECOND)
#define ENTRIES_MAX 1000

const char *const monitor_names[] = { "enabled", "disabled", "previous", NULL };
static const char *const restart_mode_names[] = { "staged", "native", NULL };
static const char *const kind_names[] = { "service", NULL };

/* The keys that leave no trace of their own in the spec. */
typedef struct Rest {
	unsigned kind;
	const char *type;
	int64_t port;
	Strings config_files;
} Rest;

static const Field backoff_fields[] = {
	{ FIELD(Backoff, initial, duration), .required = true, .doc = "The gap after the first action." },
	{ FIELD(Backoff, max, duration), .required = true, .doc = "The longest gap." },
	{ FIELD(Backoff, factor, number), .min = 1, .fallback = "2",
	  .doc = "How the gap grows with each action." },
	{},
};

const Field policy_fields[] = {
	{ FIELD(Policy, cooldown, duration), .fallback = "5m", .doc = "The least time between two actions." },
	{ FIELD(Policy, max_actions, integer), .max = POLICY_ACTIONS_MAX,
	  .doc = "Per window; 0 is unlimited." },
	{ FIELD(Policy, max_actions_window, duration), .doc = "The sliding window of max_actions." },
	{ FIELD_NESTED(Policy, backoff, backoff_fields),
	  .doc = "A gap that grows while actions do not help." },
	{},
};

static const Field restart_policy_fields[] = {
	{ FIELD(RestartPolicy, mode, choice), .choices = restart_mode_names,
	  .doc = "Stop, clear up and start; or one restart by the init system." },
	{},
};

const Field spec_fields[] = {
	{ FIELD(ServiceSpec, aliases, strings), .doc = "Other names by which commands find it." },
	{ FIELD(ServiceSpec, display_name, text), .doc = "The name to show; by default its name." },
	{ FIELD(ServiceSpec, description, text), .fallback = "", .doc = "What it is." },
	{ FIELD(ServiceSpec, category, string), .fallback = "service", .doc = "A word to group it by." },
	{ FIELD(ServiceSpec, enabled, boolean), .fallback = "true", .doc = "Whether Sermo supervises it." },
	{ FIELD(ServiceSpec, dry_run, boolean), .doc = "Automatic actions are only reported." },
	{ FIELD(ServiceSpec, monitor, choice), .choices = monitor_names,
	  .doc = "At daemon start: monitored, paused, or as it last was." },
	{ FIELD(ServiceSpec, interval, duration), .doc = "Time between cycles; by default engine.interval." },
	{ FIELD(ServiceSpec, postflight_timeout, duration), .fallback = "15s",
	  .doc = "Time for the verify checks to pass after an operation." },
	{ FIELD(ServiceSpec, settle, delay), .fallback = "3s",
	  .doc = "How long the unit must then stay up." },
	{ FIELD_NESTED(ServiceSpec, policy, policy_fields), .doc = "Paces automatic actions." },
	{ FIELD_NESTED(ServiceSpec, stop_policy, stop_policy_fields), .doc = "What a stop waits for." },
	{ FIELD_NESTED(ServiceSpec, restart_policy, restart_policy_fields), .doc = "How it is restarted." },
	{ FIELD_NESTED(ServiceSpec, reap, reap_fields), .doc = "Authorises `sermoctl reap --apply`." },
	{ FIELD(ServiceSpec, allow_dependencies, boolean),
	  .doc = "A stop may take the unit's dependents with it." },
	{ FIELD(ServiceSpec, also_apply, strings),
	  .doc = "Services that are started, stopped and restarted with it." },
	{ FIELD(ServiceSpec, start_grace, delay), .doc = "No automatic action for this long after a start." },
	{ FIELD(ServiceSpec, maintenance, maintenance), .doc = "No automatic action within these windows." },
	{ FIELD_ELSEWHERE("also_service"), .doc = "Units that start before it and stop after it." },
	{ FIELD_ELSEWHERE("reload"), .doc = "A command or a signal that reloads it." },
	{ FIELD_ELSEWHERE("restart_on_change"),
	  .doc = "Restart it when these files, apps or libraries change." },
	{ FIELD_ELSEWHERE("reload_on_change"), .doc = "Reload it when these files change." },
	{ FIELD_ELSEWHERE("pidfiles"), .doc = "A pidfile for each role under `processes`." },
	{ FIELD_ELSEWHERE("name"), .doc = "By default the file's name without its extension." },
	{ FIELD_ELSEWHERE("uses"), .doc = "The catalog profile to start from." },
	{ FIELD_ELSEWHERE("clone"), .doc = "Or the configured service to start from." },
	{ FIELD_ELSEWHERE("traits"),
	  .doc = "Parts of the catalog to put beneath the profile, in place of its own." },
	{ FIELD_ELSEWHERE("variables"), .doc = "Values for ${NAME}." },
	{ FIELD_ELSEWHERE("service"), .doc = "The unit, or candidates for each init system." },
	{ FIELD_ELSEWHERE("checks"), .doc = "What decides its health." },
	{ FIELD_ELSEWHERE("preflight"), .doc = "What must pass before a start, restart or reload." },
	{ FIELD_ELSEWHERE("processes"), .doc = "How its processes are recognised." },
	{ FIELD_ELSEWHERE("pidfile"), .doc = "Its pidfile, which is also checked." },
	{ FIELD_ELSEWHERE("socket"), .doc = "A socket that must exist." },
	{ FIELD_ELSEWHERE("lockfile"), .doc = "A lock file that must exist." },
	{ FIELD_ELSEWHERE("rules"), .doc = "Guards, alerts and remediations." },
	{ FIELD_ELSEWHERE("watches"), .doc = "A check and its rule, or its hook, in one entry." },
	{ FIELD_ELSEWHERE("notify"), .doc = "Who hears of its failures and of automatic actions." },
	{ FIELD_ELSEWHERE("escalate"), .doc = "More notifiers, while it stays failed." },
	{ FIELD_ELSEWHERE("systemd"), .doc = "What the generator adds to its unit." },
	{ FIELD_ELSEWHERE("apps"), .doc = "Apps whose variables and preflight it takes." },
	{ FIELD_ELSEWHERE("commands"), .doc = "Its `version`, `version_short` and `health` commands." },
	{ FIELD_ELSEWHERE("version"), .entries = version_watch_fields, .doc = "The watch SERVICE:version." },
	{ FIELD_ELSEWHERE("config"), .entries = config_watch_fields, .doc = "The watch SERVICE:config." },
	{ FIELD_ELSEWHERE("buttons"), .doc = "Commands that an administrator can run from the dashboard." },
	{ FIELD_ELSEWHERE("control"), .doc = "A container or a virtual machine in place of a unit." },
	{},
};

const Field build_fields[] = {
	{ FIELD(Build, rule_window, rule_window), .doc = "The window of a rule that has none of its own." },
	{ FIELD(Build, clear_window, for_window),
	  .doc = "How long an alert must be false to end; by default 5m." },
	{ FIELD(Build, notify_interval, duration), .fallback = "4h",
	  .doc = "Time between reminders while it stays failed." },
	{ FIELD(Build, restart_on_stale_binary, boolean),
	  .doc = "Restart it, rather than only alert, when its program is replaced." },
	{},
};

const Field rest_fields[] = {
	{ FIELD(Rest, kind, choice), .choices = kind_names, .doc = "Optional; always `service`." },
	{ FIELD(Rest, type, text), .doc = "A label that Sermo does not read." },
	{ FIELD(Rest, config_files, strings), .doc = "Where its own configuration may be; only a hint." },
	{ FIELD(Rest, port, port), .doc = "The value of ${port}." },
	{},
};

Node *build_map(Build *build, const Node *origin) {
	Node *map = node_new(build->scratch, NODE_MAP, origin->at);

	map->origin = origin;
	return map;
}

void build_put_text(Build *build, Node *map, const char *key, const char *text) {
	Node *scalar = node_new_scalar(build->scratch, text, map->at);

	scalar->origin = map;
	node_set(map, key, scalar);
}

void build_put(Build *build, Node *map, const char *key, const Node *value) {
	if (value)
		node_set(map, key, node_graft(build->scratch, value));
}

void build_refuse(Build *build, const Node *map, const char *key, const char *why) {
	if (node_get(map, key))
		parser_error(build->parser, node_get(map, key), "%s", why);
}

void build_validate_policy(Build *build, const Node *node, const Policy *policy) {
	if (policy->max_actions > 0 && !node_get(node, "max_actions_window"))
		parser_error(build->parser, node_get(node, "max_actions"),
			     "needs max_actions_window beside it");
	if (policy->backoff.max > 0 && policy->backoff.max < policy->backoff.initial)
		parser_error(build->parser, node_get(node_get(node, "backoff"), "max"),
			     "must be at least 'initial'");
}

static void complete_settings(Build *build, const Node *document) {
	const EngineSettings *engine = &build->settings->engine;
	ServiceSpec *spec = build->spec;

	if (is_empty(spec->display_name))
		spec->display_name = spec->name;
	if (spec->interval > 0 && spec->interval < INTERVAL_MIN)
		parser_error(build->parser, node_get(document, "interval"), "must be at least 10ms");
	spec->interval = MAX(spec->interval ?: engine->interval, INTERVAL_MIN);

	const StopPolicy *stop = &spec->stop_policy;
	usec_t waits = stop->graceful_timeout + stop->term_timeout + stop->kill_timeout +
		       spec->postflight_timeout + spec->settle;
	spec->operation_timeout = MAX(engine->operation_timeout, waits + OPERATION_MARGIN);
}

static void build_selectors(Build *build, const Node *section) {
	if (!parser_expect_entries(build->parser, section))
		return;
	NODE_FOR_EACH (member, section)
		selector_parse(build->parser, member,
			       ARENA_PUSH(build->parser->arena, build->spec->identity.selectors));
}

/* Each entry is compared with the others, so too many are refused before any is looked at. */
static bool fits_limit(Build *build, const Node *section) {
	if (!section || section->count <= ENTRIES_MAX)
		return true;
	parser_error(build->parser, section, "a service has at most %d %s", ENTRIES_MAX, section->key);
	return false;
}

/* The resolver has judged them. */
static void list_apps(Build *build, const Node *apps) {
	if (apps && apps->kind == NODE_SCALAR)
		strings_add_in(build->parser->arena, &build->spec->apps, apps->text);
	NODE_FOR_EACH (app, apps)
		if (app->kind == NODE_SCALAR)
			strings_add_in(build->parser->arena, &build->spec->apps, app->text);
}

void build_service(Build *build, const Node *document) {
	Rest rest = {};
	const FieldSet sets[] = {
		{ spec_fields, build->spec }, { build_fields, build }, { rest_fields, &rest }, {}
	};

	build->clear_window = CLEAR_WINDOW_DEFAULT;
	fields_parse_sets(build->parser, document, sets);
	build_validate_policy(build, node_get(document, "policy"), &build->spec->policy);
	complete_settings(build, document);
	build_control(build, document);
	list_apps(build, node_get(document, "apps"));
	build->spec->recipients =
		recipients_parse(build->parser, build->notifying, document, &build->notifying->by_default);
	build->spec->recipients.reminder_interval = build->notify_interval;
	build_selectors(build, node_get(document, "processes"));

	if (!fits_limit(build, node_get(document, "watches")) ||
	    !fits_limit(build, node_get(document, "rules")))
		return;
	build_section(build, node_get(document, "checks"), SECTION_CHECKS);
	build_watch_checks(build, node_get(document, "watches"));
	build_path_shorthand(build, node_get(document, "pidfile"));
	build_path_shorthand(build, node_get(document, "socket"));
	build_path_shorthand(build, node_get(document, "lockfile"));
	build_role_pidfiles(build, document);
	build_injected_checks(build, document);
	build_section(build, node_get(document, "preflight"), SECTION_PREFLIGHT);
	build_link_requirements(build);
	build_commands(build, node_get(document, "commands"));

	build_rules(build, node_get(document, "rules"));
	build_watch_rules(build, node_get(document, "watches"));
	build_change_rules(build, document);
	build_injected_rules(build, document);
	build_gate_rule(build, node_get(document, "systemd"));
	build_sort_rules(build);
	build_own_watches(build, document);

	build_stop_policy(build, node_get(document, "stop_policy"));
	build_reload(build, node_get(document, "reload"));
	build_buttons(build, node_get(document, "buttons"));
}
