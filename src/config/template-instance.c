/* Writes the document of one instance. */

#include "base/placeholders.h"
#include "base/text.h"
#include "config/template.h"

typedef struct Filling {
	const CatalogTemplate *template;
	const TemplateInstance *instance;
	bool is_current;
} Filling;

static bool expand_current(const char *name, Buffer *output, void *userdata) {
	const Filling *filling = userdata;

	if (streq(name, "current") && filling->is_current)
		buffer_puts(output, "current");
	return streq(name, "current");
}

/* `is_name`: the text names a document, and an unversioned one is "php", not "php-". */
static const char *fill_text(Filling *filling, const char *text, bool is_name) {
	const CatalogTemplate *template = filling->template;

	if (!text || !strstr(text, "${"))
		return text;
	if (is_name && filling->instance->is_unversioned)
		return pattern_stem(template->arena, &template->tokens, text);
	AUTO_FREE char *partial = placeholders_expand(text, expand_current, filling);
	return pattern_fill(template->arena, &template->tokens, partial, &filling->instance->values);
}

static void fill(Filling *filling, Node *node, bool is_name) {
	static const char *const naming_keys[] = { "aliases",   "apps",    "app", "version_from",
						   "libraries", "library", NULL };
	const bool holds_names = node->key && table_index(naming_keys, node->key) >= 0 &&
				 !streq(node->parent->key, "variables");

	node->key = fill_text(filling, node->key, is_name);
	node->text = fill_text(filling, node->text, is_name || holds_names);
	NODE_FOR_EACH (child, node)
		fill(filling, child, holds_names);
}

static bool mentions_current(const Node *node) {
	NODE_FOR_EACH (child, node)
		if (mentions_current(child))
			return true;

	AUTO_FREE char *filled = placeholders_expand(node->text ?: "", expand_current, &(Filling){});
	return !streq(filled, node->text ?: "");
}

bool template_mentions_current(const CatalogTemplate *template) {
	return mentions_current(template->tree);
}

static void trim(Arena *arena, Node *node) {
	if (node_is(node, NODE_SCALAR))
		node->text = text_trim(arena_strdup(arena, node->text));
}

static void set_binary(Arena *arena, Node *tree, Node *binary) {
	if (!node_is(node_get(tree, "variables"), NODE_MAP))
		node_set(tree, "variables", node_new(arena, NODE_MAP, tree->at));
	node_set(node_get(tree, "variables"), "binary", binary);
}

static bool is_own_name(const Node *alias) {
	return streq(alias->text, node_get_text(alias->parent->parent, "name"));
}

Document template_instantiate(const CatalogTemplate *template, const TemplateInstance *instance) {
	Arena *arena = template->arena;
	Node *tree = node_copy(arena, template->tree);
	const Node *from = template_for_init(template, template->versions.from);
	Filling filling = { template, instance,
			    mentions_current(tree) && template_is_current(template, instance) };

	node_remove(tree, "versions");
	if (instance->file_is_binary)
		set_binary(arena, tree, node_new_scalar(arena, instance->file, tree->at));
	else if (!template->is_profile && from && !node_get(node_get(tree, "variables"), "binary"))
		set_binary(arena, tree, node_copy(arena, from));

	if (instance->is_unversioned && node_is(template->versions.unversioned, NODE_MAP)) {
		NODE_FOR_EACH (member, template->versions.unversioned)
			if (!streq(member->key, "enabled"))
				node_set(tree, member->key, node_copy(arena, member));
		if (instance->file_is_binary && !node_get(node_get(tree, "variables"), "binary"))
			set_binary(arena, tree, node_new_scalar(arena, instance->file, tree->at));
	}
	node_set(tree, "name", node_new_scalar(arena, instance->name, node_get(template->tree, "name")->at));
	fill(&filling, tree, false);
	trim(arena, node_get(tree, "display_name"));
	trim(arena, node_get(tree, "description"));
	node_remove_if(node_get(tree, "aliases"), is_own_name);
	return (Document){ instance->name, tree };
}
