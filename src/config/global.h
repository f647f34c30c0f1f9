#pragma once

/* The global file, sermo.yml. */

#include "base/user-lookup.h"
#include "config/environment.h"
#include "config/field.h"
#include "config/telegram.h"
#include "config/web.h"

typedef enum InitChoice {
	INIT_AUTO,
	INIT_SYSTEMD,
	INIT_OPENRC,
} InitChoice;

extern const char *const init_choice_names[];

typedef enum Emission {
	EMISSION_INHERITED,
	EMISSION_ON_CHANGE,
	EMISSION_EVERY_CYCLE,
} Emission;

typedef struct EmissionSettings {
	Emission events;
	Emission notify;
} EmissionSettings;

extern const Field emission_fields[];
extern const Field global_fields[];

typedef struct Directory {
	const char *path;
	bool recursive;
} Directory;

typedef struct Directories {
	Directory *items;
	size_t count;
} Directories;

typedef struct PathSettings {
	Directories services;
	Directories apps;
	Directories notifiers;
	Directories watches; /* with those of the three below */
	Directories storages;
	Directories mounts;
	Directories networks;
	const char *templates;
	const char *catalog;
	const char *runtime;
	const char *state;
} PathSettings;

typedef struct EngineSettings {
	InitChoice backend;
	usec_t interval;
	usec_t default_timeout;
	usec_t operation_timeout;
	usec_t startup_delay;
	usec_t artifact_interval;
	bool reap_own_strays;
	int64_t max_parallel_checks;
	int64_t max_workers;
	int64_t state_cache_size;
	const char *events;
	const char *access;
	const char *diagnostics;
	usec_t diagnostics_interval;
	UserLookup user_lookup;
	usec_t retention_events;
	usec_t retention_1m;
	usec_t retention_5m;
	usec_t retention_1h;
	usec_t retention_6h;
	usec_t retention_1d;
	usec_t rollup_interval;
} EngineSettings;

typedef struct Settings {
	PathSettings paths;
	EngineSettings engine;
	EmissionSettings emission;
	BotSettings telegram_bot;
	WebSettings web;
} Settings;

/*
 * Reads the global file, the built-in one if `path` is NULL, which alone may be missing. `settings`
 * lives in the parser's arena and is complete even after errors. Returns the file's tree, which lives
 * in the source's, or NULL if it could not be read.
 */
Node *global_load(const Source *source, Parser *parser, const char *path, Settings *settings);

/* The absolute form of --config, which may be NULL. */
char *global_file_path(const char *path);
/* What `paths.state` or `paths.runtime` may be, the likeliest first, even if the file is no longer YAML. */
Strings global_guess_paths(const char *path, const char *key);
/* Just `paths.runtime`, for a client: the default if the file cannot be read or does not say. */
char *global_runtime_directory(const char *path);
