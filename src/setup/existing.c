#include "setup/existing.h"

#include <unistd.h>

#include "base/io.h"
#include "base/text.h"
#include "config/documents.h"
#include "config/yaml.h"
#include "init/init.h"
#include "terminal/output.h"

#define ERRORS_SHOWN 10

/* What the loader shows lasts only for the call, strings included. */
static const Node *keep_tree(Arena *arena, const Node *tree) {
	AUTO(buffer_clear) Buffer encoded = {};

	node_encode(tree, &encoded);
	return node_decode(arena, &(Wire){ arena_copy(arena, encoded.data, encoded.size), encoded.size });
}

static void observe(const Resolved *resolved, void *userdata) {
	Existing *existing = userdata;
	Arena *arena = existing->arena;
	const ServiceSpec *spec = resolved->service;
	Configured *configured = ARENA_PUSH(arena, existing->configured);

	configured->name = arena_strdup(arena, resolved->name);
	configured->tree = keep_tree(arena, resolved->tree);
	configured->is_service = spec;
	if (!spec)
		return;
	if (!node_get(resolved->tree, "control"))
		configured->unit = arena_strdup(arena, spec->unit);
	FOR_EACH (unit, spec->companions)
		strings_add_in(arena, &configured->companions, *unit);
	FOR_EACH (alias, spec->aliases)
		strings_add_in(arena, &existing->names, *alias);
}

static const char *read_author(Arena *arena, const char *file) {
	AUTO(buffer_clear) Buffer content = {};

	read_file(file, YAML_SIZE_MAX, &content);
	const char *command = after_prefix(buffer_text(&content), GENERATED_MARK);
	return command ? arena_strndup(arena, command, strcspn(command, ".\n")) : NULL;
}

/* The documents include those that `enable_if` drops, whose names are taken all the same. */
static void note_documents(Existing *existing, Documents documents, bool are_services) {
	FOR_EACH (document, documents)
		strings_add_in(existing->arena, &existing->names, document->name);
	FOR_EACH (configured, existing->configured) {
		const Document *document = documents_find(&documents, configured->name);
		if (!document || configured->is_service != are_services)
			continue;
		configured->file = document->tree->at.file;
		/* A watch may also stand in the main file. */
		if (!streq(configured->file, existing->main_file))
			configured->author = read_author(existing->arena, configured->file);
	}
}

static void read_notifiers(Existing *existing) {
	const PathSettings *paths = &existing->settings.paths;
	const Documents defined = documents_read_notifiers(&existing->source, paths, existing->global);

	existing->notifiers = notifiers_load(&existing->parser, &existing->source, paths, existing->global);
	existing->notifies_by_default =
		notifying_parse(&existing->parser, existing->global, &existing->notifiers).by_default.count >
		0;
	FOR_EACH (notifier, existing->notifiers)
		if (notifier->is_active && documents_find(&defined, notifier->name))
			strings_add_in(existing->arena, &existing->defined_notifiers, notifier->name);
}

/* The loader yields nothing if any value lacks its secret, so the settings are read apart from it. */
static void read_settings(Existing *existing) {
	const Source *source = &existing->source;
	const PathSettings *paths = &existing->settings.paths;

	existing->global = global_load(source, &existing->parser, existing->main_file, &existing->settings);
	init_select(existing->load.backend, existing->settings.engine.backend, &existing->backend, NULL);
	note_documents(existing, documents_read_services(source, paths), true);
	note_documents(existing, documents_read_watches(source, paths, existing->global), false);
	read_notifiers(existing);
}

static bool run_loader(const Existing *existing, LoadOptions options, Issues *issues) {
	AUTO(arena_free) Arena *arena = arena_new();
	const Proposals changes = options.proposals;

	/* Of two proposals for one file, the first counts. */
	options.proposals = (Proposals){};
	FOR_EACH (change, changes)
		*ARENA_PUSH(arena, options.proposals) = *change;
	if (access(existing->main_file, F_OK) < 0 && errno == ENOENT)
		*ARENA_PUSH(arena, options.proposals) = (Proposal){ existing->main_file, "" };
	generation_unref(generation_load(&options, issues));
	return issues->n_errors == issues->n_excused;
}

Existing *existing_load(const LoadOptions *options) {
	Existing *existing = NEW(Existing);
	Arena *arena = existing->arena = arena_new();
	AUTO_FREE char *main_file = global_file_path(options->path);
	AUTO(issues_clear) Issues issues = {};

	existing->main_file = arena_strdup(arena, main_file);
	existing->lacks_main_file = access(main_file, F_OK) < 0 && errno == ENOENT;
	existing->load = *options;
	existing->load.only_judges = true;
	existing->platform = platform_detect();
	existing->environment.may_be_denied = true;
	existing->parser = (Parser){ .arena = arena, .issues = &existing->ignored, .scope = "global" };
	existing->source = (Source){ .arena = arena,
				     .issues = &existing->ignored,
				     .environment = &existing->environment,
				     .platform = &existing->platform };

	LoadOptions observed = existing->load;
	observed.observe = observe;
	observed.userdata = existing;
	if (!run_loader(existing, observed, &issues)) {
		AUTO_FREE char *errors = issues_describe_errors(&issues, ERRORS_SHOWN);
		existing->errors = arena_strdup(arena, errors);
	}
	read_settings(existing);
	return existing;
}

void existing_free(Existing *existing) {
	if (!existing)
		return;
	issues_clear(&existing->ignored);
	environment_clear(&existing->environment);
	arena_free(existing->arena);
	free(existing);
}

bool existing_judge(const Existing *existing, const Proposals *proposals, Issues *issues) {
	LoadOptions options = existing->load;

	options.proposals = *proposals;
	return run_loader(existing, options, issues);
}

int existing_refuse(const Existing *existing) {
	fail(EXIT_CONFIG, "the configuration is invalid, so nothing can be added to it:\n%s",
	     existing->errors);
	hint("correct that, and test it with 'sermoctl config validate'");
	return EXIT_CONFIG;
}
