/* org.sermo.Manager1; dbus/org.sermo.Manager1.xml says what each member means. */

#include <unistd.h>

#include "base/text.h"
#include "build-info.h"
#include "daemon/bus/call.h"
#include "daemon/reload.h"
#include "init/init.h"

static int method_get_service(sd_bus_message *message, void *userdata, sd_bus_error *error) {
	BusServer *server = userdata;
	const char *name;

	int r = sd_bus_message_read(message, "s", &name);
	if (r < 0)
		return r;

	const Generation *generation = server->manager->generation;
	const ServiceSpec *spec =
		generation_find(generation, name) ?: generation_find_by_alias(generation, name);
	const Service *service = spec ? manager_find(server->manager, spec->name) : NULL;
	if (!service) {
		AUTO_FREE char *shown = text_sanitize(name, TEXT_LINE, 256);
		return sd_bus_error_setf(error, ERROR_NO_SUCH_SERVICE, "No service called '%s' is configured",
					 shown);
	}
	AUTO_FREE char *path = service_path(service);
	return sd_bus_reply_method_return(message, "o", path);
}

static int method_list_services(sd_bus_message *message, void *userdata, sd_bus_error *error) {
	const Manager *manager = ((BusServer *)userdata)->manager;
	AUTO(sd_bus_message_unref) sd_bus_message *reply = NULL;

	int r = sd_bus_message_new_method_return(message, &reply);
	if (r >= 0)
		r = sd_bus_message_open_container(reply, 'a', "(ssso)");
	for (size_t i = 0; r >= 0 && i < manager->generation->services.count; i++) {
		const Service *service = manager_find(manager, manager->generation->services.items[i].name);
		AUTO_FREE char *unit = text_sanitize(service->unit_name, TEXT_LINE, 256);
		AUTO_FREE char *path = service_path(service);
		r = sd_bus_message_append(reply, "(ssso)", service->record.name,
					  service_state_names[service->published.state], unit, path);
	}
	if (r >= 0)
		r = sd_bus_message_close_container(reply);
	return r < 0 ? r : sd_bus_send(NULL, reply, NULL);
}

static void on_panic_stored(const char *failure, void *userdata) {
	Call *call = userdata;

	if (failure) {
		call_fail(call, SD_BUS_ERROR_FAILED,
			  "The change is in force, but is not stored, so it may not outlast sermod: %s",
			  failure);
		return;
	}
	Writer reply = call_writer(call);
	call_log(call, "ok", call->server->manager->panic.on ? "on" : "off");
	call_reply(call, &reply);
}

static void on_panic_overdue(void *userdata) {
	Call *call = userdata;

	pending_cancel(&call->work);
	on_panic_stored("the state database does not answer", call);
}

static void set_panic(Call *call) {
	int on = true;

	sd_bus_message_rewind(call->message, true);
	sd_bus_message_read(call->message, "b", &on);
	call->work = manager_set_panic(call->server->manager, on, &call->caller, on_panic_stored, call);
	if (call->work)
		call_limit_store_wait(call, on_panic_overdue);
	else
		on_panic_stored("the state database is out of use", call);
}

static int method_set_panic(sd_bus_message *message, void *userdata, sd_bus_error *error) {
	return call_begin(userdata, message, NULL, (Access){ ADMINISTER, "panic" }, set_panic, error);
}

static void on_reloaded(const char *errors, void *userdata) {
	Call *call = userdata;

	if (errors) {
		call_fail(call, ERROR_INVALID_CONFIGURATION, "%s", errors);
		return;
	}
	Writer reply = call_writer(call);
	call_reply(call, &reply);
}

static void reload(Call *call) {
	call->work = reloader_request(call->server->manager->reloader, &call->caller, on_reloaded, call);
}

static int method_reload(sd_bus_message *message, void *userdata, sd_bus_error *error) {
	return call_begin(userdata, message, NULL, (Access){ ADMINISTER, "reload" }, reload, error);
}

#define GETTER(name, signature, value)                                                                       \
	static int name(sd_bus *bus, const char *path, const char *interface, const char *property,          \
			sd_bus_message *reply, void *userdata, sd_bus_error *error) {                        \
		__attribute__((unused)) const Manager *manager = ((BusServer *)userdata)->manager;           \
		return sd_bus_message_append(reply, signature, value);                                       \
	}

GETTER(get_version, "s", SERMO_VERSION)
GETTER(get_backend, "s", init_name(manager->generation->backend))
GETTER(get_pid, "u", getpid())
GETTER(get_panic, "b", manager->panic.on)
GETTER(get_panic_source, "s", change_source_names[manager->panic.source])
GETTER(get_panic_changed_at, "t", manager->panic.changed_at)
GETTER(get_generation, "t", manager->generation_number)
GETTER(get_runs_last_valid, "b", manager->runs_last_valid)
GETTER(get_ready, "b", manager->ready)

/* clang-format off */
static const sd_bus_vtable vtable[] = {
	SD_BUS_VTABLE_START(0),
	SD_BUS_METHOD_WITH_ARGS("GetService", SD_BUS_ARGS("s", name), SD_BUS_RESULT("o", path),
				method_get_service, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("ListServices", SD_BUS_NO_ARGS, SD_BUS_RESULT("a(ssso)", services),
				method_list_services, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("GetWatch", SD_BUS_ARGS("s", name), SD_BUS_RESULT("o", path),
				method_get_watch, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("ListWatches", SD_BUS_NO_ARGS, SD_BUS_RESULT("a(ssso)", watches),
				method_list_watches, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("Describe", SD_BUS_NO_ARGS, SD_BUS_RESULT("a{sv}", daemon),
				method_describe_daemon, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("DescribeHost", SD_BUS_NO_ARGS, SD_BUS_RESULT("a{sv}", host),
				method_describe_host, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("DescribeServices", SD_BUS_ARGS("a{sv}", options), SD_BUS_RESULT("aa{sv}", services),
				method_describe_services, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("DescribeWatches", SD_BUS_NO_ARGS, SD_BUS_RESULT("aa{sv}", watches),
				method_describe_watches, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("GetChanges", SD_BUS_ARGS("s", cursor), SD_BUS_RESULT("a{sv}", changes),
				method_get_changes, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("ListNotifiers", SD_BUS_NO_ARGS, SD_BUS_RESULT("aa{sv}", notifiers),
				method_list_notifiers, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("ListLocks", SD_BUS_NO_ARGS, SD_BUS_RESULT("aa{sv}", locks),
				method_list_locks, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("ListMounts", SD_BUS_NO_ARGS, SD_BUS_RESULT("aa{sv}", mounts),
				method_list_mounts, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("GetSessions", SD_BUS_NO_ARGS, SD_BUS_RESULT("a{sv}", sessions),
				method_get_sessions, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("Heartbeat", SD_BUS_ARGS("s", name), SD_BUS_NO_RESULT,
				method_heartbeat, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("GetEvents", SD_BUS_ARGS("a{sv}", filter), SD_BUS_RESULT("aa{sv}", events),
				method_get_events, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("ClearEvents", SD_BUS_ARGS("a{sv}", options), SD_BUS_RESULT("t", pruned),
				method_clear_events, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("Compact", SD_BUS_ARGS("a{sv}", options), SD_BUS_RESULT("a{sv}", result),
				method_compact, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("ListSla", SD_BUS_NO_ARGS, SD_BUS_RESULT("aa{sv}", sla),
				method_list_sla, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("GetMetricSeries", SD_BUS_ARGS("a{sv}", options), SD_BUS_RESULT("a{sv}", series),
				method_get_own_metric_series, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("GetInventory", SD_BUS_ARGS("s", kind), SD_BUS_RESULT("aa{sv}", items),
				method_get_inventory, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("SetPanic", SD_BUS_ARGS("b", panic), SD_BUS_NO_RESULT,
				method_set_panic, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("TestNotifier", SD_BUS_ARGS("s", name), SD_BUS_RESULT("a{sv}", result),
				method_test_notifier, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD_WITH_ARGS("SendReport", SD_BUS_ARGS("as", notifiers, "s", summary, "s", body),
				SD_BUS_RESULT("aa{sv}", results), method_send_report, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_METHOD("Reload", "", "", method_reload, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_SIGNAL_WITH_ARGS("Event", SD_BUS_ARGS("a{sv}", event), 0),
	SD_BUS_PROPERTY("Version", "s", get_version, 0, SD_BUS_VTABLE_PROPERTY_CONST),
	SD_BUS_PROPERTY("Backend", "s", get_backend, 0, SD_BUS_VTABLE_PROPERTY_CONST),
	SD_BUS_PROPERTY("PID", "u", get_pid, 0, SD_BUS_VTABLE_PROPERTY_CONST),
	SD_BUS_PROPERTY("Panic", "b", get_panic, 0, SD_BUS_VTABLE_PROPERTY_EMITS_CHANGE),
	SD_BUS_PROPERTY("PanicSource", "s", get_panic_source, 0, SD_BUS_VTABLE_PROPERTY_EMITS_CHANGE),
	SD_BUS_PROPERTY("PanicChangedAt", "t", get_panic_changed_at, 0, SD_BUS_VTABLE_PROPERTY_EMITS_CHANGE),
	SD_BUS_PROPERTY("Generation", "t", get_generation, 0, SD_BUS_VTABLE_PROPERTY_EMITS_CHANGE),
	SD_BUS_PROPERTY("LastValidConfig", "b", get_runs_last_valid, 0, SD_BUS_VTABLE_PROPERTY_EMITS_CHANGE),
	SD_BUS_PROPERTY("Ready", "b", get_ready, 0, SD_BUS_VTABLE_PROPERTY_EMITS_CHANGE),
	SD_BUS_VTABLE_END,
};
/* clang-format on */

int manager_object_register(BusServer *server, sd_bus *bus) {
	int r = sd_bus_add_object_vtable(bus, NULL, MANAGER_PATH, MANAGER_INTERFACE, vtable, server);
	return r < 0 ? r : sd_bus_add_object_manager(bus, NULL, MANAGER_PATH);
}
