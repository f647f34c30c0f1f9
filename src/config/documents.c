#include "config/documents.h"

#include "base/io.h"
#include "base/text.h"

static const char *stem_of(Arena *arena, const char *path) {
	const char *base = strrchr(path, '/') + 1;
	return arena_strndup(arena, base, strrchr(base, '.') - base);
}

static const char *name_of(Parser *parser, const Node *tree, const char *fallback) {
	const Node *name = node_get(tree, "name");

	if (name)
		return parser_expect(parser, name, NODE_SCALAR) && parser_check_name(parser, name, name->text)
			       ? name->text
			       : NULL;
	if (!fallback)
		parser_error(parser, tree, "the key 'name' is required");
	return fallback && parser_check_name(parser, tree, fallback) ? fallback : NULL;
}

static int compare_names(const void *a, const void *b) {
	return strcmp(((const Document *)a)->name, ((const Document *)b)->name);
}

void documents_sort(Documents *documents) {
	if (documents->count > 1)
		qsort(documents->items, documents->count, sizeof(Document), compare_names);
}

const Document *documents_find(const Documents *documents, const char *name) {
	const Document key = { .name = name };
	return documents->count > 0
		       ? bsearch(&key, documents->items, documents->count, sizeof key, compare_names)
		       : NULL;
}

static Parser parser_for(const Source *source) {
	return (Parser){ .arena = source->arena, .issues = source->issues, .scope = "global" };
}

static Document sole_entry(Parser *parser, const Node *tree) {
	static const Field fields[] = { { FIELD_ELSEWHERE("notifiers"), .required = true }, {} };
	const Node *section = node_get(tree, "notifiers");
	char unused;

	if (!fields_parse(parser, tree, fields, &unused))
		return (Document){};
	if (section->kind == NODE_MAP && section->count == 1)
		return (Document){ section->first->key, section->first };
	parser_error(parser, section, "a file in this directory defines exactly one notifier");
	return (Document){};
}

/* Without a name if there is none to be had. */
static Document read_one(const Source *source, const char *file, Naming naming) {
	Parser parser = parser_for(source);
	Node *tree = source_read(source, file);

	if (!tree)
		return (Document){};
	if (naming == NAMED_BY_ENTRY)
		return sole_entry(&parser, tree);
	const char *fallback = naming == NAMED_BY_KEY_OR_FILE ? stem_of(source->arena, file) : NULL;
	return (Document){ name_of(&parser, tree, fallback), tree };
}

static void add_files(Documents *documents, const Source *source, const Strings *files, Naming naming) {
	Parser parser = parser_for(source);
	AUTO(hashmap_clear) Hashmap read = {};
	AUTO(hashmap_clear) Hashmap by_name = {};

	FOR_EACH (document, *documents)
		hashmap_set(&by_name, document->name, document->tree);
	FOR_EACH (file, *files) {
		/* Directories may overlap. */
		if (hashmap_get(&read, *file))
			continue;
		hashmap_set(&read, *file, *file);

		const Document document = read_one(source, *file, naming);
		const Node *twin = document.name ? hashmap_get(&by_name, document.name) : NULL;
		if (twin) {
			parser_error(&parser, node_get(document.tree, "name") ?: document.tree,
				     "the name '%s' is already taken by %s", document.name, twin->at.file);
		} else if (document.name) {
			hashmap_set(&by_name, document.name, document.tree);
			*ARENA_PUSH(source->arena, *documents) = document;
		}
	}
	documents_sort(documents);
}

static Strings list_files(const Source *source, const Directories *directories, const char *suffix) {
	Strings files = {};

	FOR_EACH (directory, *directories)
		source_list(source, arena_format(source->arena, "%s%s", directory->path, suffix),
			    directory->recursive, &files);
	return files;
}

void documents_add(Documents *documents, const Source *source, const Directories *directories,
		   Naming naming) {
	const Strings files = list_files(source, directories, "");

	add_files(documents, source, &files, naming);
}

Documents documents_read_overrides(const Source *source, const Directories *directories, Naming naming) {
	const Strings files = list_files(source, directories, ".local");
	Documents overrides = {};

	add_files(&overrides, source, &files, naming);
	return overrides;
}

/* Merges the documents of each directory's .local sibling over those of the same name, or adds them. */
static void documents_override(Documents *documents, const Source *source, const Directories *directories,
			       Naming naming) {
	const Documents overrides = documents_read_overrides(source, directories, naming);

	documents_apply_overrides(documents, source, &overrides);
}

void documents_apply_overrides(Documents *documents, const Source *source, const Documents *overrides) {
	const size_t n_before = documents->count;

	FOR_EACH (override, *overrides) {
		Document *base = (Document *)documents_find(&(Documents){ documents->items, n_before },
							    override->name);
		if (!base) {
			*ARENA_PUSH(source->arena, *documents) = *override;
			continue;
		}
		const Node *lower = base->tree;
		base->tree = node_overlay(source->arena, lower, override->tree);
		/* What concerns the whole document is still the business of its own file. */
		base->tree->at = lower->at;
		base->tree->origin = lower;
	}
	documents_sort(documents);
}

static void add_entries(Documents *documents, const Source *source, const Node *section) {
	Parser parser = parser_for(source);

	if (!parser_expect_entries(&parser, section))
		return;
	NODE_FOR_EACH (entry, section)
		if (!node_is_extension(entry) && parser_check_name(&parser, entry, entry->key))
			*ARENA_PUSH(source->arena, *documents) = (Document){ entry->key, entry };
}

Documents documents_read_services(const Source *source, const PathSettings *paths) {
	Documents services = {};

	documents_add(&services, source, &paths->services, NAMED_BY_KEY_OR_FILE);
	documents_override(&services, source, &paths->services, NAMED_BY_KEY_OR_FILE);
	return services;
}

static bool is_usable_watch(Parser *parser, const Document *watch) {
	const Node *name = node_get(watch->tree, "name");

	if (name && !streq(name->text, watch->name))
		parser_error(parser, name, "here the watch's name is its key, '%s'", watch->name);
	if (node_boolean(node_get(watch->tree, "delete")) == false)
		node_remove(watch->tree, "delete");
	return parser_expect(parser, watch->tree, NODE_MAP) &&
	       node_boolean(node_get(watch->tree, "delete")) != true;
}

Documents documents_read_watches(const Source *source, const PathSettings *paths, const Node *global) {
	Parser parser = parser_for(source);
	Documents all = {};
	Documents watches = {};

	add_entries(&all, source, node_get(global, "watches"));
	documents_add(&all, source, &paths->watches, NAMED_BY_KEY_OR_FILE);
	documents_override(&all, source, &paths->watches, NAMED_BY_KEY_OR_FILE);
	FOR_EACH (watch, all)
		if (is_usable_watch(&parser, watch))
			*ARENA_PUSH(source->arena, watches) = *watch;
	return watches;
}

Documents documents_read_notifiers(const Source *source, const PathSettings *paths, const Node *global) {
	Documents notifiers = {};

	add_entries(&notifiers, source, node_get(global, "notifiers"));
	documents_add(&notifiers, source, &paths->notifiers, NAMED_BY_ENTRY);
	documents_override(&notifiers, source, &paths->notifiers, NAMED_BY_ENTRY);
	return notifiers;
}

void documents_judge_aliases(const Documents *documents, const Source *source) {
	AUTO(hashmap_clear) Hashmap owners = {};
	Parser parser = parser_for(source);

	FOR_EACH (document, *documents) {
		const Node *node = node_get(document->tree, "aliases");
		Strings aliases = {};

		if (node && node->kind != NODE_NULL)
			field_type_strings.parse(&parser, node, &(Field){}, &aliases);
		FOR_EACH (alias, aliases) {
			const Document *owner =
				documents_find(documents, *alias) ?: hashmap_get(&owners, *alias);

			if (owner)
				parser_error(&parser, node, "'%s' already names what is in %s", *alias,
					     owner->tree->at.file);
			else if (parser_check_name(&parser, node, *alias))
				hashmap_set(&owners, *alias, document);
		}
	}
}

static bool has_alias(const Document *document, const char *name) {
	const Node *aliases = node_get(document->tree, "aliases");

	NODE_FOR_EACH (alias, aliases)
		if (streq(alias->text, name))
			return true;
	return aliases && streq(aliases->text, name);
}

const Document *documents_find_by_name_or_alias(const Documents *documents, const char *name) {
	const Document *found = documents_find(documents, name);

	for (size_t i = 0; !found && i < documents->count; i++)
		if (has_alias(&documents->items[i], name))
			found = &documents->items[i];
	return found;
}

void documents_report_unknown(const Documents *documents, Parser *parser, const Node *node, const char *noun,
			      const char *name) {
	AUTO(strings_clear) Strings known = {};

	if (issues_want_hints(parser->issues))
		FOR_EACH (document, *documents)
			strings_add(&known, document->name);
	parser_unknown(parser, node, noun, name, &known);
}
