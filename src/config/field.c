#include "config/field.h"

#include "base/text.h"

/* Leaves room for a service's and a lock's name in one file name. */
#define NAME_LENGTH_MAX 120

PRINTF_LIKE(4, 0)
static void report(Parser *parser, Severity severity, const Node *node, const char *format,
		   va_list arguments) {
	/* It counts even if it is excused, so that no caller goes on to use the value. */
	if (node && (node->spoiled || node->unread)) {
		parser->issues->n_errors += severity == SEVERITY_ERROR;
		parser->issues->n_excused += severity == SEVERITY_ERROR && node->unread;
		return;
	}

	AUTO_FREE char *message = xvformat(format, arguments);
	/* Finding a path takes as long as the lists on it are, and most would now be omitted. */
	bool is_flood = parser->issues->n_omitted > 0 && parser->issues->n_errors > ISSUES_MAX;
	AUTO_FREE char *path = node && !is_flood ? node_path(node) : xstrdup("");
	issues_add(parser->issues, severity, parser->scope, node ? node->at : (Where){}, "%s%s%s", path,
		   *path ? ": " : "", message);
}

void parser_error(Parser *parser, const Node *node, const char *format, ...) {
	va_list arguments;

	va_start(arguments, format);
	report(parser, SEVERITY_ERROR, node, format, arguments);
	va_end(arguments);
}

void parser_warning(Parser *parser, const Node *node, const char *format, ...) {
	va_list arguments;

	va_start(arguments, format);
	report(parser, SEVERITY_WARNING, node, format, arguments);
	va_end(arguments);
}

void parser_unknown(Parser *parser, const Node *node, const char *noun, const char *word,
		    const Strings *known) {
	Nearest nearest = { .word = word };
	const char *shown = node->hidden && streq(word, node->text) ? node_shown(node) : word;

	if (!issues_want_hints(parser->issues)) {
		parser_error(parser, node, "unknown %s '%s'", noun, shown);
		return;
	}
	/* A mistake that many services inherit is listed once only if it reads the same each time. */
	size_t listed_before = parser->issues->count;
	FOR_EACH (candidate, *known)
		nearest_offer(&nearest, *candidate);
	if (nearest_is_close(&nearest))
		parser_error(parser, node, "unknown %s '%s'; did you mean '%s'?", noun, shown, nearest.best);
	else if (nearest.best)
		parser_error(parser, node, "unknown %s '%s'; the nearest valid one is '%s'", noun, shown,
			     nearest.best);
	else
		parser_error(parser, node, "unknown %s '%s'; none is defined", noun, shown);
	if (parser->issues->count > listed_before)
		parser->issues->n_compared += known->count;
}

bool parser_expect(Parser *parser, const Node *node, NodeKind kind) {
	if (node->kind == kind)
		return true;
	parser_error(parser, node, "expected %s, found %s", node_kind_name(&(Node){ .kind = kind }),
		     node_kind_name(node));
	return false;
}

bool parser_expect_entries(Parser *parser, const Node *node) {
	return node && node->kind != NODE_NULL && parser_expect(parser, node, NODE_MAP);
}

const Node *parser_expect_type(Parser *parser, const Node *node) {
	const Node *name = node_get(node, "type");

	if (!name)
		parser_error(parser, node, "the key 'type' is required");
	return name && parser_expect(parser, name, NODE_SCALAR) ? name : NULL;
}

const char *name_problem(const char *name) {
	if (is_empty(name))
		return "a name cannot be empty";
	if (streq(name, ".") || streq(name, ".."))
		return "a name cannot be '.' or '..'";
	if (strpbrk(name, "/\\"))
		return "a name cannot contain '/' or '\\'";
	if (!text_is_clean(name))
		return "a name cannot contain control characters or invalid UTF-8";
	if (strlen(name) > NAME_LENGTH_MAX)
		return "a name is at most 120 bytes long";
	return NULL;
}

bool parser_check_name(Parser *parser, const Node *node, const char *name) {
	const char *problem = name_problem(name);

	if (problem)
		parser_error(parser, node, "%s", problem);
	return !problem;
}

const char *node_shown(const Node *node) {
	return node->hidden ? "(from the environment)" : node->text;
}

int node_boolean(const Node *node) {
	static const char *const words[] = { "false", "true", "no", "yes", "off", "on" };

	for (size_t i = 0; node_is(node, NODE_SCALAR) && i < COUNT(words); i++)
		if (strcasecmp(node->text, words[i]) == 0)
			return (int)(i % 2);
	return -EINVAL;
}

bool node_is_extension(const Node *member) {
	return member->key && after_prefix(member->key, "x-");
}

static void collect_secrets(Parser *parser, const Node *node) {
	if (!is_empty(node->text))
		strings_add_in(parser->arena, parser->secrets, node->text);
	NODE_FOR_EACH (child, node)
		collect_secrets(parser, child);
}

static void parse_field(Parser *parser, const Node *map, const Field *field, void *target) {
	const Node *member = node_get(map, field->name);
	void *slot = (char *)target + field->offset;

	if (member) {
		field->type->parse(parser, member, field, slot);
		if (field->secret && parser->secrets)
			collect_secrets(parser, member);
	} else if (field->required) {
		parser_error(parser, map, "the key '%s' is required", field->name);
	} else if (field->fallback) {
		field->type->parse(parser, &(Node){ .kind = NODE_SCALAR, .text = field->fallback }, field,
				   slot);
	}
}

/* A key that is read elsewhere may have a table for the manual, but has no place in the target. */
static bool is_nested_here(const Field *field) {
	return field->fields && field->type != &field_type_elsewhere;
}

/* The fallbacks of a nested mapping that was left out altogether. Nothing in it is required then. */
static void apply_fallbacks(Parser *parser, const Field *fields, void *target) {
	for (const Field *field = fields; field->name; field++) {
		if (is_nested_here(field))
			apply_fallbacks(parser, field->fields, (char *)target + field->offset);
		else if (field->fallback)
			parse_field(parser, NULL, field, target);
	}
}

static bool sets_have_key(const FieldSet *sets, const char *key) {
	for (const FieldSet *set = sets; set->fields; set++)
		for (const Field *field = set->fields; field->name; field++)
			if (streq(field->name, key))
				return true;
	return false;
}

static void report_unknown_key(Parser *parser, const Node *member, const FieldSet *sets) {
	AUTO(strings_clear) Strings known = {};

	for (const FieldSet *set = sets; set->fields && issues_want_hints(parser->issues); set++)
		for (const Field *field = set->fields; field->name; field++)
			strings_add(&known, field->name);
	/* What is wrong with the value does not excuse the key. */
	Node key = *member;
	key.spoiled = key.unread = false;
	parser_unknown(parser, &key, "key", member->key, &known);
}

bool fields_parse_sets(Parser *parser, const Node *map, const FieldSet *sets) {
	size_t errors_before = parser->issues->n_errors;

	if (map && map->kind != NODE_NULL && map->kind != NODE_MAP) {
		parser_error(parser, map, "expected a mapping, found %s; write {%s: …}", node_kind_name(map),
			     sets->fields->name);
		for (const FieldSet *set = sets; set->fields; set++)
			apply_fallbacks(parser, set->fields, set->target);
		return false;
	}

	NODE_FOR_EACH (member, map)
		if (!node_is_extension(member) && !sets_have_key(sets, member->key))
			report_unknown_key(parser, member, sets);

	for (const FieldSet *set = sets; set->fields; set++) {
		for (const Field *field = set->fields; field->name; field++) {
			if (is_nested_here(field) && !node_get(map, field->name))
				apply_fallbacks(parser, field->fields, (char *)set->target + field->offset);
			parse_field(parser, map, field, set->target);
		}
	}
	return parser->issues->n_errors == errors_before;
}

bool fields_parse(Parser *parser, const Node *map, const Field *fields, void *target) {
	return fields_parse_sets(parser, map, (const FieldSet[]){ { fields, target }, {} });
}
