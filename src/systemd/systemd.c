#include "systemd/systemd.h"

#include "base/text.h"
#include "systemd/internal.h"

#define INSPECT_TIMEOUT (10 * SECOND)

struct Inspector {
	sd_bus *bus;
};

static int inspector_open(Inspector **ret, Error *error) {
	AUTO_FREE Inspector *inspector = NEW(Inspector);

	int r = systemd_connect(&inspector->bus);
	if (r < 0)
		return error_set_errno(error, r, "cannot reach systemd");
	sd_bus_set_method_call_timeout(inspector->bus, INSPECT_TIMEOUT);
	*ret = MOVE(inspector);
	return 0;
}

static void inspector_close(Inspector *inspector) {
	if (!inspector)
		return;
	sd_bus_close_unref(inspector->bus);
	free(inspector);
}

int systemd_inspect(sd_bus *bus, const char *unit, UnitState *ret, Error *error) {
	AUTO(sd_bus_error_free) sd_bus_error cause = {};
	AUTO(sd_bus_message_unref) sd_bus_message *reply = NULL;
	AUTO(unit_state_clear) UnitState state = {};
	AUTO_FREE char *path = systemd_unit_path(unit);

	int r = sd_bus_call_method(bus, SYSTEMD_NAME, path, BUS_PROPERTIES, "GetAll", &cause, &reply, "s",
				   "");
	if (r >= 0)
		r = systemd_read_properties(reply, &state);
	if (r < 0)
		return error_set(error, r, "cannot ask systemd about %s: %s", unit,
				 cause.message ?: errno_text(r));

	/* PID 1 sends every signal to a direct client, and they would pile up. */
	while (sd_bus_process(bus, NULL) > 0)
		continue;
	*ret = MOVE(state);
	return 0;
}

static int inspect(Inspector *inspector, const char *unit, UnitState *ret, Error *error) {
	return systemd_inspect(inspector->bus, unit, ret, error);
}

static int list_active(Inspector *inspector, Strings *units, Error *error) {
	AUTO(sd_bus_error_free) sd_bus_error cause = {};
	AUTO(sd_bus_message_unref) sd_bus_message *reply = NULL;
	const char *name;

	int r = sd_bus_call_method(inspector->bus, SYSTEMD_NAME, SYSTEMD_PATH, SYSTEMD_MANAGER,
				   "ListUnitsByPatterns", &cause, &reply, "asas", 3, "active", "activating",
				   "reloading", 1, "*.service");
	if (r >= 0)
		r = sd_bus_message_enter_container(reply, 'a', "(ssssssouso)");
	while (r >= 0 && (r = sd_bus_message_read(reply, "(ssssssouso)", &name, NULL, NULL, NULL, NULL, NULL,
						  NULL, NULL, NULL, NULL)) > 0)
		strings_add(units, name);
	if (r < 0)
		return error_set(error, r, "cannot list systemd's units: %s", cause.message ?: errno_text(r));
	return 0;
}

static char *find_pidfile(Inspector *inspector, const char *unit) {
	AUTO_FREE char *path = systemd_unit_path(unit);
	AUTO_FREE char *pidfile = NULL;

	sd_bus_get_property_string(inspector->bus, SYSTEMD_NAME, path, SYSTEMD_SERVICE, "PIDFile", NULL,
				   &pidfile);
	return is_empty(pidfile) ? NULL : MOVE(pidfile);
}

static void on_unit_changed(sd_bus_message *signal, void *userdata) {
	systemd_watches_apply(userdata, signal);
}

static void on_job_removed(const char *job_path, const char *unit, const char *result, void *userdata) {
	/* One that failed was meant to bring the unit up. */
	bool is_foreign_success = streq(result, "done") && !systemd_jobs_concern(userdata, unit, job_path);

	systemd_watches_note_job(userdata, unit, is_foreign_success);
	systemd_watches_refresh(userdata, unit);
	systemd_jobs_end(userdata, job_path, result);
}

static void on_out_of_step(bool lost_signals, void *userdata) {
	Systemd *systemd = userdata;

	systemd_watches_refresh_all(systemd, lost_signals);
	systemd_jobs_poll(systemd);
	if (systemd->backend.reloaded)
		systemd->backend.reloaded(systemd->backend.userdata);
}

static Backend *open_backend(void) {
	static const ConnectionEvents events = {
		.unit_changed = on_unit_changed,
		.job_removed = on_job_removed,
		.out_of_step = on_out_of_step,
	};
	Systemd *systemd = NEW(Systemd);

	systemd->backend.type = &systemd_backend;
	systemd->connection = connection_new(&events, systemd);
	return &systemd->backend;
}

static void close_backend(Backend *backend) {
	Systemd *systemd = systemd_of(backend);

	connection_free(systemd->connection);
	hashmap_clear(&systemd->watches_by_path);
	free(systemd);
}

const BackendType systemd_backend = {
	.name = "systemd",
	.unit_name = systemd_unit_name,
	.inspector_open = inspector_open,
	.inspect = inspect,
	.list_active = list_active,
	.find_pidfile = find_pidfile,
	.inspector_close = inspector_close,
	.read_history = systemd_read_history,
	.open = open_backend,
	.close = close_backend,
	.watch = systemd_watch,
	.query = systemd_query,
	.query_shutdown = systemd_query_shutdown,
	.run_job = systemd_run_job,
};
