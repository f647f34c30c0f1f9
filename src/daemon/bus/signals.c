/* Turns what happens in the daemon into signals, on every connection. Anyone can hear them. */

#include "daemon/bus/internal.h"
#include "daemon/bus/records.h"
#include "daemon/session-roll.h"

static const struct {
	ServiceChange change;
	const char *properties[8];
} properties_by_change[] = {
	{ CHANGED_CONFIG,
	  { "DisplayName", "Description", "Category", "Backend", "Unit", "DryRun", "OperationTimeoutUSec" } },
	{ CHANGED_STATE, { "State", "StateChangedAt", "StateReason", "Healthy" } },
	{ CHANGED_UNIT, { "ActiveState", "UnitStatus", "MainPID", "ControlGroup" } },
	{ CHANGED_MONITORING, { "Monitored", "MonitorSource", "MonitorChangedAt" } },
	{ CHANGED_OPERATION, { "Operation" } },
	{ CHANGED_CHECKS, { "Checks" } },
	{ CHANGED_LOCKS, { "Locks" } },
};

static Writer signal_new(const Peer *peer, const char *path, const char *interface, const char *member) {
	Writer signal = {};

	int r = sd_bus_message_new_signal(peer->bus, &signal.message, path, interface, member);
	signal.error = r < 0 ? r : 0;
	return signal;
}

static void signal_send(Writer *signal) {
	if (signal->error == 0)
		sd_bus_send(NULL, signal->message, NULL);
	sd_bus_message_unref(signal->message);
}

static void emit_texts(BusServer *server, const Service *service, const char *member,
		       const char *const *texts, size_t count) {
	AUTO_FREE char *path = service_path(service);

	web_peer_announce(server);
	LIST_FOR_EACH (Peer, peer, server->peers) {
		if (!peer_is_listening(peer))
			continue;
		Writer signal = signal_new(peer, path, SERVICE_INTERFACE, member);
		for (size_t i = 0; i < count; i++)
			write_text(&signal, texts[i]);
		signal_send(&signal);
	}
}

static void emit_for_object(BusServer *server, char *owned_path, int (*emit)(sd_bus *bus, const char *path)) {
	AUTO_FREE char *path = owned_path;

	web_peer_announce(server);
	LIST_FOR_EACH (Peer, peer, server->peers)
		if (peer_is_listening(peer))
			emit(peer->bus, path);
}

static void emit_properties(BusServer *server, const char *path, const char *interface, char **names) {
	web_peer_announce(server);
	LIST_FOR_EACH (Peer, peer, server->peers)
		if (peer_is_listening(peer))
			sd_bus_emit_properties_changed_strv(peer->bus, path, interface, names);
}

static void on_manager_changed(void *server) {
	web_peer_follow_configuration(server);
	session_roll_forget(((BusServer *)server)->sessions);
	/* NULL stands for all that can change. */
	emit_properties(server, MANAGER_PATH, MANAGER_INTERFACE, NULL);
}

static void on_event(const Event *event, void *userdata) {
	BusServer *server = userdata;

	web_peer_announce(server);
	LIST_FOR_EACH (Peer, peer, server->peers) {
		if (!peer_is_listening(peer))
			continue;
		Writer signal = signal_new(peer, MANAGER_PATH, MANAGER_INTERFACE, "Event");
		write_event(&signal, event, FOR_ANYONE);
		signal_send(&signal);
	}
}

static void on_service_added(const Service *service, void *server) {
	emit_for_object(server, service_path(service), sd_bus_emit_object_added);
}

static void on_service_removing(const Service *service, void *server) {
	emit_for_object(server, service_path(service), sd_bus_emit_object_removed);
}

static void on_service_changed(const Service *service, unsigned changes, void *server) {
	AUTO(strings_clear) Strings names = {};
	AUTO_FREE char *path = service_path(service);

	for (size_t i = 0; i < COUNT(properties_by_change); i++)
		for (const char *const *name = properties_by_change[i].properties; *name; name++)
			if (changes & properties_by_change[i].change)
				strings_add(&names, *name);
	emit_properties(server, path, SERVICE_INTERFACE, names.items);
}

static void on_operation_step(const Service *service, Action action, const StepReport *report,
			      const char *bus_name, void *server) {
	const char *const texts[] = {
		action_names[action], report->name, report->title, step_state_names[report->state],
		report->message,      bus_name,
	};
	emit_texts(server, service, "OperationStep", texts, COUNT(texts));
}

static void on_operation_finished(const Service *service, const Outcome *outcome, void *server) {
	const char *const texts[] = { action_names[outcome->action], status_names[outcome->status],
				      outcome->message };

	if (outcome->action == ACTION_CLOSE_SESSION)
		session_roll_forget(((BusServer *)server)->sessions);
	emit_texts(server, service, "OperationFinished", texts, COUNT(texts));
}

static void on_watch_added(const Watch *watch, void *server) {
	emit_for_object(server, watch_path(watch), sd_bus_emit_object_added);
}

static void on_watch_removing(const Watch *watch, void *userdata) {
	BusServer *server = userdata;

	server->n_watches_removed++;
	emit_for_object(server, watch_path(watch), sd_bus_emit_object_removed);
}

static void on_watch_changed(const Watch *watch, void *server) {
	AUTO_FREE char *path = watch_path(watch);

	emit_properties(server, path, WATCH_INTERFACE, NULL);
}

const ManagerObserver bus_observer = {
	.manager_changed = on_manager_changed,
	.event = on_event,
	.service_added = on_service_added,
	.service_removing = on_service_removing,
	.service_changed = on_service_changed,
	.operation_step = on_operation_step,
	.operation_finished = on_operation_finished,
	.watch_added = on_watch_added,
	.watch_removing = on_watch_removing,
	.watch_changed = on_watch_changed,
};
