#include "config/global.h"

#include <unistd.h>

#include "base/io.h"
#include "base/text.h"
#include "build-info.h"
#include "config/variables.h"

const char *const init_choice_names[] = { "auto", "systemd", "openrc", NULL };
static const char *const emission_names[] = { "", "on_change", "every_cycle", NULL };

DECLARE_FIELD_TYPE(directories, Directories);

static const Field directory_fields[] = {
	{ FIELD(Directory, path, string), .required = true,
	  .doc = "Relative to the global file's directory." },
	{ FIELD(Directory, recursive, boolean), .doc = "Also read its subdirectories." },
	{},
};

static void parse_directory(Parser *parser, const Node *node, Directories *directories) {
	Directory directory = {};

	if (node->kind == NODE_MAP)
		fields_parse(parser, node, directory_fields, &directory);
	else if (node->kind != NODE_NULL && !streq(node->text, ""))
		field_type_string.parse(parser, node, directory_fields, &directory.path);

	if (directory.path && (ends_with(directory.path, ".local") || ends_with(directory.path, ".local/")))
		parser_error(parser, node, "a .local directory holds overrides and cannot be listed");
	else if (directory.path)
		*ARENA_PUSH(parser->arena, *directories) = directory;
}

static void parse_directories(Parser *parser, const Node *node, const Field *field, void *target) {
	if (node->kind != NODE_LIST) {
		parse_directory(parser, node, target);
		return;
	}
	NODE_FOR_EACH (item, node)
		parse_directory(parser, item, target);
}

const FieldType field_type_directories = { "directory or list", parse_directories };

static const Field path_fields[] = {
	{ FIELD(PathSettings, services, directories), .doc = "Where service files are." },
	{ FIELD(PathSettings, apps, directories), .doc = "Where your own apps are." },
	{ FIELD(PathSettings, notifiers, directories), .doc = "Where files of one notifier each are." },
	{ FIELD(PathSettings, watches, directories), .doc = "Where files of one host watch each are." },
	{ FIELD(PathSettings, storages, directories), .doc = "More directories of host watches." },
	{ FIELD(PathSettings, mounts, directories), .doc = "More directories of host watches." },
	{ FIELD(PathSettings, networks, directories), .doc = "More directories of host watches." },
	{ FIELD(PathSettings, templates, path), .fallback = SERMO_TEMPLATE_DIR,
	  .doc = "Where the templates of messages are." },
	{ FIELD(PathSettings, catalog, path), .fallback = SERMO_CATALOG_DIR, .doc = "Where profiles are." },
	{ FIELD(PathSettings, runtime, path), .fallback = SERMO_RUNTIME_DIR,
	  .doc = "Holds the locks and the private socket." },
	{ FIELD(PathSettings, state, path), .fallback = SERMO_STATE_DIR, .doc = "Holds the database." },
	{},
};

static const Field engine_fields[] = {
	{ FIELD(EngineSettings, backend, choice), .choices = init_choice_names, .fallback = "auto",
	  .doc = "The init system." },
	{ FIELD(EngineSettings, interval, duration), .fallback = "30s",
	  .doc = "Time between a service's cycles." },
	{ FIELD(EngineSettings, default_timeout, duration), .fallback = "10s",
	  .doc = "How long a check may run." },
	{ FIELD(EngineSettings, operation_timeout, duration), .fallback = "90s",
	  .doc = "How long an operation may take, not counting the init system's own jobs." },
	{ FIELD(EngineSettings, startup_delay, delay), .doc = "Wait before the first cycle." },
	{ FIELD(EngineSettings, max_parallel_checks, integer), .min = 1, .max = 4096, .fallback = "8",
	  .doc = "Checks that run at once; one that takes over 100 ms stops counting." },
	{ FIELD(EngineSettings, max_workers, integer), .min = 1, .max = 4096, .fallback = "256",
	  .doc = "Cap on all running checks, slow ones included." },
	{ FIELD(EngineSettings, state_cache_size, size), .min = 1, .fallback = "2M",
	  .doc = "SQLite's page cache." },
	{ FIELD(EngineSettings, artifact_interval, duration), .fallback = "5m",
	  .doc = "How often a path is examined for a change." },
	{ FIELD(EngineSettings, reap_own_strays, boolean), .fallback = "true",
	  .doc = "At start, send SIGTERM to leftovers in the daemon's own unit." },
	{ FIELD(EngineSettings, events, path),
	  .doc = "A file to which every event is appended, as a line of JSON." },
	{ FIELD(EngineSettings, retention_events, duration), .fallback = "2400h",
	  .doc = "How long the database keeps an event." },
	{ FIELD(EngineSettings, retention_1m, duration), .min = HOUR, .fallback = "3h",
	  .doc = "How long history is kept by the minute; at least 1h." },
	{ FIELD(EngineSettings, retention_5m, duration), .min = DAY, .fallback = "30h",
	  .doc = "How long history is kept in buckets of 5 minutes; at least 24h." },
	{ FIELD(EngineSettings, retention_1h, duration), .min = 7 * DAY, .fallback = "216h",
	  .doc = "How long history is kept by the hour; at least 168h." },
	{ FIELD(EngineSettings, retention_6h, duration), .min = 30 * DAY, .fallback = "2400h",
	  .doc = "How long history is kept in buckets of 6 hours; at least 720h." },
	{ FIELD(EngineSettings, retention_1d, duration), .min = 30 * DAY, .fallback = "8784h",
	  .doc = "How long history is kept by the day, with its incidents; at least 720h." },
	{ FIELD(EngineSettings, rollup_interval, duration), .min = MINUTE, .fallback = "5m",
	  .doc = "How often history is rolled up and pruned; at least 1m." },
	{ FIELD_ELSEWHERE("service_restart_notice"), .doc = "Notify when someone else restarts a service." },
	{ FIELD(EngineSettings, access, path),
	  .doc = "A file to which every command that changes something is appended, as a line of JSON." },
	{ FIELD(EngineSettings, diagnostics, path),
	  .doc = "A file to which the configuration's warnings and errors are appended, as a line of JSON." },
	{ FIELD(EngineSettings, diagnostics_interval, duration), .min = SECOND, .fallback = "1h",
	  .doc = "Time between those lines; at least 1s." },
	{ FIELD_NAMED("user_lookup", EngineSettings, user_lookup.method, choice),
	  .choices = lookup_method_names, .fallback = "auto",
	  .doc = "How the names of users and groups are resolved." },
	{ FIELD_NAMED("user_lookup_timeout", EngineSettings, user_lookup.timeout, duration),
	  .fallback = "250ms", .doc = "How long each run of getent may take." },
	{},
};

const Field emission_fields[] = {
	{ FIELD(EmissionSettings, events, choice), .choices = emission_names,
	  .doc = "Whether a firing rule logs once per episode, or in every cycle." },
	{ FIELD(EmissionSettings, notify, choice), .choices = emission_names,
	  .doc = "The same for the notifications of an alert." },
	{},
};

const Field global_fields[] = {
	{ FIELD_NESTED(Settings, paths, path_fields), .doc = "Where Sermo reads and writes." },
	{ FIELD_NESTED(Settings, engine, engine_fields), .doc = "Timing and limits of the daemon." },
	{ FIELD_NESTED(Settings, emission, emission_fields), .doc = "How often rules log." },
	{ FIELD(Settings, telegram_bot, telegram_bot), .fields = telegram_bot_fields,
	  .doc = "A Telegram bot that answers questions and changes nothing." },
	{ FIELD_ELSEWHERE("defaults"),
	  .doc = "What every service inherits; host watches take dry_run, clear_window and variables." },
	{ FIELD_ELSEWHERE("notifiers"), .doc = "Where messages can go, by name." },
	{ FIELD_ELSEWHERE("notify"), .doc = "The notifiers of a service or watch that names none." },
	{ FIELD_ELSEWHERE("security"), .doc = "Admits no key." },
	{ FIELD_ELSEWHERE("watches"), .doc = "Host watches, by name." },
	{ FIELD_NESTED(Settings, web, web_fields), .doc = "The dashboard, its API and the metrics." },
	{},
};

static void refuse_security_keys(Parser *parser, const Node *security) {
	if (!parser_expect_entries(parser, security))
		return;
	NODE_FOR_EACH (member, security)
		if (!node_is_extension(member))
			parser_error(parser, member,
				     "the safety rules always apply and cannot be configured");
}

static const char *absolute_path(Arena *arena, const char *path, const char *base) {
	char *result = path[0] == '/' ? arena_strdup(arena, path) : arena_format(arena, "%s/%s", base, path);

	for (size_t length = strlen(result); length > 1 && result[length - 1] == '/'; length--)
		result[length - 1] = '\0';
	return result;
}

static void complete_directories(Arena *arena, Directories *directories, const char *usual,
				 const char *base) {
	if (directories->count == 0)
		ARENA_PUSH(arena, *directories)->path = usual;
	FOR_EACH (directory, *directories)
		directory->path = absolute_path(arena, directory->path, base);
}

static void add_directories(Arena *arena, Directories *directories, const Directories *more,
			    const char *base) {
	FOR_EACH (directory, *more)
		*ARENA_PUSH(arena, *directories) =
			(Directory){ absolute_path(arena, directory->path, base), directory->recursive };
}

static void complete_paths(Arena *arena, PathSettings *paths, const char *file) {
	AUTO_FREE char *base = path_directory(file);

	complete_directories(arena, &paths->services, "services", base);
	complete_directories(arena, &paths->apps, "apps", base);
	complete_directories(arena, &paths->notifiers, "notifiers", base);
	complete_directories(arena, &paths->watches, "watches", base);
	add_directories(arena, &paths->watches, &paths->storages, base);
	add_directories(arena, &paths->watches, &paths->mounts, base);
	add_directories(arena, &paths->watches, &paths->networks, base);
	paths->templates = absolute_path(arena, paths->templates, base);
	paths->catalog = absolute_path(arena, paths->catalog, base);
	paths->runtime = absolute_path(arena, paths->runtime, base);
	paths->state = absolute_path(arena, paths->state, base);
}

char *global_file_path(const char *path) {
	AUTO(arena_free) Arena *arena = arena_new();
	AUTO_FREE char *working_directory = get_current_dir_name();

	return xstrdup(absolute_path(arena, path ?: SERMO_CONFIG_FILE, working_directory ?: "."));
}

Node *global_load(const Source *source, Parser *parser, const char *path, Settings *settings) {
	AUTO_FREE char *file = global_file_path(path);

	if (source->transcript)
		transcript_begin(source->transcript, file);
	Node *document = streq(file, SERMO_CONFIG_FILE) ? source_read_optional(source, file)
							: source_read(source, file);

	if (source->environment) {
		AUTO_FREE char *directory = path_directory(file);
		environment_load(source->environment, source,
				 absolute_path(source->arena, "sermo.env", directory));
	}

	/* These are substituted later, with their overrides and the variables that they may use. */
	static const char *const later[] = { "defaults", "notifiers", "watches", NULL };
	const Variables none = { .arena = source->arena, .environment = source->environment };
	NODE_FOR_EACH (section, document)
		if (table_index(later, section->key) < 0 && !node_is_extension(section))
			variables_substitute(&none, parser, section);

	/* Once without the file, so that a key with a bad value keeps its default. */
	fields_parse(parser, NULL, global_fields, settings);
	fields_parse(parser, document, global_fields, settings);
	refuse_security_keys(parser, node_get(document, "security"));
	const Node *interval = node_get(node_get(document, "engine"), "diagnostics_interval");
	if (interval && !node_get(interval->parent, "diagnostics"))
		parser_error(parser, interval, "this has no effect without 'diagnostics'");
	complete_paths(parser->arena, &settings->paths, file);
	return document;
}

/* Whatever stands after "KEY:" outside a comment, if it looks like an absolute path. */
static void scan_for_paths(char *text, const char *key, Strings *paths) {
	for (char *line; (line = strsep(&text, "\n"));) {
		line[strcspn(line, "#")] = '\0';
		const char *found = strstr(line, key);
		const char *rest = found ? found + strlen(key) : "";
		const char *path = rest + strspn(rest, "\"' \t:");

		if (*path == '/' && memchr(rest, ':', path - rest))
			strings_take(paths, xstrndup(path, strcspn(path, "\"' \t\r,}")));
	}
}

Strings global_guess_paths(const char *path, const char *key) {
	AUTO(arena_free) Arena *arena = arena_new();
	AUTO(issues_clear) Issues ignored = {};
	AUTO(environment_clear) Environment environment = {};
	AUTO(buffer_clear) Buffer text = {};
	const Source source = { .arena = arena, .issues = &ignored, .environment = &environment };
	Parser parser = { .arena = arena, .issues = &ignored, .scope = "global" };
	Settings settings = {};
	Strings paths = {};

	const Node *global = global_load(&source, &parser, path, &settings);
	if (!node_get(node_get(global, "paths"), key) && ignored.n_errors > 0 &&
	    source_read_bytes(&source, path ?: SERMO_CONFIG_FILE, true, &text) > 0)
		scan_for_paths(text.data, key, &paths);
	strings_add(&paths, streq(key, "state") ? settings.paths.state : settings.paths.runtime);
	return paths;
}

char *global_runtime_directory(const char *path) {
	AUTO(strings_clear) Strings paths = global_guess_paths(path, "runtime");

	return xstrdup(paths.items[0]);
}
