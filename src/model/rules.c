/* A service's rules: guards, remediations and alerts. */

#include "base/text.h"
#include "model/build.h"

#define RULES_MAX 1000

/* What `then` can ask for. The first ones are Actions. */
static const char *const deed_names[] = { "",       "start", "stop",  "restart", "reload",
					  "resume", "alert", "block", NULL };
enum {
	DEED_ALERT = ACTION_RESUME + 1,
	DEED_BLOCK,
};

typedef struct Deed {
	unsigned what;
	const char *message;
} Deed;

typedef struct Draft {
	RuleType type;
	const Node *condition;
	const Node *then;
	Strings blocks;
	Window window;
	Window clear;
	EmissionSettings emission;
} Draft;

const Field rule_fields[] = {
	{ FIELD(Draft, type, choice), .choices = rule_type_names, .required = true,
	  .doc = "What kind of rule it is." },
	{ FIELD_NAMED("if", Draft, condition, node), .required = true, .doc = "Its condition." },
	{ FIELD(Draft, then, node), .required = true, .doc = "What follows." },
	{ FIELD(Draft, blocks, strings), .doc = "The actions that a guard forbids." },
	{ FIELD_NAMED("for", Draft, window, for_window), .doc = "Fire once true this long without a break." },
	{ FIELD_NAMED("within", Draft, window, within_window), .doc = "Fire once true this often." },
	{ FIELD(Draft, clear, for_window), .doc = "An alert ends once it has been false this long." },
	{ FIELD_NESTED(Draft, emission, emission_fields), .doc = "How often it logs." },
	{ FIELD_ELSEWHERE("enabled"), .doc = "False turns the rule off." },
	{ FIELD_ELSEWHERE("notify"), .doc = "Who hears of it; by default the service's notifiers." },
	{ FIELD_ELSEWHERE("escalate"), .doc = "More notifiers, while an alert lasts." },
	{},
};

static const Field single_deed_fields[] = {
	{ FIELD_NAMED("action", Deed, what, choice), .choices = deed_names, .required = true,
	  .doc = "What to do." },
	{ FIELD(Deed, message, string), .doc = "What to say about it." },
	{},
};

static const Field listed_deed_fields[] = {
	{ FIELD_NAMED("type", Deed, what, choice), .choices = deed_names, .required = true,
	  .doc = "What to do." },
	{ FIELD(Deed, message, string), .doc = "What to say about it." },
	{},
};

static bool deed_fits(RuleType type, unsigned what) {
	switch (type) {
	case RULE_GUARD:
		return what == DEED_BLOCK;
	case RULE_REMEDIATION:
		return what != DEED_BLOCK;
	case RULE_ALERT:
		return what == DEED_ALERT;
	}
	return false;
}

static void build_deed(Build *build, const Node *node, const Field *fields, Rule *rule) {
	Parser *parser = build->parser;
	Deed deed = {};

	if (!fields_parse(parser, node, fields, &deed))
		return;
	if (!deed_fits(rule->type, deed.what)) {
		parser_error(parser, node, "a rule of type %s cannot %s", rule_type_names[rule->type],
			     deed_names[deed.what]);
	} else if (deed.what == DEED_ALERT && !deed.message) {
		parser_error(parser, node, "an alert needs a 'message'");
	} else if (deed.what == DEED_ALERT) {
		strings_add_in(parser->arena, &rule->alerts, deed.message);
	} else if (deed.what == DEED_BLOCK) {
		rule->message = deed.message;
	} else if (deed.what == ACTION_RESUME && !build->spec->control) {
		parser_error(parser, node,
			     "only a container or a virtual machine can be resumed; see 'control'");
	} else if (deed.what == ACTION_RELOAD && build->spec->control) {
		parser_error(parser, node, "a container or a virtual machine cannot be reloaded");
	} else if (rule->action != ACTION_NONE) {
		parser_error(parser, node,
			     "a rule can start, stop, restart, reload or resume, but only one of them");
	} else {
		rule->action = (Action)deed.what;
		rule->message = deed.message;
	}
}

typedef struct DeedList {
	const Node *actions;
} DeedList;

static void build_then(Build *build, const Node *then, Rule *rule) {
	static const Field list_fields[] = {
		{ FIELD(DeedList, actions, node), .doc = "Several things to do." }, {}
	};
	size_t errors_before = build->parser->issues->n_errors;
	DeedList list = {};

	if (!node_get(then, "actions")) {
		build_deed(build, then, single_deed_fields, rule);
	} else if (fields_parse(build->parser, then, list_fields, &list) &&
		   parser_expect(build->parser, list.actions, NODE_LIST)) {
		if (list.actions->count == 0)
			parser_error(build->parser, list.actions, "the list is empty");
		NODE_FOR_EACH (item, list.actions)
			build_deed(build, item, listed_deed_fields, rule);
	}
	if (rule->type == RULE_REMEDIATION && rule->action == ACTION_NONE &&
	    build->parser->issues->n_errors == errors_before)
		parser_error(build->parser, then,
			     "a remediation must start, stop, restart or reload; use type alert");
}

static void build_blocks(Build *build, const Node *node, const Strings *names, Rule *rule) {
	AUTO(strings_clear) Strings known = {};

	for (Action action = ACTION_START; action < ACTION_BUTTON; action++)
		strings_add(&known, action_names[action]);
	if (names->count == 0)
		parser_error(build->parser, node_get(node, "blocks") ?: node,
			     "a guard needs 'blocks', the list of actions that it forbids");
	FOR_EACH (name, *names) {
		int action = table_index(action_names, *name);
		if (strings_contains(&known, *name))
			rule->blocks |= action_covers((Action)action);
		else
			parser_unknown(build->parser, node_get(node, "blocks"), "action", *name, &known);
	}
}

static void refuse_idle_keys(Build *build, const Node *node, RuleType type) {
	static const char *const idle[][7] = {
		[RULE_GUARD] = { "for", "within", "clear", "emission", "notify", "escalate" },
		[RULE_REMEDIATION] = { "blocks", "clear", "escalate" },
		[RULE_ALERT] = { "blocks" },
	};

	for (const char *const *key = idle[type]; *key; key++)
		if (node_get(node, *key))
			parser_error(build->parser, node_get(node, *key),
				     "this key has no effect on a rule of type %s", rule_type_names[type]);
	if (node_get(node, "for") && node_get(node, "within"))
		parser_error(build->parser, node_get(node, "within"),
			     "a rule has 'for' or 'within', not both");
}

static void judge_evidence(Build *build, const Node *node, const Rule *rule) {
	for (size_t i = 0; i < build->spec->checks.count; i++) {
		ServiceCheck *entry = &build->spec->checks.items[i];
		const CheckType *type = entry->check.type;
		if (!type || !condition_reads(&rule->condition, i))
			continue;
		/* A reload for another file must not make it forget that this one calls for a restart. */
		entry->outlasts_reload |= rule->action == ACTION_RESTART;
		if (type->is_host_wide && type->is_host_wide(entry->check.config))
			parser_error(build->parser, node,
				     "a remediation cannot rest on a metric of the whole host; use an alert");
	}
}

static bool has_rule(const Build *build, const char *name) {
	FOR_EACH (rule, build->spec->rules)
		if (streq(rule->name, name))
			return true;
	return false;
}

Rule *build_rule(Build *build, const Node *node, const char *name) {
	Parser *parser = build->parser;
	size_t errors_before = parser->issues->n_errors;
	Draft draft = { .window = build->rule_window, .clear = build->clear_window };
	Rule rule = { .name = arena_strdup(parser->arena, name), .dry_run = build->spec->dry_run };

	parser_check_name(parser, node, name);
	if (has_rule(build, name))
		parser_error(parser, node, "there is already a rule of this name, '%s'", name);
	if (build->spec->rules.count == RULES_MAX)
		parser_error(parser, node, "a service has at most %d rules", RULES_MAX);
	fields_parse(parser, node, rule_fields, &draft);
	if (draft.condition)
		build_condition(build, draft.condition, &rule.condition);

	/* The rest can be judged only if the type is known. */
	if (table_index(rule_type_names, node_get_text(node, "type")) >= 0) {
		rule.type = draft.type;
		refuse_idle_keys(build, node, rule.type);
		if (draft.then)
			build_then(build, draft.then, &rule);
		if (rule.type == RULE_REMEDIATION && parser->issues->n_errors == errors_before)
			judge_evidence(build, draft.condition, &rule);
		if (rule.type == RULE_GUARD)
			build_blocks(build, node, &draft.blocks, &rule);
	}
	rule.window = rule.type == RULE_GUARD ? (Window){} : draft.window;
	rule.clear = rule.type == RULE_ALERT ? draft.clear : (Window){};
	rule.emission = draft.emission.events ?: build->settings->emission.events ?: EMISSION_ON_CHANGE;
	rule.notify_emission = draft.emission.notify ?: build->settings->emission.notify ?: EMISSION_ON_CHANGE;
	rule.recipients =
		recipients_parse(parser, build->notifying, node, &build->spec->recipients.notifiers);

	Rule *added = ARENA_PUSH(parser->arena, build->spec->rules);
	*added = rule;
	return added;
}

void build_rules(Build *build, const Node *section) {
	if (!parser_expect_entries(build->parser, section))
		return;
	NODE_FOR_EACH (member, section)
		build_rule(build, member, member->key);
}

static int compare_names(const void *a, const void *b) {
	return strcmp(((const Rule *)a)->name, ((const Rule *)b)->name);
}

void build_sort_rules(Build *build) {
	if (build->spec->rules.count > 1)
		qsort(build->spec->rules.items, build->spec->rules.count, sizeof(Rule), compare_names);
}
