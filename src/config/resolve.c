#include "config/resolve.h"

#include "base/text.h"
#include "config/artifacts.h"
#include "config/enable-if.h"
#include "config/layers.h"
#include "config/patterns.h"

const Field defaults_fields[] = {
	{ FIELD_ELSEWHERE("clear_window") },
	{ FIELD_ELSEWHERE("dry_run") },
	{ FIELD_ELSEWHERE("policy") },
	{ FIELD_ELSEWHERE("allow_dependencies") },
	{ FIELD_ELSEWHERE("maintenance") },
	{ FIELD_ELSEWHERE("reload_on_change") },
	{ FIELD_ELSEWHERE("restart_on_change") },
	{ FIELD_ELSEWHERE("restart_on_stale_binary") },
	{ FIELD_ELSEWHERE("rule_window") },
	{ FIELD_ELSEWHERE("stop_policy") },
	{ FIELD_ELSEWHERE("variables") },
	{ FIELD_ELSEWHERE("escalate") },
	{ FIELD_ELSEWHERE("notify_interval") },
	{},
};

/* One file would then restart every service. */
static void refuse_shared_paths(Parser *parser, const Node *on_change) {
	NODE_FOR_EACH (member, on_change)
		if (!streq(member->key, "config") && !streq(member->key, "version") &&
		    !node_is_extension(member))
			parser_error(parser, member,
				     "only the switches 'config' and 'version' can be defaults");
}

const Node *resolver_check_defaults(Parser *parser, const Node *defaults) {
	static const char *const reserved[] = { "all", "none", "default", "date", "event", "action", NULL };

	if (!parser_expect_entries(parser, defaults))
		return NULL;
	fields_parse(parser, defaults, defaults_fields, parser);
	NODE_FOR_EACH (variable, node_get(defaults, "variables"))
		if (table_index(reserved, variable->key) >= 0)
			parser_error(parser, variable, "this name is reserved");
		else if (variable->kind == NODE_MAP)
			parser_error(parser, variable, "only a service can look a variable up in a file");

	refuse_shared_paths(parser, node_get(defaults, "restart_on_change"));
	refuse_shared_paths(parser, node_get(defaults, "reload_on_change"));

	Node *inherited = node_new(parser->arena, NODE_MAP, defaults->at);
	for (const Field *field = defaults_fields; field->name; field++)
		if (field->type && node_get(defaults, field->name))
			node_append(inherited, field->name,
				    node_graft(parser->arena, node_get(defaults, field->name)));
	return inherited;
}

static bool is_disabled(const Node *entry) {
	return node_boolean(node_get(entry, "enabled")) == false ||
	       node_boolean(node_get(node_get(entry, "check"), "enabled")) == false;
}

static PathNature nature_of(const Node *check) {
	static const struct {
		const char *type;
		PathNature nature;
	} natures[] = {
		{ "binary", PATH_EXECUTABLE }, { "socket", PATH_SOCKET },    { "file", PATH_REGULAR },
		{ "pidfile", PATH_REGULAR },   { "lockfile", PATH_REGULAR },
	};

	for (size_t i = 0; i < COUNT(natures); i++)
		if (streq(node_get_text(check, "type"), natures[i].type))
			return natures[i].nature;
	return PATH_ANYTHING;
}

/* A preflight check on exactly this variable says what kind of path it is meant to be. */
static PathNature nature_of_variable(const char *name, const void *document) {
	AUTO_FREE char *reference = xformat("${%s}", name);

	NODE_FOR_EACH (check, node_get(document, "preflight"))
		if (streq(node_get_text(check, "path"), reference) && nature_of(check) != PATH_ANYTHING)
			return nature_of(check);
	return PATH_ANYTHING;
}

static void narrow_path_list(Arena *scratch, Node *check) {
	const Node *list = node_get(check, "path");
	Strings candidates = {};
	bool hidden = false;

	if (!node_is(list, NODE_LIST) || list->count == 0 || nature_of(check) == PATH_ANYTHING)
		return;
	NODE_FOR_EACH (item, list) {
		if (item->kind != NODE_SCALAR || item->spoiled)
			return;
		strings_add_in(scratch, &candidates, item->text);
		hidden |= item->hidden;
	}
	const char *chosen = candidates_choose(scratch, &candidates, nature_of(check));
	node_set(check, "path", node_new_scalar(scratch, chosen, list->at));
	node_get(check, "path")->hidden = hidden;
	node_get(check, "path")->unread = list->unread;
	NODE_FOR_EACH (item, list)
		if (streq(item->text, chosen))
			node_get(check, "path")->written = item->written;
}

/* These keys define built-in variables, so they are substituted before the rest. */
static bool defines_variable(const Node *member) {
	return streq(member->key, "display_name") || streq(member->key, "port") ||
	       streq(member->key, "service");
}

static void add_built_in(const Resolver *resolver, Variables *variables) {
	FOR_EACH (variable, *resolver->built_in)
		variables_set(variables, variable->name, variable->value);
}

static void declare(Arena *arena, Node *definitions, const char *name, const Node *value, const Node *cause) {
	Node *definition = node_new_scalar(arena, value && value->text ? value->text : "", cause->at);

	definition->origin = cause;
	node_set(definitions, name, definition);
}

/* Loading runs nothing, so what a command would tell has its default. */
static void declare_outputs(Arena *arena, Node *definitions, const Node *section) {
	NODE_FOR_EACH (entry, section) {
		if (!node_get(entry, "command") || node_is_extension(entry))
			continue;
		if (streq(entry->key, "version"))
			declare(arena, definitions, "version", NULL, entry);
		if (streq(entry->key, "version") || streq(entry->key, "version_short"))
			declare(arena, definitions, "version_short", NULL, entry);
		NODE_FOR_EACH (export, node_get(entry, "export"))
			if (export->key)
				declare(arena, definitions, export->key, node_get(export, "default"), export);
	}
}

/* Takes `variables` out of the document. */
static Node *take_definitions(Arena *arena, Node *document) {
	Node *definitions = node_remove(document, "variables");

	if (!definitions || definitions->kind == NODE_NULL)
		definitions = node_new(arena, NODE_MAP, document->at);
	if (definitions->kind == NODE_MAP) {
		declare_outputs(arena, definitions, node_get(document, "commands"));
		declare_outputs(arena, definitions, node_get(document, "preflight"));
	}
	return definitions;
}

static bool is_from_defaults(const Resolver *resolver, const Node *definition) {
	const Node *by_default = node_get(node_get(resolver->defaults, "variables"), definition->key);

	return by_default && by_default->origin == definition->origin;
}

/* `definitions` has those of `defaults` merged in, which are the only ones that yield to an app's. */
static void define_variables(const Resolver *resolver, Variables *variables, Parser *parser,
			     const Node *document, Node *definitions, const Artifacts *apps) {
	const Variables offered = artifacts_offer_variables(apps, variables->arena, parser, document);

	FOR_EACH (variable, offered) {
		const Node *definition = node_get(definitions, variable->name);

		if (definition && is_from_defaults(resolver, definition))
			node_remove(definitions, variable->name);
		variables_adopt(variables, variable);
	}
	variables_define_all(variables, parser, definitions, nature_of_variable, document);
}

static void substitute(const Resolver *resolver, Variables *variables, Parser *parser, Node *document,
		       const char *name) {
	NODE_FOR_EACH (member, document)
		if (defines_variable(member))
			variables_substitute(variables, parser, member);

	const char *display_name = node_get_text(document, "display_name");
	const char *unit = resolver->choose_unit(document, resolver->userdata) ?: name;
	const Node *source = node_get(document, "service");
	variables_set_default(variables, "display_name", is_empty(display_name) ? name : display_name,
			      node_get(document, "display_name"));
	variables_set_default(variables, "service", unit, source);
	variables_set_default(variables, "pidfile", arena_format(variables->arena, "/run/%s.pid", unit),
			      source);
	if (node_get_text(document, "port"))
		variables_set_default(variables, "port", node_get_text(document, "port"),
				      node_get(document, "port"));

	NODE_FOR_EACH (member, document)
		if (!defines_variable(member) && !node_is_extension(member))
			variables_substitute(variables, parser, member);
}

static void warn_of_idle_port(Parser *parser, const Node *document) {
	const char *port = node_get_text(document, "port");
	const char *variable = node_get_text(node_get(document, "variables"), "port");

	if (port && variable && !streq(port, variable))
		parser_warning(parser, node_get(document, "port"),
			       "this has no effect, because the variable 'port' is defined and wins; set "
			       "variables.port");
}

static void mark_placeholders_unread(Node *node) {
	NODE_FOR_EACH (child, node)
		mark_placeholders_unread(child);
	node->unread |= node->text && strstr(node->text, "${");
}

/* Before substitution, so that an entry that is dropped may use variables that this host lacks. */
static void apply_conditions(const Resolver *resolver, const Variables *variables, Parser *parser,
			     Node *document) {
	for (size_t i = 0; i < N_ENTRY_SECTIONS; i++) {
		Node *section = node_get(document, entry_sections[i]);
		Node *next;

		if (streq(entry_sections[i], "rules") || !node_is(section, NODE_MAP))
			continue;
		for (Node *entry = section->first; entry; entry = next) {
			next = entry->next;
			if (enable_if_apply(parser, variables, entry))
				continue;
			if (resolver->has_dropped)
				*resolver->has_dropped = true;
			if (resolver->keeps_dropped)
				mark_placeholders_unread(entry);
			else
				node_remove(section, entry->key);
		}
	}
}

/* What follows substitution. An app's entries come last, as they are resolved already. */
static void finish(const Resolver *resolver, Arena *arena, Parser *parser, Node *document,
		   const Artifacts *apps) {
	apply_switch(parser, document, "enabled", is_disabled);
	NODE_FOR_EACH (check, node_get(document, "preflight"))
		narrow_path_list(arena, check);
	patterns_flatten(&resolver->catalog->patterns, arena, parser, document);
	artifacts_add_preflight(apps, arena, parser, document);
}

Node *resolve_service(const Resolver *resolver, Arena *scratch, Parser *parser, const Document *document) {
	Node *merged = layers_merge(resolver, scratch, parser, document);
	Variables variables = { .arena = scratch, .environment = resolver->built_in->environment };

	if (!merged)
		return NULL;
	warn_of_idle_port(parser, merged);

	const Artifacts apps = artifacts_linked(resolver, scratch, parser, merged);
	add_built_in(resolver, &variables);
	variables_set(&variables, "name", document->name);
	define_variables(resolver, &variables, parser, merged, take_definitions(scratch, merged), &apps);
	apply_conditions(resolver, &variables, parser, merged);
	substitute(resolver, &variables, parser, merged, document->name);
	finish(resolver, scratch, parser, merged, &apps);
	if (resolver->used)
		*resolver->used = variables;
	return merged;
}

Node *resolve_alone(const Resolver *resolver, Parser *parser, const Document *document, Variables *variables,
		    Strings *own_names) {
	Arena *arena = variables->arena;
	Node *tree = node_graft(arena, document->tree);

	apply_switch(parser, tree, "delete", entry_is_deleted);

	const Artifacts apps = artifacts_linked(resolver, arena, parser, tree);
	const Node *own = take_definitions(arena, tree);
	Node *definitions = node_merge(arena, node_get(resolver->defaults, "variables"), own);
	NODE_FOR_EACH (definition, own)
		strings_add_in(arena, own_names, definition->key ?: "");
	add_built_in(resolver, variables);
	variables_set(variables, "name", document->name);
	define_variables(resolver, variables, parser, tree, definitions, &apps);
	apply_conditions(resolver, variables, parser, tree);

	Node *shown = node_get(tree, "display_name");
	variables_substitute(variables, parser, shown);
	variables_set_default(variables, "display_name",
			      shown && !is_empty(shown->text) ? shown->text : document->name, shown);
	NODE_FOR_EACH (member, tree)
		if (member != shown && !node_is_extension(member))
			variables_substitute(variables, parser, member);
	finish(resolver, arena, parser, tree, &apps);
	return tree;
}

Node *resolve_watch(const Resolver *resolver, Arena *scratch, Parser *parser, const Document *document) {
	static const char *const inherited[] = { "dry_run", "clear_window" };
	Node *watch = node_graft(scratch, document->tree);
	Variables variables = { .arena = scratch, .environment = resolver->built_in->environment };

	node_remove(watch, "name");
	node_remove(watch, "variables");
	for (size_t i = 0; i < COUNT(inherited); i++)
		if (node_get(resolver->defaults, inherited[i]) && !node_get(watch, inherited[i]))
			node_append(watch, inherited[i],
				    node_graft(scratch, node_get(resolver->defaults, inherited[i])));

	add_built_in(resolver, &variables);
	variables_define_all(&variables, parser, node_get(resolver->defaults, "variables"), NULL, NULL);
	if (!enable_if_apply(parser, &variables, watch))
		return NULL;
	NODE_FOR_EACH (member, watch)
		if (!node_is_extension(member))
			variables_substitute(&variables, parser, member);

	if (node_boolean(node_get(node_get(watch, "check"), "enabled")) == false)
		node_set(watch, "enabled", node_new_scalar(scratch, "false", watch->at));
	consume_switch(parser, node_get(watch, "check"), "enabled");
	patterns_flatten(&resolver->catalog->patterns, scratch, parser, watch);
	if (resolver->used)
		*resolver->used = variables;
	return watch;
}
