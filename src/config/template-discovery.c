/* Which instances of a template the host has, by its active units and its files. */

#include <fnmatch.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io.h"
#include "base/placeholders.h"
#include "base/text.h"
#include "config/template.h"
#include "config/variables.h"

#define INSTANCES_MAX 1000
#define RELEASE_SIZE_MAX ((size_t)64 * 1024)

/* Where instances are looked for. */
typedef struct Search {
	Strings paths;
	const Strings *suffixes;
	bool gives_binary;
} Search;

static bool expand_bindir(const char *name, Buffer *output, void *directory) {
	if (streq(name, "bindir"))
		buffer_puts(output, directory);
	return streq(name, "bindir");
}

static Strings with_bindir(Arena *arena, Strings paths) {
	Strings expanded = {};

	FOR_EACH (path, paths) {
		for (size_t i = 0; i < N_BIN_DIRECTORIES; i++) {
			AUTO_FREE char *text =
				placeholders_expand(*path, expand_bindir, (void *)bin_directories[i]);
			if (!strings_contains(&expanded, text))
				strings_add_in(arena, &expanded, text);
		}
	}
	return expanded;
}

/* The first path that exists once its markers are filled in, or NULL. */
static const char *first_existing(const CatalogTemplate *template, Strings paths,
				  const MarkerValues *values) {
	Arena *arena = template->arena;
	const Strings expanded = with_bindir(arena, paths);
	Strings filled = {};

	FOR_EACH (path, expanded)
		strings_add_in(arena, &filled, pattern_fill(arena, &template->tokens, *path, values));
	const char *chosen = candidates_choose(arena, &filled, PATH_ANYTHING);
	return access(chosen, F_OK) == 0 ? chosen : NULL;
}

static bool has_required(const CatalogTemplate *template, const MarkerValues *values) {
	return template->versions.require.count == 0 ||
	       first_existing(template, template->versions.require, values);
}

bool template_name_instance(const CatalogTemplate *template, TemplateInstance *instance) {
	instance->name =
		pattern_fill(template->arena, &template->tokens, template->pattern, &instance->values);
	/* A file's name must not bring a placeholder, or a wildcard, into the document. */
	return !name_problem(instance->name) && text_is_clean(instance->name) &&
	       !strpbrk(instance->name, "${}*?[% ");
}

static void add(CatalogTemplate *template, TemplateInstance instance) {
	if (template->found.count >= INSTANCES_MAX || !template_name_instance(template, &instance))
		return;
	FOR_EACH (earlier, template->found)
		if (streq(earlier->name, instance.name))
			return;
	if (has_required(template, &instance.values))
		*ARENA_PUSH(template->arena, template->found) = instance;
}

static bool expand_default(const char *name, Buffer *output, void *userdata) {
	const CatalogTemplate *template = userdata;
	const char *value = node_get_text(node_get(template->tree, "variables"), name);

	if (!value || marker_named(&template->tokens, name) != N_MARKERS)
		return false;
	buffer_puts(output, value);
	return true;
}

/* Returns whether any matched. */
static bool search_units(CatalogTemplate *template) {
	const TemplateHost *host = template->host;
	const Strings candidates = template_texts(
		template->arena, template_for_init(template, node_get(template->tree, "service")));
	bool has_matched = false;

	FOR_EACH (candidate, candidates) {
		AUTO_FREE char *pattern = placeholders_expand(*candidate, expand_default, template);

		if (!host->active_units || !pattern_covers(&template->tokens, pattern, COVERS_VERSION))
			continue;
		const bool lacks_suffix = streq(host->init, "systemd") && !ends_with(pattern, ".service");
		AUTO_FREE char *whole = xformat("%s%s", pattern, lacks_suffix ? ".service" : "");
		const Strings *units = host->active_units(host->userdata);
		FOR_EACH (unit, *units) {
			TemplateInstance instance = {};
			if (!pattern_match(template->arena, &template->tokens, whole, PATTERN_NAME, *unit,
					   &instance.values))
				continue;
			has_matched = true;
			add(template, instance);
		}
	}
	return has_matched;
}

static Search plan_search(const CatalogTemplate *template) {
	const bool is_borrowed = template->is_profile && template->from.count == 0 && template->app;
	const CatalogTemplate *owner = is_borrowed ? template->app : template;
	const Node *binary = node_get(node_get(owner->tree, "variables"), "binary");
	const bool by_binary = owner->from.count == 0 && !owner->is_profile;
	const Strings paths = with_bindir(template->arena,
					  by_binary ? template_texts(template->arena, binary) : owner->from);
	Search search = {
		.suffixes = template->versions.suffix.count > 0 ? &template->versions.suffix
								: &owner->versions.suffix,
		.gives_binary = !template->is_profile && (by_binary || !binary),
	};

	FOR_EACH (path, paths)
		if (pattern_covers(&template->tokens, *path, is_borrowed ? COVERS_VERSION : COVERS_ALL))
			strings_add_in(template->arena, &search.paths, *path);
	return search;
}

/* So /usr/bin/php8, a link to php8.2, is version 8.2. */
static void prefer_link_target(const CatalogTemplate *template, const char *pattern,
			       TemplateInstance *instance) {
	AUTO_FREE char *target = realpath(instance->file, NULL);
	AUTO_FREE char *components = xstrdup(pattern);

	while (target) {
		char *component = strrchr(components, '/');
		char *name = strrchr(target, '/');

		if (!component || !name)
			return;
		pattern_match(template->arena, &template->tokens, component, PATTERN_PATH, name,
			      &instance->values);
		*component = *name = '\0';
	}
}

static const char *cut_suffix(Arena *arena, const Strings *suffixes, const char *version) {
	for (size_t kept = 0; version[kept]; kept++)
		FOR_EACH (suffix, *suffixes)
			if (fnmatch(*suffix, version + kept, 0) == 0)
				return kept > 0 ? arena_strndup(arena, version, kept) : version;
	return version;
}

/* A JVM's directory is named by the major version, and its `release` file has the rest. */
static const char *refine_java_version(Arena *arena, const char *file, const char *version) {
	static const char tail[] = "/bin/java";
	static const char key[] = "\nJAVA_VERSION=";
	AUTO(buffer_clear) Buffer release = {};

	if (!ends_with(file, tail))
		return version;
	AUTO_FREE char *path = xformat("%.*s/release", (int)(strlen(file) - strlen(tail)), file);
	buffer_puts(&release, "\n");
	const char *line =
		read_foreign_file(path, RELEASE_SIZE_MAX, &release) >= 0 ? strstr(release.data, key) : NULL;
	if (!line)
		return version;

	const char *value = line + strlen(key) + (line[strlen(key)] == '"');
	const char *rest = after_prefix(value, version);
	return rest && (*rest == '.' || *rest == '_') ? arena_strndup(arena, value, strcspn(value, "\"\r\n"))
						      : version;
}

static void add_file(CatalogTemplate *template, const Search *search, const char *pattern, const char *file) {
	Arena *arena = template->arena;
	TemplateInstance instance = { .file = arena_strdup(arena, file),
				      .file_is_binary = search->gives_binary };
	const char **version = &instance.values.of[MARKER_VERSION];

	if (access(file, F_OK) < 0 ||
	    !pattern_match(arena, &template->tokens, pattern, PATTERN_PATH, file, &instance.values))
		return;
	prefer_link_target(template, pattern, &instance);
	if (*version)
		*version = refine_java_version(arena, file, cut_suffix(arena, search->suffixes, *version));
	add(template, instance);
}

static void search_files(CatalogTemplate *template) {
	static const MarkerValues wildcards = { { "*", "*", "*", "*" } };
	const Search search = plan_search(template);

	FOR_EACH (pattern, search.paths) {
		const char *wildcard = pattern_fill(template->arena, &template->tokens, *pattern, &wildcards);
		glob_t matches = {};

		if (glob(wildcard, 0, NULL, &matches) == 0)
			for (size_t i = 0; i < matches.gl_pathc; i++)
				add_file(template, &search, *pattern, matches.gl_pathv[i]);
		globfree(&matches);
	}
}

/* What the unversioned instance runs, whether or not there is to be one; or NULL. */
static const char *find_unversioned_file(const CatalogTemplate *template, const Search *search) {
	const Strings *current_from = &template->versions.current_from;

	if (current_from->count == 0)
		return first_existing(template, search->paths, &(MarkerValues){});

	const Strings first = with_bindir(template->arena, (Strings){ current_from->items, 1 });
	return candidates_choose(template->arena, &first, PATH_ANYTHING);
}

bool template_find_unversioned(const CatalogTemplate *template, TemplateInstance *ret) {
	const Search search = plan_search(template);

	*ret = (TemplateInstance){ .name = template->stem, .is_unversioned = true };
	if (!template->allows_unversioned)
		return false;
	ret->file = find_unversioned_file(template, &search);
	ret->file_is_binary = ret->file && !template->is_profile &&
			      (search.gives_binary || template->versions.current_from.count > 0);
	return ret->file && has_required(template, &ret->values);
}

const TemplateInstances *template_discover(CatalogTemplate *template) {
	TemplateInstance unversioned;

	if (template->is_discovered)
		return &template->found;
	template->is_discovered = true;
	if (template->is_profile && search_units(template))
		return &template->found;

	search_files(template);
	if (template_find_unversioned(template, &unversioned))
		*ARENA_PUSH(template->arena, template->found) = unversioned;
	return &template->found;
}

bool template_is_current(const CatalogTemplate *template, const TemplateInstance *instance) {
	if (!instance->file || instance->is_unversioned)
		return false;

	const Search search = plan_search(template);
	const Strings binaries = template_texts(template->arena, template->stem_binary);
	return path_is_same_file(instance->file, find_unversioned_file(template, &search)) ||
	       path_is_same_file(instance->file, first_existing(template, binaries, &(MarkerValues){}));
}
