/* org.sermo.Manager1.Watch; dbus/org.sermo.Manager1.Watch.xml says what each member means. */

#include "daemon/bus/internal.h"
#include "daemon/bus/records.h"

char *watch_path(const Watch *watch) {
	char *path = NULL;

	if (sd_bus_path_encode(WATCHES_PATH, watch->name, &path) < 0)
		out_of_memory();
	return path;
}

static void write_progress(Writer *writer, const Watch *watch) {
	const Progress *progress = watch_progress(watch);
	AUTO_FREE char *seen = progress_is_gathering(progress)
				       ? window_describe_progress(&watch->spec->window, progress, clock_now())
				       : NULL;

	write_text(writer, seen);
}

#define GETTER(name, write, ...) PROPERTY_GETTER(name, Watch, watch, write, __VA_ARGS__)

GETTER(get_name, write_text, watch->name)
GETTER(get_group, write_text, watch->spec->group)
GETTER(get_service, write_text, watch->spec->service)
GETTER(get_display_name, write_text, watch->spec->display_name)
GETTER(get_description, write_text, watch->spec->description)
GETTER(get_category, write_text, watch->spec->category)
GETTER(get_check_type, write_text, watch->spec->check.type->name)
GETTER(get_timeout, write_number, 't', watch->spec->check.timeout)
GETTER(get_dry_run, write_boolean, watch->spec->dry_run)
GETTER(get_records_sla, write_boolean, watch->spec->check.sla)
GETTER(get_state, write_text, watch_state_names[watch->state])
GETTER(get_state_changed_at, write_number, 't', watch->state_changed_at)
GETTER(get_firing, write_boolean, watch_progress(watch)->firing)
GETTER(get_progress, write_progress, watch)
GETTER(get_monitored, write_boolean, watch_is_monitored(watch))
GETTER(get_monitor_source, write_text, change_source_names[watch->record.pause.source])
GETTER(get_monitor_changed_at, write_number, 't', watch->record.pause.changed_at)
GETTER(get_last_checked_at, write_number, 't',
       watch->finding.known && !watch->spec->rule ? clock_to_wall(watch->sampled_at) : 0)
GETTER(get_unavailable, write_boolean,
       watch->finding.known && watch->finding.result.status == CHECK_UNAVAILABLE)
GETTER(get_message, write_text, watch->finding.result.message)
GETTER(get_data, write_data, &watch->finding.result.data)
GETTER(get_readings, write_readings, &watch->spec->check, &watch->finding.result)
GETTER(get_mount_status, write_mount_status, watch)

/* clang-format off */
#define PROPERTY(name, signature, getter) \
	SD_BUS_PROPERTY(name, signature, getter, 0, SD_BUS_VTABLE_PROPERTY_EMITS_CHANGE)
#define CONTROL(name) \
	SD_BUS_METHOD_WITH_ARGS(name, SD_BUS_NO_ARGS, SD_BUS_RESULT("b", ok, "s", message), \
				method_run_errand, SD_BUS_VTABLE_UNPRIVILEGED)
#define HISTORY(name, result) \
	SD_BUS_METHOD_WITH_ARGS(name, SD_BUS_ARGS("a{sv}", options), SD_BUS_RESULT("a{sv}", result), \
				method_get_watch_history, SD_BUS_VTABLE_UNPRIVILEGED)

static const sd_bus_vtable vtable[] = {
	SD_BUS_VTABLE_START(0),
	SD_BUS_METHOD_WITH_ARGS("Probe", SD_BUS_NO_ARGS, SD_BUS_RESULT("b", ok, "s", message, "a{sv}", details),
				method_run_errand, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("SetMonitored", SD_BUS_ARGS("b", monitored), SD_BUS_RESULT("b", changed),
				method_set_watch_monitored, SD_BUS_VTABLE_UNPRIVILEGED),
	CONTROL("Expand"),
	SD_BUS_METHOD_WITH_ARGS("PauseRebuild", SD_BUS_ARGS("s", array), SD_BUS_RESULT("b", ok, "s", message),
				method_run_errand, SD_BUS_VTABLE_UNPRIVILEGED),
	CONTROL("ResumeRebuild"),
	CONTROL("StartReplication"),
	SD_BUS_METHOD_WITH_ARGS("Mount", SD_BUS_NO_ARGS, SD_BUS_RESULT("a{sv}", outcome),
				method_run_mount_request, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("Unmount", SD_BUS_ARGS("a{sv}", options), SD_BUS_RESULT("a{sv}", outcome),
				method_run_mount_request, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("GetBlockers", SD_BUS_NO_ARGS, SD_BUS_RESULT("aa{sv}", blockers),
				method_run_mount_request, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("AlertBlockers", SD_BUS_NO_ARGS, SD_BUS_RESULT("a{sv}", outcome),
				method_run_mount_request, SD_BUS_VTABLE_UNPRIVILEGED),
	HISTORY("GetSla", sla),
	HISTORY("GetSlaSeries", series),
	HISTORY("GetMetricSeries", series),
	HISTORY("GetSlaReport", report),
	SD_BUS_PROPERTY("Name", "s", get_name, 0, SD_BUS_VTABLE_PROPERTY_CONST),
	PROPERTY("Group", "s", get_group),
	PROPERTY("Service", "s", get_service),
	PROPERTY("DisplayName", "s", get_display_name),
	PROPERTY("Description", "s", get_description),
	PROPERTY("Category", "s", get_category),
	PROPERTY("CheckType", "s", get_check_type),
	PROPERTY("TimeoutUSec", "t", get_timeout),
	PROPERTY("DryRun", "b", get_dry_run),
	PROPERTY("RecordsSla", "b", get_records_sla),
	PROPERTY("State", "s", get_state),
	PROPERTY("StateChangedAt", "t", get_state_changed_at),
	PROPERTY("Firing", "b", get_firing),
	PROPERTY("Progress", "s", get_progress),
	PROPERTY("Monitored", "b", get_monitored),
	PROPERTY("MonitorSource", "s", get_monitor_source),
	PROPERTY("MonitorChangedAt", "t", get_monitor_changed_at),
	PROPERTY("LastCheckedAt", "t", get_last_checked_at),
	PROPERTY("Unavailable", "b", get_unavailable),
	PROPERTY("Message", "s", get_message),
	PROPERTY("Data", "a{sv}", get_data),
	PROPERTY("Readings", "aa{sv}", get_readings),
	PROPERTY("MountStatus", "a{sv}", get_mount_status),
	SD_BUS_VTABLE_END,
};
/* clang-format on */

static int find(sd_bus *bus, const char *path, const char *interface, void *userdata, void **found,
		sd_bus_error *error) {
	BusServer *server = userdata;
	AUTO_FREE char *name = NULL;

	if (sd_bus_path_decode(path, WATCHES_PATH, &name) <= 0)
		return 0;
	*found = watches_open(server->manager, name);
	return *found != NULL;
}

static int enumerate(sd_bus *bus, const char *prefix, void *userdata, char ***paths, sd_bus_error *error) {
	BusServer *server = userdata;
	Strings list = {};

	LIST_FOR_EACH (Watch, watch, server->manager->watches)
		if (watch->is_listed)
			strings_take(&list, watch_path(watch));
	*paths = list.items;
	return 0;
}

int watch_objects_register(BusServer *server, sd_bus *bus) {
	int r = sd_bus_add_fallback_vtable(bus, NULL, WATCHES_PATH, WATCH_INTERFACE, vtable, find, server);
	return r < 0 ? r : sd_bus_add_node_enumerator(bus, NULL, WATCHES_PATH, enumerate, server);
}
