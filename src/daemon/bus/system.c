/* The system bus, which may come late, restart, or not exist at all. */

#include "base/log.h"
#include "daemon/bus/internal.h"

#define REJOIN_DELAY_MIN (100 * MSEC)
#define REJOIN_DELAY_MAX (10 * SECOND)

static int on_name_reply(sd_bus_message *reply, void *userdata, sd_bus_error *error) {
	BusServer *server = userdata;

	if (!sd_bus_message_is_method_error(reply, NULL))
		server->rejoin_delay = REJOIN_DELAY_MIN;
	else if (sd_bus_is_open(sd_bus_message_get_bus(reply)))
		log_warning("Cannot take the name " SERMO_BUS_NAME " on the system bus (%s); only %s serves.",
			    sd_bus_message_get_error(reply)->message, server->socket_path);
	return 1;
}

static int join(BusServer *server) {
	AUTO(sd_bus_close_unref) sd_bus *bus = NULL;
	Peer *peer = NULL;

	int r = sd_bus_new(&bus);
	if (r >= 0)
		r = sd_bus_set_address(bus, getenv("DBUS_SYSTEM_BUS_ADDRESS")
						    ?: "unix:path=/run/dbus/system_bus_socket");
	if (r >= 0)
		r = sd_bus_set_bus_client(bus, true);
	/* It then waits for the socket to appear, without polling. */
	if (r >= 0)
		r = sd_bus_set_watch_bind(bus, true);
	if (r >= 0)
		r = peer_new(server, MOVE(bus), &peer);
	if (r < 0)
		return r;

	/* Only now, with the objects in place: a caller that activated us is served once we have the name. */
	peer->is_system_bus = true;
	r = sd_bus_request_name_async(peer->bus, NULL, SERMO_BUS_NAME, SD_BUS_NAME_QUEUE, on_name_reply,
				      server);
	if (r < 0)
		log_debug("Cannot ask for the bus name: %s", errno_text(r));
	return 0;
}

void system_bus_join(void *userdata) {
	BusServer *server = userdata;

	server->rejoin_delay = MIN(MAX(server->rejoin_delay * 2, REJOIN_DELAY_MIN), REJOIN_DELAY_MAX);
	int r = join(server);
	if (r < 0) {
		log_debug("Cannot connect to the system bus: %s", errno_text(r));
		timer_set(server->rejoin, clock_now() + server->rejoin_delay);
	}
}
