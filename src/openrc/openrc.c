#include "openrc/openrc.h"

#include <limits.h>

#include "base/io.h"
#include "base/text.h"
#include "openrc/internal.h"
#include "openrc/launch.h"
#include "openrc/layout.h"
#include "process/command.h"

#define ALPHANUMERIC "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

/* The name becomes part of paths and an argument of openrc-run. */
static char *unit_name(const char *name) {
	/* So that one configuration serves both init systems. */
	size_t length = strlen(name) - (ends_with(name, ".service") ? strlen(".service") : 0);

	if (strspn(name, ALPHANUMERIC "_") == 0 || name[strspn(name, ALPHANUMERIC "_-.:@+")] ||
	    length > NAME_MAX)
		return NULL;
	return xstrndup(name, length);
}

/* There is no connection to keep. */
static int inspector_open(Inspector **ret, Error *error) {
	*ret = NULL;
	return 0;
}

static void inspector_close(Inspector *inspector) {
}

static Verdict ask_script(const char *unit, const Script *script) {
	AUTO(command_result_clear) CommandResult result = {};
	AUTO(strings_clear) Strings argv = {};

	strings_take(&argv, xformat("%s/%s", script->directory, unit));
	strings_add(&argv, "status");
	const Command command = { .argv = &argv, .deadline = clock_now() + SCRIPT_STATUS_TIMEOUT };
	if (command_run(&command, &result, NULL) < 0 || result.end != COMMAND_EXITED)
		return VERDICT_NONE;
	return script_verdict(script, result.code);
}

static int inspect(Inspector *inspector, const char *unit, UnitState *ret, Error *error) {
	AUTO(reading_clear) Reading reading = state_read(unit, &(Trail){});

	if (reading.wants_verdict && script_may_be_asked()) {
		const Trail trail = { .run.verdict = ask_script(unit, &reading.script) };
		reading_clear(&reading);
		reading = state_read(unit, &trail);
	}
	*ret = MOVE(reading.unit);
	return 0;
}

static int list_active(Inspector *inspector, Strings *units, Error *error) {
	static const char *const states[] = { "started", "starting" };

	for (size_t i = 0; i < COUNT(states); i++) {
		AUTO_FREE char *directory = openrc_path(STATE_DIR "/%s", states[i]);
		AUTO(strings_clear) Strings names = {};

		int r = list_directory(directory, &names);
		if (r < 0 && r != -ENOENT)
			return error_set_errno(error, r, "cannot list %s", directory);
		FOR_EACH (name, names)
			strings_add(units, *name);
	}
	return 0;
}

static char *find_pidfile(Inspector *inspector, const char *unit) {
	return daemon_pidfile(unit);
}

static Backend *open_backend(void) {
	static const TrailEvents events = {
		.changed = openrc_watches_refresh,
		.touched = openrc_watches_refresh_soon,
		.out_of_step = openrc_watches_doubt,
	};
	Openrc *openrc = NEW(Openrc);

	openrc->backend.type = &openrc_backend;
	openrc->trails = trails_new(&events);
	return &openrc->backend;
}

static void close_backend(Backend *backend) {
	Openrc *openrc = openrc_of(backend);

	launches_clear(&openrc->launches);
	trails_free(openrc->trails);
	deptree_clear(&openrc->deptree);
	free(openrc);
}

static void note_process(Backend *backend, const char *unit, pid_t pid) {
	Trail *trail = trails_get(openrc_of(backend)->trails, unit);
	Run *run = &trail->run;
	ProcessStat stat;

	if (run->verdict > VERDICT_RUNNING || proc_read_stat(pid, &stat) < 0 ||
	    handle_equals(run->witness, stat.handle))
		return;
	/* The heir of a witness may be a mere orphan, so the script is asked again. */
	if (run->witness.pid)
		run->verdict = VERDICT_NONE;
	run->witness = stat.handle;
	openrc_watches_refresh(trail);
}

const BackendType openrc_backend = {
	.name = "openrc",
	.unit_name = unit_name,
	.inspector_open = inspector_open,
	.inspect = inspect,
	.list_active = list_active,
	.find_pidfile = find_pidfile,
	.inspector_close = inspector_close,
	.read_history = state_read_history,
	.open = open_backend,
	.close = close_backend,
	.watch = openrc_watch,
	.query = openrc_query,
	.query_shutdown = openrc_query_shutdown,
	.run_job = openrc_run_job,
	.note_process = note_process,
};
