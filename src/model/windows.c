/* The field types of `for`, `within`, `clear` and `rule_window`. */

#include "model/build.h"

static const char *const mode_names[] = { "consecutive", "within", NULL };

static const Field span_fields[] = {
	{ FIELD(Window, cycles, integer), .min = 1, .max = 1000000, .doc = "The window, in cycles." },
	{ FIELD(Window, duration, duration), .doc = "The window, in time." },
	{},
};

static const Field match_fields[] = {
	{ FIELD(Window, min_matches, integer), .min = 1, .max = WINDOW_MATCHES_MAX, .fallback = "1",
	  .doc = "How many of its cycles must be true." },
	{},
};

static const Field mode_fields[] = {
	{ FIELD_NAMED("mode", Window, kind, choice), .choices = mode_names,
	  .doc = "Like `for`, or like `within`." },
	{},
};

static void parse_window(Parser *parser, const Node *node, const FieldSet *sets, Window *window) {
	if (!fields_parse_sets(parser, node, sets))
		return;
	if (window->cycles > 0 && window->duration > 0)
		parser_error(parser, node, "a window has 'cycles' or 'duration', not both");
	else if (window->cycles == 0 && window->duration == 0)
		parser_error(parser, node, "a window needs 'cycles' or 'duration'");
	else if (window->kind == WINDOW_WITHIN && window->cycles > 0 && window->min_matches > window->cycles)
		parser_error(parser, node, "min_matches is more than cycles, so it could never fire");
}

static void parse_for(Parser *parser, const Node *node, const Field *field, void *target) {
	*(Window *)target = (Window){ .kind = WINDOW_FOR };
	parse_window(parser, node, (const FieldSet[]){ { span_fields, target }, {} }, target);
}

static void parse_within(Parser *parser, const Node *node, const Field *field, void *target) {
	*(Window *)target = (Window){ .kind = WINDOW_WITHIN };
	parse_window(parser, node,
		     (const FieldSet[]){ { span_fields, target }, { match_fields, target }, {} }, target);
}

static void parse_either(Parser *parser, const Node *node, const Field *field, void *target) {
	const FieldSet sets[] = {
		{ span_fields, target }, { match_fields, target }, { mode_fields, target }, {}
	};
	parse_window(parser, node, sets, target);
}

const FieldType field_type_for_window = { "window", parse_for };
const FieldType field_type_within_window = { "window with min_matches", parse_within };
const FieldType field_type_rule_window = { "window with mode", parse_either };
