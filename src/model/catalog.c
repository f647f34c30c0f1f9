#include "model/catalog.h"

#include "base/text.h"
#include "check/host/analyze.h"
#include "check/host/version.h"
#include "config/enable-if.h"
#include "config/layers.h"
#include "config/lookup.h"
#include "model/build.h"

/* What the tables parse into. It is not kept. */
typedef struct Form {
	const char *display_name;
	const char *description;
	const char *category;
	const char *type;
	usec_t interval;
	const char *version_from;
	VersionMatch version_match;
} Form;

const Field identity_fields[] = {
	{ FIELD_ELSEWHERE("name"), .required = true, .doc = "What others call it." },
	{ FIELD_ELSEWHERE("aliases"), .doc = "Other names for it." },
	{ FIELD(Form, display_name, text), .doc = "The name to show; by default its name." },
	{ FIELD(Form, description, text), .doc = "What it is." },
	{ FIELD(Form, category, string), .doc = "A word to group it by." },
	{ FIELD(Form, type, text), .doc = "A label that Sermo does not read." },
	{ FIELD_ELSEWHERE("kind"), .doc = "Optional; the folder decides." },
	{},
};

const Field artifact_fields[] = {
	{ FIELD_ELSEWHERE("variables"), .doc = "Values for ${NAME}. `binary` is its file." },
	{ FIELD_ELSEWHERE("preflight"), .doc = "Checks that a service gets by linking the app." },
	{ FIELD_ELSEWHERE("commands"), .doc = "Its `version`, `version_short` and `health` commands." },
	{ FIELD(Form, interval, duration), .min = INTERVAL_MIN,
	  .doc = "Time between looks for an upgrade; by default engine.artifact_interval." },
	{},
};

const Field app_fields[] = {
	{ FIELD_ELSEWHERE("apps"), .doc = "Other apps whose variables and preflight it takes." },
	{ FIELD(Form, version_from, string), .doc = "The app whose version it has, if it tells none." },
	{ FIELD(Form, version_match, version_match), .entries = version_match_fields,
	  .doc = "What its `version` command must print for it to count as installed." },
	{},
};

const Field patterns_fields[] = {
	{ FIELD_ELSEWHERE("rules"), .required = true, .doc = "As the `rules` of a command's `analyze`." },
	{},
};

typedef void (*Judge)(const Catalog *catalog, Parser *parser, Node *tree);

/* What they will be is not known, so nothing is said about them. */
static void mark_placeholders_spoiled(Node *node) {
	node->spoiled |= node->text && strstr(node->text, "${");
	NODE_FOR_EACH (child, node)
		mark_placeholders_spoiled(child);
}

static void judge_binary_candidate(Parser *parser, const Node *binary, const Node *candidate) {
	if (candidate->kind == NODE_SCALAR && *candidate->text != '/' &&
	    !after_prefix(candidate->text, "${")) {
		Node place = *binary;

		place.spoiled = false;
		parser_error(parser, &place, "every candidate must be an absolute path");
	}
}

static void judge_variables(Parser *parser, const Node *variables) {
	const Node *binary = node_get(variables, "binary");

	if (!parser_expect_entries(parser, variables))
		return;
	NODE_FOR_EACH (definition, variables)
		if (definition->kind == NODE_MAP)
			lookup_judge(parser, definition);
	if (node_is(binary, NODE_LIST))
		NODE_FOR_EACH (candidate, binary)
			judge_binary_candidate(parser, binary, candidate);
	else if (binary)
		judge_binary_candidate(parser, binary, binary);
}

static Strings linked_names(Parser *parser, const Node *links) {
	Strings names = {};

	if (links && links->kind != NODE_NULL)
		field_type_strings.parse(parser, links, &(Field){}, &names);
	return names;
}

static void judge_links(const Catalog *catalog, Parser *parser, const Node *links) {
	const Strings names = linked_names(parser, links);

	FOR_EACH (name, names)
		if (!documents_find(&catalog->apps, *name) && !templates_fit(&catalog->app_templates, *name))
			documents_report_unknown(&catalog->apps, parser, links, "app", *name);
}

static void judge_shared_keys(const Catalog *catalog, Parser *parser, const Node *tree) {
	judge_variables(parser, node_get(tree, "variables"));
	judge_links(catalog, parser, node_get(tree, "apps"));
	for (size_t i = 0; i < N_ENTRY_SECTIONS; i++)
		NODE_FOR_EACH (entry, node_get(tree, entry_sections[i]))
			if (node_get(entry, "enable_if"))
				enable_if_judge(parser, node_get(entry, "enable_if"));
}

/* Its other keys are judged in the services that use it. */
static void judge_profile(const Catalog *catalog, Parser *parser, Node *tree) {
	Form form = {};

	for (const Field *field = identity_fields; field->name; field++)
		if (node_get(tree, field->name))
			field->type->parse(parser, node_get(tree, field->name), field,
					   (char *)&form + field->offset);
	judge_shared_keys(catalog, parser, tree);
}

static void judge_artifact(const Catalog *catalog, Parser *parser, const Node *tree, const Field *more) {
	Form form = {};
	const FieldSet sets[] = {
		{ identity_fields, &form }, { artifact_fields, &form }, { more, &form }, {}
	};

	fields_parse_sets(parser, tree, sets);
	parser_expect_entries(parser, node_get(tree, "preflight"));
	commands_judge_keys(parser, node_get(tree, "commands"));
	judge_shared_keys(catalog, parser, tree);
}

static void judge_lib(const Catalog *catalog, Parser *parser, Node *tree) {
	judge_artifact(catalog, parser, tree, NULL);
}

static void judge_app(const Catalog *catalog, Parser *parser, Node *tree) {
	judge_artifact(catalog, parser, tree, app_fields);
	if (node_get_text(tree, "version_from"))
		judge_links(catalog, parser, node_get(tree, "version_from"));
	if (node_get(tree, "version_match") && !document_find_command(tree, "version"))
		parser_error(parser, node_get(tree, "version_match"),
			     "this needs a 'version' command, under 'commands' or 'preflight'");
}

static void judge_patterns(const Catalog *catalog, Parser *parser, Node *tree) {
	Form form = {};
	Patterns patterns = {};
	const FieldSet sets[] = { { identity_fields, &form }, { patterns_fields, &form }, {} };

	if (!fields_parse_sets(parser, tree, sets))
		return;

	Node *analysis = node_new(parser->arena, NODE_MAP, tree->at);
	node_append(analysis, "rules", node_remove(tree, "rules"));
	field_type_analysis.parse(parser, analysis, &(Field){}, &patterns);
}

static void judge_each(const Catalog *catalog, Issues *issues, const char *kind, const Documents *documents,
		       Judge judge) {
	FOR_EACH (document, *documents) {
		AUTO(arena_free) Arena *scratch = arena_new();
		/* What is excused still counts as an error there, so only what is listed is taken over. */
		AUTO(issues_clear) Issues found = {};
		Parser parser = { scratch, &found, arena_format(scratch, "%s %s", kind, document->name) };
		Node *tree = node_copy(scratch, document->tree);

		mark_placeholders_spoiled(tree);
		judge(catalog, &parser, tree);
		FOR_EACH (issue, found)
			issues_add(issues, issue->severity, issue->scope, (Where){ issue->file, issue->line },
				   "%s", issue->message);
	}
}

typedef struct Walk {
	const Documents *apps;
	const char *key;
	Parser *parser;
	bool *is_under_way;
	unsigned *heights; /* of the longest chain that starts at each; 0 until it is known */
} Walk;

static unsigned measure(const Walk *walk, const Document *app, unsigned depth);

static unsigned follow(const Walk *walk, const Document *app, const Node *name, unsigned depth) {
	const Document *next = name && name->text ? documents_find(walk->apps, name->text) : NULL;

	if (!next)
		return 0;
	if (!walk->is_under_way[next - walk->apps->items])
		return measure(walk, next, depth + 1);
	walk->parser->scope = arena_format(walk->parser->arena, "app %s", app->name);
	parser_error(walk->parser, node_get(app->tree, walk->key), "a cycle: '%s' in turn leads to '%s'",
		     next->name, app->name);
	return 0;
}

static unsigned measure(const Walk *walk, const Document *app, unsigned depth) {
	const Node *links = node_get(app->tree, walk->key);
	size_t position = app - walk->apps->items;

	if (walk->heights[position] > 0 || depth > APP_DEPTH_MAX)
		return walk->heights[position];

	walk->is_under_way[position] = true;
	unsigned below = follow(walk, app, links, depth);
	NODE_FOR_EACH (name, links) {
		unsigned height = follow(walk, app, name, depth);
		below = MAX(below, height);
	}
	walk->is_under_way[position] = false;
	walk->heights[position] = below + 1;
	return below + 1;
}

static void judge_chains(const Documents *apps, Issues *issues, const char *key) {
	AUTO(arena_free) Arena *scratch = arena_new();
	Parser parser = { .arena = scratch, .issues = issues };
	const Walk walk = { apps, key, &parser, arena_alloc(scratch, apps->count, sizeof(bool)),
			    arena_alloc(scratch, apps->count, sizeof(unsigned)) };

	FOR_EACH (app, *apps) {
		if (measure(&walk, app, 0) <= APP_DEPTH_MAX)
			continue;
		parser.scope = arena_format(scratch, "app %s", app->name);
		parser_error(&parser, node_get(app->tree, key), "this leads through more than %d apps",
			     APP_DEPTH_MAX);
	}
}

void catalog_judge(const Catalog *catalog, Issues *issues) {
	judge_each(catalog, issues, "profile", &catalog->profiles, judge_profile);
	judge_each(catalog, issues, "trait", &catalog->traits, judge_profile);
	judge_each(catalog, issues, "app", &catalog->apps, judge_app);
	judge_each(catalog, issues, "lib", &catalog->libs, judge_lib);
	judge_each(catalog, issues, "patterns", &catalog->patterns, judge_patterns);
	judge_chains(&catalog->apps, issues, "apps");
	judge_chains(&catalog->apps, issues, "version_from");
}
