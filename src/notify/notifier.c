#include "notify/notifier.h"

#include "base/text.h"
#include "config/documents.h"
#include "config/variables.h"
#include "notify/type.h"

/* A job carries its secrets as well as the values that they are part of. */
#define DEFINITION_SIZE_MAX ((JOB_REQUEST_MAX - PREPARED_MAX) / 4)

const Field notifier_common_fields[] = {
	{ FIELD_ELSEWHERE("type"), .doc = "Where its messages go." },
	{ FIELD_NAMED("enabled", Notifier, is_active, boolean), .fallback = "true",
	  .doc = "A disabled notifier may still be named. It sends nothing, and is not validated." },
	{ FIELD(Notifier, group_wait, delay), .fallback = "2s",
	  .doc = "What arises within this time goes out as one message." },
	{ FIELD_NAMED("template", Notifier, template_name, string),
	  .doc = "The file in paths.templates, without .yml, that words its messages." },
	{},
};

typedef struct Loader {
	Parser *parser;
	const Source *source;
	const PathSettings *paths;
	Hashmap by_name; /* of each definition */
	Notifiers notifiers;
} Loader;

static const NotifierType *parse_type(Parser *parser, const Node *node) {
	const Node *name = parser_expect_type(parser, node);
	AUTO(strings_clear) Strings known = {};

	if (!name)
		return NULL;

	const NotifierType *found = notifier_type_find(name->text);
	if (found)
		return found;
	for (const NotifierType *const *type = notifier_types; *type; type++)
		strings_add(&known, (*type)->name);
	parser_unknown(parser, name, "notifier type", name->text, &known);
	return NULL;
}

static void parse_definition(Loader *loader, const Node *node, Notifier *notifier) {
	AUTO(buffer_clear) Buffer definition = {};
	const NotifierType *type = notifier->type;
	Parser own = *loader->parser;

	node_encode(node, &definition);
	if (definition.size > DEFINITION_SIZE_MAX)
		parser_error(&own, node, "the notifier is larger than %zu KiB", DEFINITION_SIZE_MAX / 1024);

	own.secrets = &notifier->secrets;
	void *config = arena_alloc(own.arena, 1, type->config_size);
	const FieldSet sets[] = { { type->fields, config }, { notifier_common_fields, notifier }, {} };
	if (fields_parse_sets(&own, node, sets) && type->validate)
		type->validate(&own, node, config);
	notifier->config = config;
	if (type->is_active && !type->is_active(config))
		notifier->is_active = false;
	if (notifier->template_name)
		template_load(&own, loader->source, loader->paths->templates, node_get(node, "template"),
			      &notifier->template);
}

/* One that is faulty is listed all the same, so that naming it is no further error. */
static void add_entry(Loader *loader, const char *name, Node *entry) {
	const Variables none = { .arena = loader->source->arena, .environment = loader->source->environment };
	Parser *parser = loader->parser;

	if (!parser_check_name(parser, entry, name))
		return;
	if (streq(name, "none") || streq(name, "default")) {
		parser_error(parser, entry, "'%s' has a meaning of its own in 'notify'; choose another name",
			     name);
		return;
	}
	hashmap_set(&loader->by_name, name, entry);
	variables_substitute(&none, parser, entry);

	Notifier *notifier = ARENA_PUSH(parser->arena, loader->notifiers);
	notifier->name = arena_strdup(parser->arena, name);
	if (!parser_expect(parser, entry, NODE_MAP) || node_boolean(node_get(entry, "enabled")) == 0)
		return;
	notifier->type = parse_type(parser, entry);
	if (notifier->type)
		parse_definition(loader, entry, notifier);
}

static void add_built_in(Loader *loader, const NotifierType *type) {
	if (hashmap_get(&loader->by_name, type->name))
		return;

	Notifier *notifier = ARENA_PUSH(loader->parser->arena, loader->notifiers);
	*notifier = (Notifier){ .name = type->name, .type = type };
	parse_definition(loader, node_new(loader->source->arena, NODE_MAP, (Where){}), notifier);
}

static int compare_names(const void *a, const void *b) {
	return strcmp(((const Notifier *)a)->name, ((const Notifier *)b)->name);
}

Notifiers notifiers_load(Parser *parser, const Source *source, const PathSettings *paths,
			 const Node *global) {
	const Documents documents = documents_read_notifiers(source, paths, global);
	Loader loader = { .parser = parser, .source = source, .paths = paths };

	FOR_EACH (document, documents)
		add_entry(&loader, document->name, document->tree);
	add_built_in(&loader, &notifier_tty);
	add_built_in(&loader, &notifier_wall);
	hashmap_clear(&loader.by_name);
	if (loader.notifiers.count > 1)
		qsort(loader.notifiers.items, loader.notifiers.count, sizeof(Notifier), compare_names);
	return loader.notifiers;
}

const Notifier *notifiers_find(const Notifiers *notifiers, const char *name) {
	const Notifier key = { .name = name };
	return notifiers->count > 0
		       ? bsearch(&key, notifiers->items, notifiers->count, sizeof key, compare_names)
		       : NULL;
}

bool notifier_supersedes(const Notifier *notifier, const Notifier *other) {
	return notifier->type == &notifier_wall && other->type == &notifier_tty;
}
