#include "model/generation.h"

#include <inttypes.h>

#include "base/text.h"
#include "config/resolve.h"
#include "init/init.h"
#include "model/build.h"
#include "model/catalog.h"
#include "model/units.h"
#include "systemd/systemd.h"

typedef struct Load {
	Generation *generation;
	const LoadOptions *options;
	Issues *issues;
	Resolver resolver;
	UnitFinder *finder;
	const Documents *services;
	Hashmap *by_unit;

	/* Of the service that is being loaded. */
	Parser *parser;
	const Document *document;
	UnitChoice unit;
	Variables variables;
	bool has_dropped;
} Load;

static const char *choose_unit(const Node *resolving, void *userdata) {
	Load *load = userdata;
	const Node own_name = { .kind = NODE_SCALAR,
				.text = load->document->name,
				.at = load->document->tree->at };

	load->unit = (UnitChoice){};
	if (node_get(resolving, "control"))
		return NULL;
	load->unit = unit_choose(load->finder, load->parser, node_get(resolving, "service") ?: &own_name);
	return load->unit.written;
}

/* Locks and policies belong to a service, so two services on one unit would not see each other's. */
static void warn_of_shared_unit(Load *load, const ServiceSpec *spec) {
	const char *key = spec->control ? arena_format(load->generation->arena, "/%" PRIx64,
						       spec->control->action.fingerprint)
					: spec->unit;
	const char *other = hashmap_get(load->by_unit, key);

	if (!spec->enabled || !(load->generation->backend || spec->control))
		return;
	if (other)
		parser_warning(
			load->parser, load->document->tree,
			"%s is also supervised as '%s'; a lock or guard on one does not hold back the other",
			spec->unit, other);
	hashmap_set(load->by_unit, key, (void *)spec->name);
}

/* The keys that name other units and other services. */
static void link_others(Load *load, const Node *resolved, ServiceSpec *spec) {
	const Node *also_service = node_get(resolved, "also_service");

	if (also_service && also_service->kind != NODE_NULL && !spec->control)
		spec->companions = units_list(load->finder, load->parser, also_service);
	if (strings_contains(&spec->companions, spec->unit))
		parser_error(load->parser, also_service, "%s is the service's own unit", spec->unit);

	FOR_EACH (name, spec->also_apply)
		if (!documents_find(load->services, *name))
			documents_report_unknown(load->services, load->parser,
						 node_get(resolved, "also_apply"), "service", *name);
}

/* A service that is named like its profile answers to the profile's other names too. */
static void adopt_aliases_of_profile(Load *load, ServiceSpec *spec) {
	const char *uses = node_get_text(load->document->tree, "uses");
	const Document *profile =
		uses ? documents_find_by_name_or_alias(&load->resolver.catalog->profiles, uses) : NULL;
	const Node *aliases =
		profile && streq(profile->name, spec->name) ? node_get(profile->tree, "aliases") : NULL;

	if (aliases && aliases->kind != NODE_NULL)
		field_type_strings.parse(load->parser, aliases, &(Field){}, &spec->profile_aliases);
}

static bool is_for_openrc(const Load *load, const Node *service, const ServiceSpec *spec) {
	if (streq(init_name(load->generation->backend), "openrc") && spec->unit)
		return true;
	return service && service->kind == NODE_MAP && node_get(service, "openrc") &&
	       !node_get(service, "systemd");
}

/* wirings_read() has judged the service's own `systemd` key, if this host has a use for it. */
static void judge_systemd_key(Load *load, const Node *resolved) {
	const Node *section = node_get(resolved, "systemd");
	const char *own_file = load->document->tree->at.file;

	if (section && load->generation->backend != &systemd_backend) {
		wiring_check_form(load->parser, section);
		parser_warning(load->parser, section, "this has no effect with the backend %s",
			       init_name(load->generation->backend));
		return;
	}
	NODE_FOR_EACH (member, section)
		if (!node_get(node_get(load->document->tree, "systemd"), member->key))
			parser_error(
				load->parser, member,
				"the generator follows neither 'uses' nor 'clone', so this belongs in %s",
				own_file);
}

static void warn_of_disabled_awaited(Load *load) {
	FOR_EACH (wiring, load->generation->wirings) {
		const Node *section =
			node_get(documents_find(load->services, wiring->service)->tree, "systemd");
		load->parser->scope = wiring->service;
		FOR_EACH (awaited, wiring->wait_for) {
			const ServiceSpec *spec = generation_find(load->generation, awaited->service);
			if (spec && !spec->enabled)
				parser_warning(
					load->parser, node_get(section, "wait_for"),
					"%s has 'enabled: false' and is never healthy, so %s cannot start",
					spec->name, wiring->unit);
		}
	}
}

static Build begin_build(const Load *load, Arena *scratch) {
	return (Build){
		.parser = load->parser,
		.scratch = scratch,
		.settings = &load->generation->settings,
		.notifying = &load->generation->notifying,
		.resolver = &load->resolver,
		.watches = &load->generation->watches,
	};
}

static void observe(const Load *load, const Document *document, const ServiceSpec *spec, const Node *tree) {
	/* The stand-in of judge_defaults_alone() is nobody's service. */
	if (load->options->observe && (!spec || load->services->count > 0))
		load->options->observe(&(Resolved){ document->name, spec, tree, &load->variables },
				       load->options->userdata);
}

/* Returns whether there is a service to supervise. */
static bool load_service(Load *load, const Document *document, ServiceSpec *spec) {
	AUTO(arena_free) Arena *scratch = arena_new();
	Arena *arena = load->generation->arena;
	size_t errors_before = load->issues->n_errors;
	size_t watches_before = load->generation->watches.count;

	*load->parser = (Parser){ .arena = arena, .issues = load->issues, .scope = document->name };
	load->document = document;
	const Node *resolved = resolve_service(&load->resolver, scratch, load->parser, document);
	if (!resolved)
		return false;

	const Wiring *wiring = wirings_find(&load->generation->wirings, document->name);
	*spec = (ServiceSpec){ .name = arena_strdup(arena, document->name),
			       .unit = load->unit.unit,
			       .gate = wiring && wiring->gate };
	Build build = begin_build(load, scratch);
	build.spec = spec;
	build.for_openrc = is_for_openrc(load, node_get(resolved, "service"), spec);
	build_service(&build, resolved);
	adopt_aliases_of_profile(load, spec);
	link_others(load, resolved, spec);
	judge_systemd_key(load, resolved);
	observe(load, document, spec, resolved);

	if (!spec->unit && load->issues->n_errors == errors_before)
		parser_warning(load->parser, node_get(resolved, "service"),
			       "no unit is named for %s, so '%s' is skipped",
			       init_name(load->generation->backend), spec->name);
	if (!spec->unit)
		load->generation->watches.count = watches_before;
	return spec->unit;
}

/* A mistake in an entry that is off today would otherwise show on the day when its file turns it on. */
static void judge_dropped_entries(const Load *load, const Document *document) {
	AUTO(arena_free) Arena *arena = arena_new();
	AUTO(issues_clear) Issues issues = {};
	Generation generation = *load->generation;
	Load trial = *load;
	Parser parser;
	ServiceSpec ignored;

	generation.arena = arena;
	generation.watches = (WatchSpecs){};
	trial.generation = &generation;
	trial.issues = &issues;
	trial.parser = &parser;
	trial.resolver.userdata = &trial;
	trial.resolver.keeps_dropped = true;
	load_service(&trial, document, &ignored);

	FOR_EACH (issue, issues)
		if (issue->severity == SEVERITY_ERROR)
			issues_add(load->issues, SEVERITY_ERROR, issue->scope,
				   (Where){ issue->file, issue->line }, "%s", issue->message);
}

/* `defaults` is judged as a part of each service. Without one, an empty service stands in. */
static void judge_defaults_alone(Load *load, Arena *trees, const Node *global) {
	const Document empty = { .name = "global", .tree = node_new(trees, NODE_MAP, global->at) };
	UnitFinder none = {};
	UnitFinder *finder = load->finder;
	ServiceSpec ignored;

	load->finder = &none;
	load_service(load, &empty, &ignored);
	load->finder = finder;
}

static int compare_watches(const void *a, const void *b) {
	return strcmp(((const WatchSpec *)a)->name, ((const WatchSpec *)b)->name);
}

static void load_watch(Load *load, const Document *document) {
	AUTO(arena_free) Arena *scratch = arena_new();
	AUTO(issues_clear) Issues ignored = {};
	WatchSpecs *watches = &load->generation->watches;
	size_t count_before = watches->count;
	Parser parser = { .arena = load->generation->arena, .issues = load->issues, .scope = "global" };
	Build build = begin_build(load, scratch);

	const Node *resolved = resolve_watch(&load->resolver, scratch, &parser, document);
	if (!resolved)
		return;
	observe(load, document, NULL, resolved);
	/* One that is turned off may be unfinished. It is listed only if it would work. */
	if (node_boolean(node_get(resolved, "enabled")) == false)
		parser.issues = &ignored;
	build.parser = &parser;
	build_watch(&build, resolved, document->name);
	if (ignored.n_errors > 0)
		watches->count = count_before;
}

static void load_watches(Load *load, const Documents *documents) {
	WatchSpecs *watches = &load->generation->watches;

	FOR_EACH (document, *documents)
		load_watch(load, document);
	if (watches->count > 1)
		qsort(watches->items, watches->count, sizeof(WatchSpec), compare_watches);
	for (size_t i = 1; i < watches->count; i++) {
		const WatchSpec *watch = &watches->items[i];
		if (streq(watch->name, watch[-1].name))
			issues_add(load->issues, SEVERITY_ERROR, "global", watch->at,
				   "the name '%s' is already taken by a watch in %s", watch->name,
				   watch[-1].at.file);
	}
}

static void load_targets(Generation *generation, const LoadOptions *options, const Source *source,
			 const Node *global) {
	AUTO(unit_finder_clear) UnitFinder finder = { .backend = generation->backend };
	AUTO(hashmap_clear) Hashmap by_unit = {};
	const PathSettings *paths = &generation->settings.paths;
	const Documents services = documents_read_services(source, paths);
	const CatalogRequest request = { .services = &services, .host = units_template_host(&finder) };
	const Catalog catalog = catalog_read(source, paths, &request);
	const Documents watches = documents_read_watches(source, paths, global);
	Parser parser = { .arena = source->arena, .issues = source->issues, .scope = "global" };
	Variables built_in = { .arena = source->arena, .environment = source->environment };

	catalog_judge(&catalog, source->issues);
	documents_judge_aliases(&services, source);
	variables_add_host_facts(&built_in);
	variables_set(&built_in, "init", init_name(generation->backend));
	Load load = {
		.generation = generation,
		.options = options,
		.issues = source->issues,
		.resolver = { resolver_check_defaults(&parser, node_get(global, "defaults")), &catalog,
			      &services, &built_in, choose_unit, &load,
			      artifact_cache_new(source->arena, &catalog), &load.variables },
		.finder = &finder,
		.services = &services,
		.by_unit = &by_unit,
		.parser = &parser,
	};

	load.resolver.has_dropped = &load.has_dropped;
	if (services.count == 0)
		judge_defaults_alone(&load, source->arena, global);
	generation->is_configured = services.count > 0 || watches.count > 0;
	if (generation->backend == &systemd_backend)
		generation->wirings = wirings_read(generation->arena, source->issues, &services);
	generation->services.items = arena_alloc(generation->arena, services.count, sizeof(ServiceSpec));
	FOR_EACH (document, services) {
		ServiceSpec *spec = &generation->services.items[generation->services.count];
		const size_t errors_before = source->issues->n_errors;

		load.has_dropped = false;
		const bool is_supervised = load_service(&load, document, spec);
		if (load.has_dropped && source->issues->n_errors == errors_before)
			judge_dropped_entries(&load, document);
		if (!is_supervised)
			continue;
		warn_of_shared_unit(&load, spec);
		generation->services.count++;
	}
	warn_of_disabled_awaited(&load);
	load_watches(&load, &watches);
}

Generation *generation_load(const LoadOptions *options, Issues *issues) {
	AUTO(generation_unref) Generation *generation = NEW(Generation);
	AUTO(arena_free) Arena *trees = arena_new();
	AUTO(environment_clear) Environment environment = { .may_be_denied = options->only_judges };
	const Platform platform = platform_detect();
	const Source source = { .platform = &platform,
				.arena = trees,
				.issues = issues,
				.root_only = options->root_only,
				.environment = &environment,
				.transcript = options->transcript,
				.replay = options->replay,
				.proposals = options->proposals };
	size_t errors_before = issues->n_errors;
	Error error;

	generation->n_references = 1;
	generation->arena = arena_new();
	Parser parser = { .arena = generation->arena, .issues = issues, .scope = "global" };
	const Node *global = global_load(&source, &parser, options->path, &generation->settings);
	user_lookup_set(generation->settings.engine.user_lookup);
	if (global) {
		if (init_select(options->backend, generation->settings.engine.backend, &generation->backend,
				&error) < 0)
			parser_error(&parser, node_get(node_get(global, "engine"), "backend"), "%s",
				     error.message);
		web_load_credentials(&parser, &source, node_get(global, "web"), &generation->settings.web);
		generation->notifiers = notifiers_load(&parser, &source, &generation->settings.paths, global);
		generation->notifying = notifying_parse(&parser, global, &generation->notifiers);
		load_targets(generation, options, &source, global);
	}

	if (options->transcript)
		transcript_end(options->transcript);
	issues_sort(issues);
	return issues->n_errors == errors_before ? MOVE(generation) : NULL;
}

Generation *generation_ref(Generation *generation) {
	generation->n_references++;
	return generation;
}

void generation_unref(Generation *generation) {
	if (!generation || --generation->n_references > 0)
		return;
	arena_free(generation->arena);
	free(generation);
}

static int compare_name(const void *name, const void *spec) {
	return strcmp(name, ((const ServiceSpec *)spec)->name);
}

const char *generation_backend_name(const Generation *generation, const ServiceSpec *spec) {
	return spec && spec->control ? control_backend_name(spec->control) : init_name(generation->backend);
}

const ServiceSpec *generation_find(const Generation *generation, const char *name) {
	return bsearch(name, generation->services.items, generation->services.count, sizeof(ServiceSpec),
		       compare_name);
}

const ServiceSpec *generation_find_by_alias(const Generation *generation, const char *alias) {
	FOR_EACH (spec, generation->services)
		if (strings_contains(&spec->aliases, alias))
			return spec;
	FOR_EACH (spec, generation->services)
		if (strings_contains(&spec->profile_aliases, alias))
			return spec;
	return NULL;
}

static const WatchSpec *find_watch_of_rule(const Generation *generation, const char *name) {
	for (const char *colon = name; (colon = strchr(colon, ':')); colon++) {
		AUTO_FREE char *service = xstrndup(name, colon - name);
		const ServiceSpec *spec = generation_find(generation, service);

		for (size_t i = 0; spec && i < spec->rules.count; i++)
			if (spec->rules.items[i].watch && streq(spec->rules.items[i].name, colon + 1))
				return spec->rules.items[i].watch;
	}
	return NULL;
}

const WatchSpec *generation_find_watch(const Generation *generation, const char *name) {
	const WatchSpecs *watches = &generation->watches;
	const WatchSpec key = { .name = name };
	const WatchSpec *found = watches->count > 0 ? bsearch(&key, watches->items, watches->count,
							      sizeof key, compare_watches)
						    : NULL;

	return found ?: find_watch_of_rule(generation, name);
}

char *generation_describe(const Generation *generation) {
	size_t n_services = generation->services.count;
	size_t n_watches = generation->watches.count;
	Buffer text = {};

	buffer_printf(&text, "%zu service%s", n_services, n_services == 1 ? "" : "s");
	if (n_watches > 0)
		buffer_printf(&text, " and %zu watch%s", n_watches, n_watches == 1 ? "" : "es");
	return buffer_take(&text);
}
