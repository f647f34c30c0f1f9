/* The methods of a watch, and the manager's for watches and heartbeats. */

#include "base/text.h"
#include "daemon/bus/call.h"
#include "daemon/event-log.h"
#include "daemon/heartbeats.h"
#include "daemon/watch/errand.h"

/* In the order of ErrandKind. */
static const char *const errand_methods[] = { "Probe",         "Expand",           "PauseRebuild",
					      "ResumeRebuild", "StartReplication", NULL };

static const char *first_text(sd_bus_message *message) {
	const char *text = "";

	sd_bus_message_rewind(message, true);
	sd_bus_message_read(message, "s", &text);
	return text;
}

int method_get_watch(sd_bus_message *message, void *server, sd_bus_error *error) {
	const Watch *watch = watches_open(((BusServer *)server)->manager, first_text(message));
	AUTO_FREE char *shown = text_sanitize(first_text(message), TEXT_LINE, 256);

	if (!watch)
		return sd_bus_error_setf(error, ERROR_NO_SUCH_WATCH, "No watch called '%s' is configured",
					 shown);
	AUTO_FREE char *path = watch_path(watch);
	return sd_bus_reply_method_return(message, "o", path);
}

static int append_row(sd_bus_message *reply, const Watch *watch) {
	AUTO_FREE char *name = text_sanitize(watch->name, TEXT_LINE, 1024);
	AUTO_FREE char *path = watch_path(watch);

	return sd_bus_message_append(reply, "(ssso)", name, watch_state_names[watch->state],
				     watch->spec->check.type->name, path);
}

int method_list_watches(sd_bus_message *message, void *server, sd_bus_error *error) {
	const Manager *manager = ((BusServer *)server)->manager;
	AUTO(sd_bus_message_unref) sd_bus_message *reply = NULL;

	int r = sd_bus_message_new_method_return(message, &reply);
	if (r >= 0)
		r = sd_bus_message_open_container(reply, 'a', "(ssso)");
	for (size_t i = 0; r >= 0 && i < manager->generation->watches.count; i++)
		r = append_row(reply, watches_find(manager, manager->generation->watches.items[i].name));
	LIST_FOR_EACH (Watch, watch, manager->watches)
		if (r >= 0 && watch->is_listed && watch->spec->rule)
			r = append_row(reply, watch);
	if (r >= 0)
		r = sd_bus_message_close_container(reply);
	return r < 0 ? r : sd_bus_send(NULL, reply, NULL);
}

static void beat(Call *call) {
	const char *name = first_text(call->message);

	int r = heartbeats_beat(call->server->manager, name, call->caller.uid,
				call->audience == FOR_AUTHORISED);
	if (r == -ENOENT) {
		call_fail(call, ERROR_NO_SUCH_HEARTBEAT, "No heartbeat check called '%s' is configured",
			  name);
	} else if (r < 0) {
		call_fail(call, SD_BUS_ERROR_ACCESS_DENIED,
			  "The heartbeat '%s' does not list you under 'users'", name);
	} else {
		Writer reply = call_writer(call);
		call_reply_when_stored(call, &reply);
	}
}

int method_heartbeat(sd_bus_message *message, void *server, sd_bus_error *error) {
	return call_begin(server, message, NULL, (Access){ MANAGE_SERVICES, "heartbeat", .optional = true },
			  beat, error);
}

int method_set_watch_monitored(sd_bus_message *message, void *watch, sd_bus_error *error) {
	return watch_call_begin(message, watch, (Access){ MANAGE_SERVICES, monitoring_verb(message) },
				call_set_monitored, error);
}

static void on_probed(const WatchSpec *spec, const CheckResult *result, void *userdata) {
	Call *call = userdata;
	Writer reply = call_writer(call);
	bool is_unavailable = result->status == CHECK_UNAVAILABLE;

	write_boolean(&reply, !is_unavailable && !watch_result_fires(spec, result));
	write_text(&reply, result->message);
	write_open(&reply, 'a', "{sv}");
	put_text(&reply, "severity", severity_names[watch_result_severity(spec, result)]);
	put_flag(&reply, "unavailable", is_unavailable);
	put_open(&reply, "readings", "aa{sv}");
	write_readings(&reply, &spec->check, result);
	put_close(&reply);
	put_open(&reply, "data", "a{sv}");
	write_data(&reply, &result->data);
	put_close(&reply);
	put_lines_if_any(&reply, "output", result->output);
	write_close(&reply);
	call_reply(call, &reply);
}

static void on_controlled(const WatchSpec *spec, const CheckResult *result, void *userdata) {
	Call *call = userdata;
	Writer reply = call_writer(call);

	call_log(call, result->status == CHECK_OK ? "ok" : "failed", result->message);
	write_boolean(&reply, result->status == CHECK_OK);
	write_text(&reply, result->message);
	call_reply(call, &reply);
}

static void run_errand(Call *call) {
	ErrandKind kind = (ErrandKind)table_index(errand_names, call->access.verb);
	const char *refusal = errand_refusal(call->watch, kind);
	const char *array = call->watch->spec->controls.array;

	if (refusal)
		call_fail(call, SD_BUS_ERROR_FAILED, "The watch %s cannot do that: %s", call->watch->name,
			  refusal);
	else if (kind == ERRAND_PAUSE_REBUILD && !streq(first_text(call->message), array))
		call_fail(call, SD_BUS_ERROR_INVALID_ARGS, "The array of the watch %s is %s, not '%s'",
			  call->watch->name, array, first_text(call->message));
	else
		call->work = errand_start(call->watch, kind, &call->caller,
					  kind == ERRAND_PROBE ? on_probed : on_controlled, call);
}

int method_run_errand(sd_bus_message *message, void *watch, sd_bus_error *error) {
	int kind = table_index(errand_methods, sd_bus_message_get_member(message));
	const Access access = { kind == ERRAND_PROBE ? MANAGE_SERVICES : ADMINISTER, errand_names[kind] };

	return watch_call_begin(message, watch, access, run_errand, error);
}
