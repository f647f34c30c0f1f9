/* org.sermo.Manager1.Service; dbus/org.sermo.Manager1.Service.xml says what each member means. */

#include "daemon/bus/internal.h"
#include "daemon/bus/records.h"

char *service_path(const Service *service) {
	char *path = NULL;

	if (sd_bus_path_encode(SERVICES_PATH, service->record.name, &path) < 0)
		out_of_memory();
	return path;
}

static void write_current_locks(Writer *writer, const Service *service) {
	AUTO(locks_clear) Locks locks = {};

	int r = locks_list(service->manager->site.runtime, service->record.name, &locks, NULL);
	/* "No locks" would be a guess. */
	if (r < 0)
		writer->error = r;
	write_locks(writer, &locks);
}

#define GETTER(name, write, ...) PROPERTY_GETTER(name, Service, service, write, __VA_ARGS__)

GETTER(get_name, write_text, service->record.name)
GETTER(get_display_name, write_text, service->spec->display_name)
GETTER(get_description, write_text, service->spec->description)
GETTER(get_category, write_text, service->spec->category)
GETTER(get_backend, write_text, generation_backend_name(service->manager->generation, service->spec))
GETTER(get_unit, write_text, service->unit_name)
GETTER(get_dry_run, write_boolean, service->spec->dry_run)
GETTER(get_operation_timeout, write_number, 't', service->spec->operation_timeout)
GETTER(get_state, write_text, service_state_names[service->published.state])
GETTER(get_state_changed_at, write_number, 't', service->published.state_changed_at)
GETTER(get_state_reason, write_text, service->published.reason)
GETTER(get_healthy, write_boolean, service->published.healthy)
GETTER(get_active_state, write_text, service->unit.active_state)
GETTER(get_unit_status, write_text, unit_status_names[service->unit.status])
GETTER(get_main_pid, write_number, 'u', principal_live_pid(&service->principal))
GETTER(get_control_group, write_text, service->unit.cgroup)
GETTER(get_monitored, write_boolean, service_is_monitored(service))
GETTER(get_monitor_source, write_text, change_source_names[service->record.pause.source])
GETTER(get_monitor_changed_at, write_number, 't', service->record.pause.changed_at)
GETTER(get_operation, write_text, action_names[service->action])
GETTER(get_checks, write_checks, service->spec, &service->findings, SECTION_BIT(SECTION_CHECKS), FOR_ANYONE)
GETTER(get_locks, write_current_locks, service)

/* clang-format off */
#define OPERATION_BY(name, method) \
	SD_BUS_METHOD_WITH_ARGS(name, SD_BUS_ARGS("a{sv}", options), \
				SD_BUS_RESULT("s", status, "s", message, "a{sv}", details), \
				method, SD_BUS_VTABLE_UNPRIVILEGED)
#define OPERATION(name) OPERATION_BY(name, method_operate)
#define PROPERTY(name, signature, getter) \
	SD_BUS_PROPERTY(name, signature, getter, 0, SD_BUS_VTABLE_PROPERTY_EMITS_CHANGE)

static const sd_bus_vtable vtable[] = {
	SD_BUS_VTABLE_START(0),
	OPERATION("Start"),
	OPERATION("Stop"),
	OPERATION("Restart"),
	OPERATION("Reload"),
	OPERATION("Resume"),
	OPERATION("Repair"),
	OPERATION("Reap"),
	SD_BUS_METHOD_WITH_ARGS("RunButton", SD_BUS_ARGS("s", name),
				SD_BUS_RESULT("s", status, "s", message, "a{sv}", details),
				method_run_button, SD_BUS_VTABLE_UNPRIVILEGED),
	OPERATION_BY("CloseSession", method_close_session),
	OPERATION_BY("CloseTerminalSession", method_close_session),
	OPERATION_BY("CloseEmptyServer", method_close_session),
	SD_BUS_METHOD_WITH_ARGS("Describe", SD_BUS_NO_ARGS, SD_BUS_RESULT("a{sv}", service),
				method_describe_service, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("Preflight", SD_BUS_NO_ARGS, SD_BUS_RESULT("b", ok, "a{sv}", details),
				method_preflight, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("Explain", SD_BUS_NO_ARGS, SD_BUS_RESULT("s", state, "as", reasons, "aa{sv}", gates),
				method_explain, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("Probe", SD_BUS_NO_ARGS, SD_BUS_RESULT("b", healthy, "aa{sv}", checks),
				method_probe, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("QueryUnit", SD_BUS_NO_ARGS, SD_BUS_RESULT("s", status),
				method_query_unit, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("GetProcesses", SD_BUS_NO_ARGS, SD_BUS_RESULT("aa{sv}", processes),
				method_get_processes, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("AcquireLock", SD_BUS_ARGS("a{sv}", options), SD_BUS_RESULT("s", status, "s", message),
				method_acquire_lock, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("ReleaseLock", SD_BUS_ARGS("a{sv}", options), SD_BUS_RESULT("b", released),
				method_release_lock, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("SetMonitored", SD_BUS_ARGS("b", monitored), SD_BUS_RESULT("b", changed),
				method_set_monitored, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("GetSla", SD_BUS_ARGS("a{sv}", options), SD_BUS_RESULT("a{sv}", sla),
				method_get_sla, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("GetSlaSeries", SD_BUS_ARGS("a{sv}", options), SD_BUS_RESULT("a{sv}", series),
				method_get_sla_series, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("GetMetricSeries", SD_BUS_ARGS("a{sv}", options), SD_BUS_RESULT("a{sv}", series),
				method_get_metric_series, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("GetSlaReport", SD_BUS_ARGS("a{sv}", options), SD_BUS_RESULT("a{sv}", report),
				method_get_sla_report, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_SIGNAL_WITH_ARGS("OperationStep",
				SD_BUS_ARGS("s", action, "s", step, "s", title, "s", state, "s", message, "s", caller), 0),
	SD_BUS_SIGNAL_WITH_ARGS("OperationFinished", SD_BUS_ARGS("s", action, "s", status, "s", message), 0),
	SD_BUS_PROPERTY("Name", "s", get_name, 0, SD_BUS_VTABLE_PROPERTY_CONST),
	PROPERTY("DisplayName", "s", get_display_name),
	PROPERTY("Description", "s", get_description),
	PROPERTY("Category", "s", get_category),
	PROPERTY("Backend", "s", get_backend),
	PROPERTY("Unit", "s", get_unit),
	PROPERTY("DryRun", "b", get_dry_run),
	PROPERTY("OperationTimeoutUSec", "t", get_operation_timeout),
	PROPERTY("State", "s", get_state),
	PROPERTY("StateChangedAt", "t", get_state_changed_at),
	PROPERTY("StateReason", "s", get_state_reason),
	PROPERTY("Healthy", "b", get_healthy),
	PROPERTY("ActiveState", "s", get_active_state),
	PROPERTY("UnitStatus", "s", get_unit_status),
	PROPERTY("MainPID", "u", get_main_pid),
	PROPERTY("ControlGroup", "s", get_control_group),
	PROPERTY("Monitored", "b", get_monitored),
	PROPERTY("MonitorSource", "s", get_monitor_source),
	PROPERTY("MonitorChangedAt", "t", get_monitor_changed_at),
	PROPERTY("Operation", "s", get_operation),
	PROPERTY("Checks", "aa{sv}", get_checks),
	PROPERTY("Locks", "aa{sv}", get_locks),
	SD_BUS_VTABLE_END,
};
/* clang-format on */

static int find(sd_bus *bus, const char *path, const char *interface, void *userdata, void **found,
		sd_bus_error *error) {
	BusServer *server = userdata;
	AUTO_FREE char *name = NULL;

	if (sd_bus_path_decode(path, SERVICES_PATH, &name) <= 0)
		return 0;
	*found = manager_find(server->manager, name);
	return *found != NULL;
}

static int enumerate(sd_bus *bus, const char *prefix, void *userdata, char ***paths, sd_bus_error *error) {
	BusServer *server = userdata;
	Strings list = {};

	LIST_FOR_EACH (Service, service, server->manager->services)
		if (service->spec)
			strings_take(&list, service_path(service));
	*paths = list.items;
	return 0;
}

int service_objects_register(BusServer *server, sd_bus *bus) {
	int r = sd_bus_add_fallback_vtable(bus, NULL, SERVICES_PATH, SERVICE_INTERFACE, vtable, find, server);
	return r < 0 ? r : sd_bus_add_node_enumerator(bus, NULL, SERVICES_PATH, enumerate, server);
}
