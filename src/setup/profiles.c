#include "setup/profiles.h"

#include "base/text.h"
#include "config/artifacts.h"
#include "init/init.h"
#include "setup/literal.h"

/* Added up, so that each outweighs all that follow. */
enum {
	RANK_UNIT = 8,
	RANK_EXECUTABLE = 4,
	RANK_NAME = 2,
	RANK_NO_TEMPLATE = 1,
};

struct Profiles {
	Arena *arena;
	UnitFinder *finder;
	Parser parser;
	Catalog catalog;
	Variables built_in;
	Resolver resolver;
	const char *unit; /* of the trial */
};

static const char *choose_unit(const Node *document, void *userdata) {
	const Profiles *profiles = userdata;

	return profiles->unit ? unit_stem(profiles->arena, profiles->unit) : NULL;
}

Profiles *profiles_load(const Existing *existing, UnitFinder *finder) {
	static const Documents no_services;
	Arena *arena = existing->arena;
	Profiles *profiles = ARENA_NEW(arena, Profiles);
	const CatalogRequest request = { .wants_all = true, .host = units_template_host(finder) };

	*profiles = (Profiles){
		.arena = arena,
		.finder = finder,
		.parser = existing->parser,
		.catalog = catalog_read(&existing->source, &existing->settings.paths, &request),
		.built_in = { arena, &existing->environment },
	};
	variables_add_host_facts(&profiles->built_in);
	variables_set(&profiles->built_in, "init", init_name(existing->backend));
	profiles->resolver = (Resolver){
		.defaults =
			resolver_check_defaults(&profiles->parser, node_get(existing->global, "defaults")),
		.catalog = &profiles->catalog,
		.services = &no_services,
		.built_in = &profiles->built_in,
		.choose_unit = choose_unit,
		.userdata = profiles,
		.artifacts = artifact_cache_new(arena, &profiles->catalog),
	};
	return profiles;
}

/* Unsubstituted. */
static Strings units_of(const Profiles *profiles, const Node *tree) {
	const Node *service = node_get(tree, "service") ?: node_get(tree, "name");

	if (node_is(service, NODE_MAP))
		service = node_get(service, init_name(profiles->finder->backend));
	return template_texts(profiles->arena, service);
}

Strings profiles_other_units(const Profiles *profiles) {
	Strings others = {};

	if (!streq(init_name(profiles->finder->backend), "systemd"))
		return others;
	FOR_EACH (profile, profiles->catalog.profiles) {
		const Strings units = units_of(profiles, profile->tree);
		FOR_EACH (unit, units)
			if ((ends_with(*unit, ".socket") || ends_with(*unit, ".target")) &&
			    !strings_contains(&others, *unit))
				strings_add_in(profiles->arena, &others, *unit);
	}
	return others;
}

static const Artifact *first_app(Profiles *profiles, const Node *tree) {
	const Artifacts apps =
		artifacts_linked(&profiles->resolver, profiles->arena, &profiles->parser, tree);

	return apps.count > 0 ? apps.items[0] : NULL;
}

/* That a program runs on Java does not make it Tomcat. */
static bool runs_app(const Program *program, const Artifact *app) {
	if (!program->head || !program->head->exe || !app || !app->binary ||
	    streq(node_get_text(app->tree, "category"), "runtime"))
		return false;

	AUTO_FREE char *binary = executable_resolve(app->binary);
	return streq(binary, program->head->exe);
}

/* A unit's name in a profile: text with the markers of its template, if any, and perhaps a variable at its
 * end. */
typedef struct UnitPattern {
	const Tokens *tokens;
	const char *text;
	const char *variable;
} UnitPattern;

static UnitPattern read_pattern(Arena *arena, const Tokens *tokens, const char *written) {
	const char *text = unit_stem(arena, written);
	const char *last = strrchr(text, '$');
	const char *name = last && ends_with(last, "}") ? after_prefix(last, "${") : NULL;
	const char *variable = name ? arena_strndup(arena, name, strlen(name) - 1) : NULL;

	if (!variable || marker_named(tokens, variable) != N_MARKERS)
		return (UnitPattern){ tokens, text };
	return (UnitPattern){ tokens, arena_strndup(arena, text, last - text), variable };
}

static bool match_unit(Arena *arena, const UnitPattern *pattern, const char *stem, MarkerValues *values,
		       Pair *variable) {
	if (!pattern->variable)
		return pattern_match(arena, pattern->tokens, pattern->text, PATTERN_NAME, stem, values);

	for (size_t length = 1; length < strlen(stem); length++) {
		AUTO_FREE char *start = xstrndup(stem, length);
		if (pattern_match(arena, pattern->tokens, pattern->text, PATTERN_NAME, start, values)) {
			*variable = (Pair){ pattern->variable, stem + length };
			return true;
		}
	}
	return false;
}

/* Whether the profile or template names that unit. */
static bool names_unit(const Profiles *profiles, const Node *tree, const Tokens *tokens, const char *stem,
		       MarkerValues *values, Pair *variable) {
	const Strings units = units_of(profiles, tree);

	FOR_EACH (unit, units) {
		const UnitPattern pattern = read_pattern(profiles->arena, tokens, *unit);
		if (pattern_covers(tokens, pattern.text, COVERS_VERSION) &&
		    match_unit(profiles->arena, &pattern, stem, values, variable))
			return true;
	}
	return false;
}

/* The catalog has not found them all: postgresql@16-other, say, beside postgresql@15-main. */
static void add_instances(Profiles *profiles, const char *stem) {
	Catalog *catalog = &profiles->catalog;

	FOR_EACH (template, catalog->profile_templates) {
		TemplateInstance instance = {};
		Pair variable;

		if (names_unit(profiles, template->tree, &template->tokens, stem, &instance.values,
			       &variable) &&
		    template_name_instance(template, &instance))
			templates_add_one(&catalog->profile_templates, &catalog->profiles, instance.name,
					  NEED_ANYWAY);
	}
}

/* NULL for an ordinary profile. */
static const CatalogTemplate *template_of(const Profiles *profiles, const Document *profile) {
	const char *file = node_get(profile->tree, "name")->at.file;

	FOR_EACH (template, profiles->catalog.profile_templates)
		if (streq(node_get(template->tree, "name")->at.file, file))
			return template;
	return NULL;
}

static Lead weigh(Profiles *profiles, const Document *profile, const Program *program, const char *stem) {
	const CatalogTemplate *template = template_of(profiles, profile);
	/* Its paths would be those of another instance. */
	bool is_one_of_many =
		template && (template->tokens.has[MARKER_INSTANCE] || template->tokens.has[MARKER_NUMBER]);
	Lead lead = { profile->name };

	lead.by_unit = stem && names_unit(profiles, profile->tree, &(Tokens){}, stem, &(MarkerValues){},
					  &lead.variable);
	if (lead.variable.name) {
		const char *usual = node_get_text(node_get(profile->tree, "variables"), lead.variable.name);
		if (!usual || streq(usual, lead.variable.value) || !literal_is_possible(lead.variable.value))
			lead.variable = (Pair){};
	}

	const Artifact *app = first_app(profiles, profile->tree);
	bool by_executable = runs_app(program, app);
	if (lead.by_unit || (by_executable && !is_one_of_many))
		lead.rank = lead.by_unit * RANK_UNIT + by_executable * RANK_EXECUTABLE +
			    streq(profile->name, lead.by_unit ? stem : app->name) * RANK_NAME +
			    !template * RANK_NO_TEMPLATE;
	return lead;
}

static int compare_leads(const void *a, const void *b) {
	const Lead *one = a;
	const Lead *other = b;

	return (int)other->rank - (int)one->rank ?: strcmp(one->profile, other->profile);
}

Leads profiles_find_leads(Profiles *profiles, const Program *program) {
	const char *stem = program->unit ? unit_stem(profiles->arena, program->unit) : NULL;
	Leads leads = {};

	if (stem)
		add_instances(profiles, stem);
	FOR_EACH (profile, profiles->catalog.profiles) {
		const Lead lead = weigh(profiles, profile, program, stem);
		if (lead.rank > 0)
			*ARENA_PUSH(profiles->arena, leads) = lead;
	}
	if (leads.count > 1)
		qsort(leads.items, leads.count, sizeof(Lead), compare_leads);
	return leads;
}

bool profiles_try(Profiles *profiles, const char *profile, const Pairs *variables, const char *unit,
		  Trial *ret) {
	Arena *arena = profiles->arena;
	const Where at = { .file = profile };
	Node *tree = node_new(arena, NODE_MAP, at);
	Node *overrides = node_new(arena, NODE_MAP, at);
	const Node own_name = { .kind = NODE_SCALAR, .text = profile };
	size_t errors_before = profiles->parser.issues->n_errors;
	Trial trial = {};

	FOR_EACH (variable, *variables)
		node_append(overrides, variable->name, node_new_scalar(arena, variable->value, at));
	node_append(tree, "uses", node_new_scalar(arena, profile, at));
	node_append(tree, "variables", overrides);

	Resolver resolver = profiles->resolver;
	resolver.used = &trial.variables;
	profiles->unit = unit;
	trial.tree = resolve_service(&resolver, arena, &profiles->parser, &(Document){ profile, tree });
	if (!trial.tree || profiles->parser.issues->n_errors > errors_before)
		return false;

	const Artifact *app = first_app(profiles, trial.tree);
	trial.binary = app ? app->binary : NULL;
	trial.unit =
		unit_choose(profiles->finder, &profiles->parser, node_get(trial.tree, "service") ?: &own_name)
			.unit;
	*ret = trial;
	return true;
}
