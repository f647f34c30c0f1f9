#include "setup/main-file.h"

#include <yaml.h>

#include "base/text.h"
#include "config/yaml.h"

#define BYTE_ORDER_MARK "\ufeff"

typedef struct Editor {
	const char *text;
	const char *folder;
	const char *line_end;
	yaml_document_t document;
} Editor;

/* libyaml counts characters, not bytes. */
static size_t offset_of(const Editor *editor, yaml_mark_t mark) {
	const char *at = after_prefix(editor->text, BYTE_ORDER_MARK) ?: editor->text;

	for (size_t line = 0; line < mark.line && *at; at++)
		line += *at == '\n';
	for (size_t column = 0; column < mark.column && *at; column++)
		do
			at++;
		while ((*at & 0xc0) == 0x80);
	return at - editor->text;
}

static char *splice(const Editor *editor, size_t start, size_t end, const char *insertion) {
	return xformat("%.*s%s%s", (int)start, editor->text, insertion, editor->text + end);
}

static char *replace(const Editor *editor, const yaml_node_t *node, const char *replacement) {
	size_t start = offset_of(editor, node->start_mark);
	size_t end = offset_of(editor, node->end_mark);
	/* An empty value stands right at its colon. */
	AUTO_FREE char *spaced = xformat("%s%s", start == end ? " " : "", replacement);

	return splice(editor, start, end, spaced);
}

/* `node` is written with brackets or braces. */
static char *prepend_in_flow(const Editor *editor, const yaml_node_t *node, const char *item, bool is_alone) {
	size_t start = offset_of(editor, node->start_mark);
	size_t inside = start + strcspn(editor->text + start, "[{") + 1;
	const char *separator = strchr(" \r\n", editor->text[inside]) ? "," : ", ";
	AUTO_FREE char *insertion = xformat("%s%s", item, is_alone ? "" : separator);

	return splice(editor, inside, inside, insertion);
}

/* The new line follows that of `key`, so that a comment stays with the line that it is above. */
static char *prepend_in_block(const Editor *editor, const yaml_node_t *key, size_t indent, const char *item) {
	size_t start = offset_of(editor, (yaml_mark_t){ .line = key->end_mark.line + 1 });
	AUTO_FREE char *line = xformat("%*s%s%s", (int)indent, "", item, editor->line_end);

	return splice(editor, start, start, line);
}

static yaml_node_t *node_at(Editor *editor, int index) {
	return yaml_document_get_node(&editor->document, index);
}

static const yaml_node_pair_t *find_pair(Editor *editor, const yaml_node_t *map, const char *name) {
	for (const yaml_node_pair_t *pair = map->data.mapping.pairs.start; pair < map->data.mapping.pairs.top;
	     pair++) {
		const yaml_node_t *key = node_at(editor, pair->key);
		if (key->type == YAML_SCALAR_NODE && streq((const char *)key->data.scalar.value, name))
			return pair;
	}
	return NULL;
}

static bool is_flow_map(const yaml_node_t *node) {
	return node->type == YAML_MAPPING_NODE && node->data.mapping.style == YAML_FLOW_MAPPING_STYLE;
}

static bool has_no_pairs(const yaml_node_t *map) {
	return map->data.mapping.pairs.start == map->data.mapping.pairs.top;
}

static size_t indent_of(Editor *editor, const yaml_node_t *map) {
	return node_at(editor, map->data.mapping.pairs.start->key)->start_mark.column;
}

/* A lone {path, recursive} in block style becomes the second item of a list. */
static char *list_block_map(Editor *editor, const yaml_node_t *map) {
	const yaml_node_t *last = node_at(editor, map->data.mapping.pairs.top[-1].value);
	size_t start = offset_of(editor, map->start_mark);
	size_t end = offset_of(editor, last->end_mark);
	AUTO(buffer_clear) Buffer list = {};

	buffer_printf(&list, "- %s%s%*s- ", editor->folder, editor->line_end, (int)indent_of(editor, map),
		      "");
	for (size_t i = start; i < end; i++)
		buffer_printf(&list, "%c%s", editor->text[i], editor->text[i] == '\n' ? "  " : "");
	return splice(editor, start, MAX(start, end), list.data);
}

static char *list_lone_value(const Editor *editor, const yaml_node_t *value) {
	size_t start = offset_of(editor, value->start_mark);
	AUTO_FREE char *old = xstrndup(editor->text + start, offset_of(editor, value->end_mark) - start);
	/* Between brackets, these would no longer be a part of it. */
	bool needs_quotes = value->type == YAML_SCALAR_NODE &&
			    value->data.scalar.style == YAML_PLAIN_SCALAR_STYLE && strpbrk(old, ",[]{}");
	const char *quote = needs_quotes ? "\"" : "";
	AUTO_FREE char *list = *old ? xformat("[%s, %s%s%s]", editor->folder, quote, old, quote)
				    : xformat("[%s]", editor->folder);

	return replace(editor, value, list);
}

static char *extend_entry(Editor *editor, const yaml_node_pair_t *entry) {
	const yaml_node_t *value = node_at(editor, entry->value);
	AUTO_FREE char *item = xformat("- %s", editor->folder);

	if (value->type == YAML_SCALAR_NODE || is_flow_map(value))
		return list_lone_value(editor, value);
	if (value->type == YAML_MAPPING_NODE)
		return list_block_map(editor, value);
	if (value->data.sequence.style == YAML_FLOW_SEQUENCE_STYLE)
		return prepend_in_flow(editor, value, editor->folder,
				       value->data.sequence.items.start == value->data.sequence.items.top);
	return prepend_in_block(editor, node_at(editor, entry->key), value->start_mark.column, item);
}

static char *extend_paths(Editor *editor, const yaml_node_pair_t *section, const char *entry) {
	const yaml_node_t *paths = node_at(editor, section->value);
	AUTO_FREE char *whole = xformat("{%s}", entry);

	if (paths->type != YAML_MAPPING_NODE)
		return replace(editor, paths, whole);

	const yaml_node_pair_t *present = find_pair(editor, paths, editor->folder);
	if (present)
		return extend_entry(editor, present);
	if (is_flow_map(paths))
		return prepend_in_flow(editor, paths, entry, has_no_pairs(paths));
	return prepend_in_block(editor, node_at(editor, section->key), indent_of(editor, paths), entry);
}

static char *append_paths(const Editor *editor, int indent, const char *entry) {
	const yaml_document_t *document = &editor->document;
	bool has_end_marker = document->nodes.start != document->nodes.top && !document->end_implicit;
	size_t end = has_end_marker ? offset_of(editor, (yaml_mark_t){ .line = document->end_mark.line })
				    : strlen(editor->text);
	AUTO(buffer_clear) Buffer section = {};

	if (end > 0 && editor->text[end - 1] != '\n')
		buffer_puts(&section, editor->line_end);
	if (end > 0)
		buffer_puts(&section, editor->line_end);
	buffer_printf(&section, "%*spaths:%s%*s  %s%s", indent, "", editor->line_end, indent, "", entry,
		      editor->line_end);
	return splice(editor, end, end, section.data);
}

static char *edit(Editor *editor) {
	const yaml_node_t *root = yaml_document_get_root_node(&editor->document);
	AUTO_FREE char *entry = xformat("%s: [%s]", editor->folder, editor->folder);
	AUTO_FREE char *section = xformat("paths: {%s}", entry);

	if (!root || root->type != YAML_MAPPING_NODE)
		return append_paths(editor, 0, entry);

	const yaml_node_pair_t *paths = find_pair(editor, root, "paths");
	if (paths)
		return extend_paths(editor, paths, entry);
	if (is_flow_map(root))
		return prepend_in_flow(editor, root, section, has_no_pairs(root));
	return append_paths(editor, (int)indent_of(editor, root), entry);
}

static bool is_same(const Node *a, const Node *b) {
	const Node *item = b ? b->first : NULL;

	if (!b || a->kind != b->kind || a->count != b->count || !streq(a->text, b->text))
		return false;
	NODE_FOR_EACH (child, a) {
		if (!is_same(child, child->key ? node_get(b, child->key) : item))
			return false;
		item = item->next;
	}
	return true;
}

/* What the edit is meant to come to. */
static void add_to_tree(Arena *arena, Node *tree, const char *folder) {
	Node *list = node_new(arena, NODE_LIST, tree->at);

	if (!node_is(node_get(tree, "paths"), NODE_MAP))
		node_set(tree, "paths", node_new(arena, NODE_MAP, tree->at));
	const Node *old = node_get(node_get(tree, "paths"), folder);
	node_append(list, NULL, node_new_scalar(arena, folder, tree->at));
	if (node_is(old, NODE_LIST))
		NODE_FOR_EACH (item, old)
			node_append(list, NULL, node_copy(arena, item));
	else if (old && old->kind != NODE_NULL)
		node_append(list, NULL, node_copy(arena, old));
	node_set(node_get(tree, "paths"), folder, list);
}

static bool has_selector(const Node *tree) {
	NODE_FOR_EACH (branch, node_get(tree, "os"))
		if (node_get(branch, "paths"))
			return true;
	return node_get(node_get(tree, "paths"), "os");
}

static bool is_null(const Node *node) {
	return node->kind == NODE_NULL;
}

char *main_file_add_folder(const char *text, const char *folder) {
	AUTO(arena_free) Arena *arena = arena_new();
	AUTO(issues_clear) Issues issues = {};
	Editor editor = { text, folder, strstr(text, "\r\n") ? "\r\n" : "\n" };
	yaml_parser_t parser;

	/* This comes first, since it also bounds the size and the depth. */
	Node *wanted = yaml_parse(arena, "", text, strlen(text), &issues);
	/* A selector could put its own list in the place of ours. */
	if (!wanted || has_selector(wanted))
		return NULL;
	if (!yaml_parser_initialize(&parser))
		out_of_memory();
	yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
	AUTO_FREE char *edited = yaml_parser_load(&parser, &editor.document) ? edit(&editor) : NULL;
	yaml_document_delete(&editor.document);
	yaml_parser_delete(&parser);

	Node *actual = edited ? yaml_parse(arena, "", edited, strlen(edited), &issues) : NULL;
	if (!actual)
		return NULL;
	add_to_tree(arena, wanted, folder);
	/* A former "~" is now an item that means nothing. */
	node_remove_if(node_get(node_get(actual, "paths"), folder), is_null);
	node_remove_if(node_get(node_get(wanted, "paths"), folder), is_null);
	return is_same(wanted, actual) ? MOVE(edited) : NULL;
}
