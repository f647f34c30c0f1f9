#include "model/view.h"

#include <ctype.h>

#include "base/json.h"
#include "base/placeholders.h"
#include "base/text.h"
#include "config/secrets.h"

#define COMMENT_COLUMN 44
#define INDENT 2
/* The most that survives in a reader that has only doubles. */
#define DIGITS_MAX 15

typedef enum Closeness {
	CLOSENESS_NONE,
	CLOSENESS_PROFILE_ALIAS,
	CLOSENESS_ALIAS,
	CLOSENESS_WATCH,
	CLOSENESS_SERVICE,
} Closeness;

typedef struct Printer {
	Buffer output;
	const Node *variables;
	const Node *value; /* that is being commented on */
	Strings comments;
} Printer;

static bool is_integer(const char *text) {
	size_t length = strlen(text);

	return length > 0 && length <= DIGITS_MAX && strspn(text, "0123456789") == length &&
	       (text[0] != '0' || length == 1);
}

static json_t *json_of_text(const char *text) {
	AUTO_FREE char *clean = text_sanitize(text, TEXT_LINES, SIZE_MAX);

	return json_string(text) ?: json_string(clean);
}

static bool is_within_json(const Node *node) {
	return node && (streq(node->key, "json") || is_within_json(node->parent));
}

/* Quotes around a ${variable} are often there only for YAML's sake. */
static json_t *json_of_scalar(const Node *scalar) {
	bool is_text = scalar->quoted && (!scalar->written || !scalar->key || is_within_json(scalar));
	int64_t number;

	if (!is_text && is_integer(scalar->text) && parse_int(scalar->text, &number) >= 0)
		return json_integer(number);
	if (!is_text && (streq(scalar->text, "true") || streq(scalar->text, "false")))
		return json_boolean(streq(scalar->text, "true"));
	return json_of_text(scalar->text);
}

static json_t *json_of_node(const Node *node) {
	if (node->kind == NODE_NULL)
		return json_null();
	if (node->kind == NODE_SCALAR)
		return json_of_scalar(node);

	json_t *container = node->kind == NODE_MAP ? json_object() : json_array();
	NODE_FOR_EACH (child, node) {
		if (node->kind == NODE_MAP)
			json_object_set_new(container, child->key, json_of_node(child));
		else
			json_array_append_new(container, json_of_node(child));
	}
	return container;
}

/* Whether every YAML reader takes it for this text. */
static bool needs_no_quotes(const char *text) {
	static const char plain[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./@%=+: ";
	size_t length = strlen(text);

	if (length == 0 || strspn(text, plain) < length || strstr(text, ": ") ||
	    strchr(": ", text[length - 1]))
		return false;
	if (isdigit((unsigned char)text[0]))
		return strchr("smhdwKMGT%", text[length - 1]);
	return (isalpha((unsigned char)text[0]) || text[0] == '/') && strcasecmp(text, "null") != 0 &&
	       node_boolean(&(Node){ .kind = NODE_SCALAR, .text = text }) < 0;
}

/* Takes `value` over. */
static void put_value(Buffer *line, json_t *value) {
	AUTO(json_decref) json_t *owned = value;
	const char *text = json_string_value(owned);
	AUTO_FREE char *quoted =
		json_dumps(owned, JSON_ENCODE_ANY | (text && !text_is_clean(text) ? JSON_ENSURE_ASCII : 0));

	buffer_puts(line, text && needs_no_quotes(text) ? text : quoted);
}

static void add_comment(Printer *printer, const char *label, Where at) {
	AUTO_FREE char *comment = xformat("%s%s:%u", label, at.file, at.line);

	if (at.file && !strings_contains(&printer->comments, comment))
		strings_add(&printer->comments, comment);
}

static bool comment_on_variable(const char *name, Buffer *output, void *userdata) {
	Printer *printer = userdata;
	const Node *variable = node_get(printer->variables, name);
	AUTO_FREE char *label = xformat("${%s} from ", name);

	if (variable && variable != printer->value)
		add_comment(printer, label, variable->at);
	return true;
}

static void put_comment(Printer *printer, Buffer *line, const Node *node) {
	printer->value = node;
	add_comment(printer, "", node->at);
	if (node->written)
		free(placeholders_expand(node->written, comment_on_variable, printer));

	AUTO_FREE char *joined = strings_join(&printer->comments, ", ");
	AUTO_FREE char *comment = text_sanitize(joined, TEXT_LINE, SIZE_MAX);
	if (*comment)
		buffer_printf(line, "%*s # %s", (int)(COMMENT_COLUMN - MIN(line->size, COMMENT_COLUMN)), "",
			      comment);
	strings_clear(&printer->comments);
}

static void print_children(Printer *printer, const Node *parent, int indent) {
	NODE_FOR_EACH (node, parent) {
		AUTO(buffer_clear) Buffer line = {};

		/* A list's mapping starts on the line of its dash. */
		if (!node->key && node->kind == NODE_MAP && node->first) {
			print_children(printer, node, indent + INDENT);
			continue;
		}
		bool has_dash = node->key && node == parent->first && !parent->key && parent->parent;
		buffer_printf(&line, "%*s", indent, has_dash ? "- " : "");
		if (parent->kind == NODE_MAP)
			put_value(&line, json_of_text(node->key));
		buffer_puts(&line, parent->kind == NODE_MAP ? ":" : "-");
		if (!node->first) {
			buffer_puts(&line, " ");
			put_value(&line, json_of_node(node));
			put_comment(printer, &line, node);
		}
		buffer_printf(&printer->output, "%s\n", line.data);
		print_children(printer, node, indent + INDENT);
	}
}

static char *render_yaml(const Node *document) {
	Printer printer = { .variables = node_get(document, "variables") };

	print_children(&printer, document, 0);
	return buffer_take(&printer.output);
}

static char *render_json(const Node *document) {
	AUTO(json_decref) json_t *json = json_of_node(document);
	AUTO_FREE char *text = json_dumps(json, JSON_INDENT(INDENT));

	return xformat("%s\n", text);
}

static Closeness closeness_of(const Resolved *resolved, const char *wanted) {
	if (streq(resolved->name, wanted))
		return resolved->service ? CLOSENESS_SERVICE : CLOSENESS_WATCH;
	if (!resolved->service)
		return CLOSENESS_NONE;
	if (strings_contains(&resolved->service->aliases, wanted))
		return CLOSENESS_ALIAS;
	return strings_contains(&resolved->service->profile_aliases, wanted) ? CLOSENESS_PROFILE_ALIAS
									     : CLOSENESS_NONE;
}

void view_observe(const Resolved *resolved, void *userdata) {
	View *view = userdata;
	Closeness closeness = closeness_of(resolved, view->wanted);

	strings_add(&view->names, resolved->name);
	if (closeness <= view->closeness || resolved->tree->kind != NODE_MAP)
		return;

	AUTO(arena_free) Arena *arena = arena_new();
	const Node *masked = secrets_mask(arena, resolved->tree, resolved->variables);
	Node *document = node_new(arena, NODE_MAP, masked->at);
	Node *name = node_new_scalar(arena, resolved->name, masked->at);

	name->quoted = true;
	node_append(document, "name", name);
	NODE_FOR_EACH (member, masked)
		node_append(document, member->key, node_copy(arena, member));
	view->closeness = closeness;
	replace_string(&view->text, view->as_json ? render_json(document) : render_yaml(document));
}

void view_clear(View *view) {
	free(MOVE(view->text));
	strings_clear(&view->names);
}
