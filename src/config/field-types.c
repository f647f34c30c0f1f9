/* The types of value that a field table can name. */

#include <inttypes.h>

#include "base/quantity.h"
#include "base/text.h"
#include "config/field.h"

static void reject_value(Parser *parser, const Node *node, const Field *field, const char *cause) {
	if (field->secret)
		parser_error(parser, node, "%s", cause);
	else
		parser_error(parser, node, "%s; found '%s'", cause, node_shown(node));
}

static void parse_boolean(Parser *parser, const Node *node, const Field *field, void *target) {
	if (!parser_expect(parser, node, NODE_SCALAR))
		return;

	int value = node_boolean(node);
	if (value < 0)
		reject_value(parser, node, field, "expected true or false");
	else
		*(bool *)target = value;
}

static void parse_integer(Parser *parser, const Node *node, const Field *field, void *target) {
	int64_t value;
	Error error;

	if (!parser_expect(parser, node, NODE_SCALAR))
		return;
	if (parse_int(node->text, &value) >= 0 && value >= field->min &&
	    (!field->max || value <= field->max)) {
		*(int64_t *)target = value;
		return;
	}
	if (field->max)
		error_set(&error, 0, "expected a whole number from %" PRIi64 " to %" PRIi64, field->min,
			  field->max);
	else
		error_set(&error, 0, "expected a whole number, %" PRIi64 " or more", field->min);
	reject_value(parser, node, field, error.message);
}

static void parse_integers(Parser *parser, const Node *node, const Field *field, void *target) {
	Integers *values = target;

	if (node->kind != NODE_LIST) {
		parse_integer(parser, node, field, ARENA_PUSH(parser->arena, *values));
		return;
	}
	if (node->count == 0)
		parser_error(parser, node, "the list is empty");
	NODE_FOR_EACH (item, node)
		parse_integer(parser, item, field, ARENA_PUSH(parser->arena, *values));
}

static void parse_port(Parser *parser, const Node *node, const Field *field, void *target) {
	parse_integer(parser, node, &(Field){ .min = 1, .max = UINT16_MAX }, target);
}

static void parse_real(Parser *parser, const Node *node, const Field *field, void *target) {
	double value;
	Error error;

	if (!parser_expect(parser, node, NODE_SCALAR))
		return;
	if (parse_number(node->text, &value) >= 0 && value >= (double)field->min) {
		*(double *)target = value;
		return;
	}
	error_set(&error, 0, "expected a number, %" PRIi64 " or more", field->min);
	reject_value(parser, node, field, error.message);
}

static void parse_byte_size(Parser *parser, const Node *node, const Field *field, void *target) {
	int64_t value;
	Error error;

	if (!parser_expect(parser, node, NODE_SCALAR))
		return;
	if (parse_size(node->text, &value, &error) < 0)
		reject_value(parser, node, field, error.message);
	else if (value < field->min)
		reject_value(parser, node, field, "that size is too small");
	else
		*(int64_t *)target = value;
}

static void parse_span(Parser *parser, const Node *node, const Field *field, bool zero_allowed,
		       usec_t *target) {
	usec_t value;
	Error error;

	if (!parser_expect(parser, node, NODE_SCALAR))
		return;
	if (parse_duration(node->text, &value, &error) < 0)
		reject_value(parser, node, field, error.message);
	else if (value == 0 && !zero_allowed)
		reject_value(parser, node, field, "expected a duration above zero");
	else if (value < field->min)
		reject_value(parser, node, field,
			     arena_format(parser->arena, "expected at least %s",
					  format_duration(field->min).text));
	else
		*target = value;
}

static void parse_positive_span(Parser *parser, const Node *node, const Field *field, void *target) {
	parse_span(parser, node, field, false, target);
}

static void parse_delay(Parser *parser, const Node *node, const Field *field, void *target) {
	parse_span(parser, node, field, true, target);
}

static void parse_choice(Parser *parser, const Node *node, const Field *field, void *target) {
	AUTO(buffer_clear) Buffer expected = {};

	if (!parser_expect(parser, node, NODE_SCALAR))
		return;

	int index = table_index(field->choices, node->text);
	if (index >= 0 && *node->text) {
		*(unsigned *)target = index;
		return;
	}
	/* An empty choice stands for a value of the enum that cannot be written. */
	for (const char *const *choice = field->choices; *choice; choice++)
		if (**choice)
			buffer_printf(&expected, "%s%s", expected.size > 0 ? ", " : "expected one of ",
				      *choice);
	reject_value(parser, node, field, buffer_text(&expected));
}

static void parse_text(Parser *parser, const Node *node, const Field *field, void *target) {
	if (node->kind == NODE_NULL)
		*(const char **)target = "";
	else if (parser_expect(parser, node, NODE_SCALAR))
		*(const char **)target = arena_strdup(parser->arena, node->text);
}

static bool is_string(Parser *parser, const Node *node, const Field *field) {
	if (!parser_expect(parser, node, NODE_SCALAR))
		return false;
	if (!*node->text)
		parser_error(parser, node, "the value is empty");
	return *node->text;
}

static bool is_path(Parser *parser, const Node *node, const Field *field) {
	if (!is_string(parser, node, field))
		return false;
	if (node->text[0] != '/')
		reject_value(parser, node, field, "expected an absolute path");
	return node->text[0] == '/';
}

static void parse_string(Parser *parser, const Node *node, const Field *field, void *target) {
	if (is_string(parser, node, field))
		parse_text(parser, node, field, target);
}

static void parse_path(Parser *parser, const Node *node, const Field *field, void *target) {
	if (is_path(parser, node, field))
		parse_text(parser, node, field, target);
}

static void parse_regex(Parser *parser, const Node *node, const Field *field, void *target) {
	Error error;

	if (is_string(parser, node, field) && regex_compile(parser->arena, node->text, target, &error) < 0)
		parser_error(parser, node, "%s", error.message);
}

typedef bool (*ItemTest)(Parser *parser, const Node *node, const Field *field);

static void parse_items(Parser *parser, const Node *node, const Field *field, ItemTest accept,
			Strings *list) {
	if (node->kind != NODE_LIST) {
		if (accept(parser, node, field))
			strings_add_in(parser->arena, list, node->text);
		return;
	}
	NODE_FOR_EACH (item, node)
		if (accept(parser, item, field))
			strings_add_in(parser->arena, list, item->text);
}

static void parse_strings(Parser *parser, const Node *node, const Field *field, void *target) {
	if (field->min > 0 && node->kind == NODE_LIST && node->count == 0)
		parser_error(parser, node, "the list is empty");
	parse_items(parser, node, field, is_string, target);
}

static void parse_paths(Parser *parser, const Node *node, const Field *field, void *target) {
	if (node->kind == NODE_LIST && node->count == 0)
		parser_error(parser, node, "the list is empty");
	parse_items(parser, node, field, is_path, target);
}

static void parse_argv(Parser *parser, const Node *node, const Field *field, void *target) {
	if (node->kind != NODE_LIST || node->count == 0)
		parser_error(parser, node,
			     "expected a list of the program and its arguments, such as "
			     "[/usr/bin/test, -e, /run/x]; nothing runs through a shell");
	else
		parse_items(parser, node, field, is_string, target);
}

static void parse_pairs(Parser *parser, const Node *node, const Field *field, void *target) {
	Pairs *pairs = target;

	if (!parser_expect_entries(parser, node))
		return;
	NODE_FOR_EACH (member, node) {
		Pair pair = { .name = arena_strdup(parser->arena, member->key) };
		parse_text(parser, member, field, &pair.value);
		if (pair.value)
			*ARENA_PUSH(parser->arena, *pairs) = pair;
	}
}

static void parse_node(Parser *parser, const Node *node, const Field *field, void *target) {
	*(const Node **)target = node;
}

static void parse_nested(Parser *parser, const Node *node, const Field *field, void *target) {
	fields_parse(parser, node, field->fields, target);
}

static void parse_nothing(Parser *parser, const Node *node, const Field *field, void *target) {
}

const FieldType field_type_boolean = { "boolean", parse_boolean };
const FieldType field_type_integer = { "integer", parse_integer };
const FieldType field_type_integers = { "integer or list", parse_integers };
const FieldType field_type_port = { "port", parse_port };
const FieldType field_type_number = { "number", parse_real };
const FieldType field_type_size = { "size", parse_byte_size };
const FieldType field_type_duration = { "duration", parse_positive_span };
const FieldType field_type_delay = { "duration or 0", parse_delay };
const FieldType field_type_choice = { "choice", parse_choice };
const FieldType field_type_text = { "text", parse_text };
const FieldType field_type_string = { "string", parse_string };
const FieldType field_type_path = { "path", parse_path };
const FieldType field_type_regex = { "regex", parse_regex };
const FieldType field_type_strings = { "string or list", parse_strings };
const FieldType field_type_paths = { "path or list", parse_paths };
const FieldType field_type_argv = { "argv", parse_argv };
const FieldType field_type_pairs = { "mapping of strings", parse_pairs };
const FieldType field_type_node = { "any", parse_node };
const FieldType field_type_nested = { "mapping", parse_nested };
const FieldType field_type_elsewhere = { "any", parse_nothing };
