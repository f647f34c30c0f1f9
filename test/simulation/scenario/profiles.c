#include "scenario/profiles.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/io.h"
#include "base/text.h"
#include "chance.h"
#include "fakes/backend.h"
#include "fakes/runtime.h"
#include "sandbox.h"
#include "trace.h"

#define START ACTION_BIT(ACTION_START)
#define STOP ACTION_BIT(ACTION_STOP)
#define RESTART ACTION_BIT(ACTION_RESTART)
#define RELOAD ACTION_BIT(ACTION_RELOAD)

/* clang-format off */
static Setup setups[] = {
	{ { { .remedy = ACTION_RESTART, .preflight = true, .guard = STOP, .strict = true, .verify = true,
	      .cooldown = MINUTE, .killing = KILL_LISTED, .reaps = true, .reloads_by_signal = true },
	    { .strict = true, .killing = KILL_AUTO } } },
	{ { { .remedy = ACTION_RESTART, .cycles = 2, .guard = START | RESTART | RELOAD, .strict = true,
	      .cooldown = 10 * SECOND, .max_actions = 2, .killing = KILL_AUTO, .reaps = true },
	    { .remedy = ACTION_RESTART, .preflight = true, .cooldown = 30 * SECOND, .killing = KILL_AUTO } } },
	{ { { .remedy = ACTION_RESTART, .preflight = true, .cooldown = 5 * SECOND, .max_actions = 3,
	      .start_grace = 20 * SECOND },
	    { .absent = true } } },
	{ { { .remedy = ACTION_START, .preflight = true, .guard = START, .strict = true, .verify = true,
	      .cooldown = 20 * SECOND, .has_maintenance = true },
	    { .remedy = ACTION_RELOAD, .guard = RELOAD, .strict = true, .cooldown = 20 * SECOND,
	      .max_actions = 1, .reloads_by_signal = true } } },
	{ { { .remedy = ACTION_RESTART, .dry_run = true, .strict = true, .killing = KILL_LISTED },
	    { .remedy = ACTION_STOP, .strict = true, .guard = STOP, .killing = KILL_LISTED, .cascades = true } } },
	{ { { .absent = true },
	    { .remedy = ACTION_RESTART, .strict = true, .verify = true, .cooldown = 15 * SECOND,
	      .restarts_natively = true, .killing = KILL_AUTO } } },
	{ { { .remedy = ACTION_RESTART, .preflight = true, .guard = STOP, .cooldown = 20 * SECOND,
	      .killing = KILL_LISTED, .reaps = true, .cascades = true, .has_maintenance = true },
	    { .remedy = ACTION_START, .preflight = true, .guard = START | STOP, .strict = true,
	      .cooldown = 40 * SECOND, .start_grace = 10 * SECOND, .cascades = true } } },
};
/* clang-format on */

static void write_rules(FILE *file, const char *name, const Profile *profile) {
	fprintf(file, "rules:\n  tell: {type: alert, if: {failed: {check: works}}, "
		      "then: {action: alert, message: unwell}}\n");
	if (profile->remedy)
		fprintf(file,
			"  heal: {type: remediation, if: {failed: {check: works}}, for: {cycles: %u}, "
			"then: {action: %s}}\n",
			profile->cycles ?: 1, action_names[profile->remedy]);
	if (!profile->guard)
		return;

	fprintf(file, "  busy: {type: guard, if: {active: {file_exists: {path: /%s/busy}}}, blocks: [", name);
	for (Action action = ACTION_START; action_names[action]; action++)
		if (profile->guard & ACTION_BIT(action))
			fprintf(file, "%s, ", action_names[action]);
	fprintf(file, "], then: {action: block, message: it is busy}}\n");
}

static void write_processes(FILE *file, const Profile *profile) {
	fprintf(file, "processes:\n  workload: {exe: " WORKLOAD_EXE ", delegated: true}\n");
	if (profile->strict)
		fprintf(file, "  server: {exe: " SERVER_EXE ", user: '%d'}\n", SERVER_UID);
	if (profile->reaps)
		fprintf(file, "reap: {kill_only_if: {users: ['%d'], exe_any: [%s, %s, %s]}}\n", SERVER_UID,
			SERVER_EXE, HELPER_EXE, WORKLOAD_EXE);
	if (profile->reloads_by_signal)
		fprintf(file, "reload: {signal: HUP, when: always}\n");
}

static void write_stop_policy(FILE *file, const Profile *profile) {
	static const char *const values[] = {
		[KILL_NEVER] = "false", [KILL_LISTED] = "true", [KILL_AUTO] = "auto"
	};

	fprintf(file, "stop_policy:\n  force_kill: %s\n  kill_timeout: 200ms\n", values[profile->killing]);
	fprintf(file, "  graceful_timeout: %" PRIi64 "ms\n  term_timeout: %" PRIi64 "ms\n",
		GRACEFUL_TIMEOUT / MSEC, TERM_TIMEOUT / MSEC);
	if (profile->killing != KILL_AUTO)
		fprintf(file, "  kill_only_if: {users: ['%d'], exe_any: [%s, %s]}\n", SERVER_UID, SERVER_EXE,
			WORKLOAD_EXE);
}

static void write_holds(FILE *file, const Profile *profile) {
	fprintf(file, "dry_run: %s\nstart_grace: %" PRIi64 "s\n", profile->dry_run ? "true" : "false",
		profile->start_grace / SECOND);
	fprintf(file, "policy: {cooldown: %" PRIi64 "s, max_actions: %u, max_actions_window: %" PRIi64 "s}\n",
		(profile->cooldown ?: SECOND) / SECOND, profile->max_actions, BUDGET_WINDOW / SECOND);
	if (profile->has_maintenance)
		fprintf(file, "maintenance: [{from: '12:01', to: '12:02', timezone: UTC}]\n");
}

static void write_service(FILE *file, const char *name, const Profile *profile) {
	fprintf(file, "monitor: previous\npostflight_timeout: 1s\nsettle: 1s\n");
	if (profile->restarts_natively)
		fprintf(file, "restart_policy: {mode: native}\n");
	if (profile->cascades)
		fprintf(file, "also_apply: [%s]\n",
			unit_names[streq(name, unit_names[UNIT_DB]) ? UNIT_TWIN : UNIT_DB]);
	fprintf(file, "checks: {works: {type: file_exists, path: /%s/healthy, verify: %s}}\n", name,
		profile->verify ? "true" : "false");
	if (profile->preflight)
		fprintf(file, "preflight: {valid: {type: file_exists, path: /%s/valid}}\n", name);
	write_processes(file, profile);
	write_stop_policy(file, profile);
	write_holds(file, profile);
	write_rules(file, name, profile);
}

static FILE *create(const char *directory, const char *name) {
	AUTO_FREE char *path = xformat("%s/%s.yml", directory, name);
	FILE *file = make_directories(directory, 0700) < 0 ? NULL : fopen(path, "we");

	if (!file)
		err(EXIT_FAILURE, "cannot create %s", path);
	return file;
}

static void load(Setup *setup) {
	AUTO_FREE char *directory = xformat("%s/setup-%td", sandbox_directory(), setup - setups);
	AUTO_FREE char *services = xformat("%s/services", directory);
	AUTO_FREE char *path = xformat("%s/sermo.yml", directory);
	AUTO(issues_clear) Issues issues = {};

	FILE *file = create(directory, "sermo");
	fprintf(file, "engine: {interval: 10s, operation_timeout: 30s}\n");
	fprintf(file,
		"paths: {runtime: " RUNTIME_DIR ", state: /simulated/state, catalog: /simulated/catalog}\n");
	fclose(file);
	for (size_t i = 0; i < UNIT_COUNT; i++) {
		if (setup->profiles[i].absent)
			continue;
		file = create(services, unit_names[i]);
		write_service(file, unit_names[i], &setup->profiles[i]);
		fclose(file);
	}

	setup->generation = generation_load(&(LoadOptions){ .path = path, .backend = "none" }, &issues);
	FOR_EACH (issue, issues)
		warnx("%s", issue->text);
	if (!setup->generation)
		errx(EXIT_FAILURE, "the configuration in %s is invalid", directory);
	setup->generation->backend = &simulated_backend;
}

void setups_load(void) {
	for (size_t i = 0; i < COUNT(setups); i++)
		load(&setups[i]);
}

void setups_free(void) {
	for (size_t i = 0; i < COUNT(setups); i++)
		generation_unref(MOVE(setups[i].generation));
}

const Setup *setup_pick(void) {
	return &setups[chance_below(COUNT(setups))];
}

const Setup *setup_with_all(void) {
	return &setups[0];
}

const Setup *setup_of(const Generation *generation) {
	const Setup *setup = setups;

	while (setup->generation != generation)
		setup++;
	return setup;
}

void setup_trace(const Setup *setup) {
	for (size_t i = 0; tracing && i < UNIT_COUNT; i++) {
		AUTO_FREE char *text = NULL;
		size_t size;
		FILE *file = open_memstream(&text, &size);

		if (!setup->profiles[i].absent)
			write_service(file, unit_names[i], &setup->profiles[i]);
		fclose(file);
		trace("config", "%s.yml is %s\n%s", unit_names[i], size > 0 ? "now:" : "absent", text);
	}
}
