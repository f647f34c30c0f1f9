#include "systemd/connection.h"

#include "base/error.h"
#include "base/list.h"
#include "base/log.h"
#include "base/loop.h"
#include "base/text.h"

/* dbus-daemon allows 128, and PID 1 has other clients. */
#define IN_FLIGHT_MAX 32
#define CALL_TIMEOUT (25 * SECOND)
#define RECONNECT_DELAY_MIN (20 * MSEC)
#define RECONNECT_DELAY_MAX (2 * SECOND)

struct Connection {
	const ConnectionEvents *events;
	void *userdata;
	sd_bus *bus;
	Timer *reconnect;
	usec_t reconnect_delay;
	List waiting;
	List in_flight;
};

typedef struct Call {
	Pending pending;
	Link link;
	Connection *connection;
	const char *method; /* NULL for a read */
	char *unit;
	const char *mode;
	PropertyName property; /* a read without one is of all */
	sd_bus_slot *slot;
	Timer *deadline;
	bool sent;
	CallDoneFn done;
	void *userdata;
} Call;

static void send_waiting(Connection *connection);

static void call_free(Call *call) {
	list_remove(&call->link);
	sd_bus_slot_unref(call->slot);
	timer_free(call->deadline);
	free(call->unit);
	free(call);
}

static void call_finish(Call *call, CallEnd end, sd_bus_message *reply) {
	Connection *connection = call->connection;
	CallDoneFn done = call->done;
	void *userdata = call->userdata;

	call_free(call);
	done(end, reply, userdata);
	send_waiting(connection);
}

static void call_cancel(Pending *pending) {
	Call *call = CONTAINER_OF(pending, Call, pending);
	Connection *connection = call->connection;

	call_free(call);
	send_waiting(connection);
}

static void on_call_deadline(void *userdata) {
	Call *call = userdata;
	call_finish(call, call->sent ? CALL_LOST : CALL_UNSENT, NULL);
}

static void schedule_reconnect(Connection *connection) {
	timer_set(connection->reconnect, clock_now() + connection->reconnect_delay);
	connection->reconnect_delay = MIN(connection->reconnect_delay * 2, RECONNECT_DELAY_MAX);
}

static void disconnect(Connection *connection) {
	if (!connection->bus)
		return;

	LIST_FOR_EACH (Call, call, connection->in_flight) {
		call->slot = sd_bus_slot_unref(call->slot);
		if (call->method) {
			list_remove(&call->link);
			timer_set(call->deadline, 0);
		} else {
			list_append(&connection->waiting, &call->link);
		}
	}
	connection->bus = sd_bus_close_unref(connection->bus);
	schedule_reconnect(connection);
	connection->events->out_of_step(true, connection->userdata);
}

static bool systemd_went_away(sd_bus_message *reply) {
	return !sd_bus_is_open(sd_bus_message_get_bus(reply)) ||
	       sd_bus_message_is_method_error(reply, SD_BUS_ERROR_NO_REPLY) ||
	       sd_bus_message_is_method_error(reply, SD_BUS_ERROR_SERVICE_UNKNOWN) ||
	       sd_bus_message_is_method_error(reply, SD_BUS_ERROR_NAME_HAS_NO_OWNER);
}

static int on_reply(sd_bus_message *reply, void *userdata, sd_bus_error *error) {
	Call *call = userdata;

	if (systemd_went_away(reply)) {
		disconnect(call->connection);
		return 1;
	}
	call->connection->reconnect_delay = RECONNECT_DELAY_MIN;
	call_finish(call, CALL_ANSWERED, reply);
	return 1;
}

static int build_message(const Call *call, sd_bus_message **message) {
	sd_bus *bus = call->connection->bus;

	if (call->method) {
		int r = sd_bus_message_new_method_call(bus, message, SYSTEMD_NAME, SYSTEMD_PATH,
						       SYSTEMD_MANAGER, call->method);
		return r < 0 ? r
			     : sd_bus_message_append(*message, call->mode ? "ss" : "s", call->unit,
						     call->mode);
	}

	const PropertyName *property = &call->property;
	AUTO_FREE char *path = call->unit ? systemd_unit_path(call->unit) : xstrdup(SYSTEMD_PATH);
	int r = sd_bus_message_new_method_call(bus, message, SYSTEMD_NAME, path, BUS_PROPERTIES,
					       property->member ? "Get" : "GetAll");
	if (r < 0)
		return r;
	return sd_bus_message_append(*message, property->member ? "ss" : "s", property->interface ?: "",
				     property->member);
}

static void send_waiting(Connection *connection) {
	while (connection->bus && connection->waiting.count > 0) {
		AUTO(sd_bus_message_unref) sd_bus_message *message = NULL;
		Call *call = LIST_FIRST(Call, connection->waiting);

		if (!call->method && connection->in_flight.count >= IN_FLIGHT_MAX)
			return;
		/* The call's own deadline comes first. A closing connection fails here, and tells us next. */
		if (build_message(call, &message) < 0 ||
		    sd_bus_call_async(connection->bus, &call->slot, message, on_reply, call,
				      2 * CALL_TIMEOUT) < 0)
			return;
		call->sent = true;
		list_append(&connection->in_flight, &call->link);
	}
}

static int on_signal(sd_bus_message *signal, void *userdata, sd_bus_error *error) {
	Connection *connection = userdata;
	const char *job;
	const char *unit;
	const char *result;
	int reloading;

	/* systemd broadcasts. On a bus, anybody can address a signal to us. */
	if (sd_bus_is_bus_client(connection->bus) > 0 && sd_bus_message_get_destination(signal))
		return 0;

	if (sd_bus_message_is_signal(signal, BUS_PROPERTIES, "PropertiesChanged"))
		connection->events->unit_changed(signal, connection->userdata);
	else if (sd_bus_message_is_signal(signal, SYSTEMD_MANAGER, "JobRemoved") &&
		 sd_bus_message_read(signal, "uoss", NULL, &job, &unit, &result) >= 0)
		connection->events->job_removed(job, unit, result, connection->userdata);
	else if (sd_bus_message_is_signal(signal, SYSTEMD_MANAGER, "Reloading") &&
		 sd_bus_message_read(signal, "b", &reloading) >= 0 && !reloading)
		connection->events->out_of_step(false, connection->userdata);
	return 0;
}

static int on_peer_gone(sd_bus_message *signal, void *userdata, sd_bus_error *error) {
	disconnect(userdata);
	return 1;
}

static int subscribe(Connection *connection, sd_bus *bus) {
	bool on_bus = sd_bus_is_bus_client(bus) > 0;

	int r = sd_bus_match_signal_async(bus, NULL, BUS_LOCAL, NULL, BUS_LOCAL, "Disconnected", on_peer_gone,
					  NULL, connection);
	if (r >= 0)
		r = sd_bus_match_signal_async(bus, NULL, on_bus ? SYSTEMD_NAME : NULL, NULL, NULL, NULL,
					      on_signal, NULL, connection);
	if (r >= 0 && on_bus)
		r = sd_bus_add_match_async(bus, NULL,
					   "type='signal',sender='" BUS_DRIVER "',member='NameOwnerChanged',"
					   "arg0='" SYSTEMD_NAME "'",
					   on_peer_gone, NULL, connection);
	if (r >= 0)
		r = sd_bus_call_method_async(bus, NULL, SYSTEMD_NAME, SYSTEMD_PATH, SYSTEMD_MANAGER,
					     "Subscribe", NULL, NULL, "");
	return r;
}

static void on_reconnect(void *userdata) {
	Connection *connection = userdata;
	AUTO(sd_bus_close_unref) sd_bus *bus = NULL;

	int r = systemd_connect(&bus);
	if (r >= 0)
		r = subscribe(connection, bus);
	if (r >= 0)
		r = sd_bus_attach_event(bus, NULL, PRIORITY_NORMAL);
	/* Or sd-bus would wait, at exit, for a PID 1 that may not be reading. */
	if (r >= 0)
		r = sd_bus_set_close_on_exit(bus, false);
	if (r < 0) {
		log_debug("Cannot connect to systemd: %s", errno_text(r));
		schedule_reconnect(connection);
		return;
	}
	connection->bus = MOVE(bus);
	send_waiting(connection);
}

Connection *connection_new(const ConnectionEvents *events, void *userdata) {
	Connection *connection = NEW(Connection);

	connection->events = events;
	connection->userdata = userdata;
	connection->reconnect = timer_new(on_reconnect, connection);
	connection->reconnect_delay = RECONNECT_DELAY_MIN;
	timer_set(connection->reconnect, 0);
	return connection;
}

void connection_free(Connection *connection) {
	if (!connection)
		return;
	assert(connection->waiting.count == 0 && connection->in_flight.count == 0);
	sd_bus_close_unref(connection->bus);
	timer_free(connection->reconnect);
	free(connection);
}

static Pending *submit(Connection *connection, const Call *wanted, const char *unit) {
	Call *call = NEW(Call);

	*call = *wanted;
	call->pending.cancel = call_cancel;
	call->connection = connection;
	call->unit = xstrdup(unit);
	call->deadline = timer_new(on_call_deadline, call);
	timer_set(call->deadline, clock_now() + CALL_TIMEOUT);
	/* A command follows the last look at the gates, so it does not queue behind reads. */
	if (call->method)
		list_prepend(&connection->waiting, &call->link);
	else
		list_append(&connection->waiting, &call->link);
	send_waiting(connection);
	return &call->pending;
}

Pending *connection_command(Connection *connection, const char *method, const char *unit, const char *mode,
			    CallDoneFn done, void *userdata) {
	return submit(connection,
		      &(Call){ .method = method, .mode = mode, .done = done, .userdata = userdata }, unit);
}

Pending *connection_read_unit(Connection *connection, const char *unit, CallDoneFn done, void *userdata) {
	return submit(connection, &(Call){ .done = done, .userdata = userdata }, unit);
}

Pending *connection_read_property(Connection *connection, const char *unit, PropertyName property,
				  CallDoneFn done, void *userdata) {
	return submit(connection, &(Call){ .property = property, .done = done, .userdata = userdata }, unit);
}
