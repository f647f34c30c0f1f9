/* The connections, and what is the same for all of them. */

#include <sys/epoll.h>

#include "base/io.h"
#include "daemon/bus/call.h"
#include "daemon/bus/funnel.h"
#include "daemon/bus/internal.h"
#include "daemon/inventories.h"
#include "daemon/session-roll.h"

/* Messages that may wait for a peer that does not read. A burst of signals must fit. */
#define CLIENT_BACKLOG_MAX 4096
#define UNPRIVILEGED_BACKLOG_MAX 256
#define REPLY_BACKLOG_MAX 64
/* With the calls that sermo-web has in flight, this stays below the limit above. */
#define WEB_SIGNAL_BACKLOG_MAX 16
#define GREETING_POLL (100 * MSEC)

static uint64_t backlog(const Peer *peer) {
	uint64_t queued = 0;

	sd_bus_get_n_queued_write(peer->bus, &queued);
	return queued;
}

/* Setting a timer that is due sends it to the back of the loop's queue, which a flood could do for ever. */
static void sweep_within(BusServer *server, usec_t delay) {
	usec_t when = clock_now() + delay;

	if (server->sweep_at > 0 && server->sweep_at <= when)
		return;
	server->sweep_at = when;
	timer_set(server->sweep, delay > 0 ? when : 0);
}

static void drop(Peer *peer) {
	peer->dropped = true;
	sweep_within(peer->server, 0);
}

static void peer_free(Peer *peer) {
	list_remove(&peer->link);
	funnel_free(peer->funnel);
	sd_event_source_disable_unref(peer->room);
	sd_bus_close_unref(peer->bus);
	free(peer);
}
DEFINE_AUTO(Peer, peer_free)

static int on_room(sd_event_source *source, int fd, uint32_t events, void *userdata) {
	Peer *peer = userdata;

	peer->room = sd_event_source_disable_unref(peer->room);
	if (sd_bus_attach_event(peer->bus, NULL, PRIORITY_CLIENT) < 0)
		drop(peer);
	return 0;
}

/*
 * Reads nothing more from a peer until its socket takes data again, or every call would add a reply to
 * our queue. That goes for the system bus too, which stops reading from us while its clients leave too many
 * of our replies unread.
 */
static void wait_for_room(Peer *peer) {
	AUTO(sd_event_unref) sd_event *event = sd_event_ref(sd_bus_get_event(peer->bus));
	int socket = peer->is_system_bus ? sd_bus_get_fd(peer->bus) : peer->socket;

	if (!event)
		return;
	sd_bus_detach_event(peer->bus);
	if (sd_event_add_io(event, &peer->room, socket, EPOLLOUT, on_room, peer) < 0 ||
	    sd_event_source_set_priority(peer->room, PRIORITY_CLIENT) < 0)
		drop(peer);
}

/*
 * sd-bus does not wake for a call that it read together with the client's authentication. Its "Connected"
 * is our cue, but that comes by a timer which never gets its turn while other clients keep the loop busy.
 */
static void process_early_calls(Peer *peer) {
	for (int i = 0; i < REPLY_BACKLOG_MAX && !peer->dropped && !peer->room; i++)
		if (sd_bus_process(peer->bus, NULL) <= 0)
			break;
	if (peer->stage == PEER_GREETING)
		sweep_within(peer->server, GREETING_POLL);
	else
		peer->stage = PEER_SERVED;
}

static void on_sweep(void *userdata) {
	BusServer *server = userdata;

	server->sweep_at = 0;
	LIST_FOR_EACH (Peer, peer, server->peers) {
		if (peer->stage != PEER_SERVED)
			process_early_calls(peer);
		if (!peer->dropped)
			continue;
		if (peer->is_system_bus)
			timer_set(server->rejoin, clock_now() + server->rejoin_delay);
		calls_cancel(server, peer->bus);
		peer_free(peer);
	}
}

static int on_disconnected(sd_bus_message *signal, void *userdata, sd_bus_error *error) {
	drop(userdata);
	return 0;
}

static int on_any_message(sd_bus_message *message, void *userdata, sd_bus_error *error) {
	Peer *peer = userdata;

	if (peer->funnel)
		funnel_note_message(peer->funnel);
	if (backlog(peer) > 0 && sd_bus_message_is_method_call(message, NULL, NULL))
		wait_for_room(peer);
	if (peer->is_system_bus)
		return 0;
	/* One that reads a little for each call would still get ahead. */
	if (peer->uid != 0 && backlog(peer) > REPLY_BACKLOG_MAX)
		drop(peer);
	if (sd_bus_message_is_signal(message, BUS_LOCAL, "Connected")) {
		peer->stage = PEER_JUST_CONNECTED;
		sweep_within(peer->server, 0);
	}
	/* busctl greets whatever it connects to as a bus. */
	if (!peer->dropped && sd_bus_message_is_method_call(message, BUS_DRIVER, "Hello"))
		return sd_bus_reply_method_return(message, "s", ":0.0");
	return peer->dropped;
}

bool peer_is_listening(Peer *peer) {
	if (peer->dropped || peer->is_web || sd_bus_is_ready(peer->bus) <= 0)
		return false;
	/* A client that is only slow, such as one that waits for a password, keeps its connection. */
	return backlog(peer) < (peer->uid == 0 ? CLIENT_BACKLOG_MAX : UNPRIVILEGED_BACKLOG_MAX);
}

bool peer_is_keeping_up(Peer *peer) {
	return !peer->dropped && sd_bus_is_ready(peer->bus) > 0 && backlog(peer) < WEB_SIGNAL_BACKLOG_MAX;
}

Peer *peer_of(BusServer *server, sd_bus *bus) {
	LIST_FOR_EACH (Peer, peer, server->peers)
		if (peer->bus == bus)
			return peer;
	return NULL;
}

static Peer *peer_add(BusServer *server, sd_bus *bus) {
	Peer *peer = NEW(Peer);

	*peer = (Peer){ .server = server, .bus = bus, .socket = -1 };
	list_append(&server->peers, &peer->link);
	return peer;
}

static int peer_start(Peer *peer) {
	BusServer *server = peer->server;
	sd_bus *bus = peer->bus;

	int r = sd_bus_negotiate_fds(bus, false);
	if (r >= 0)
		r = sd_bus_set_connected_signal(bus, true);
	if (r >= 0)
		r = manager_object_register(server, bus);
	if (r >= 0)
		r = service_objects_register(server, bus);
	if (r >= 0)
		r = watch_objects_register(server, bus);
	if (r >= 0)
		r = sd_bus_add_filter(bus, NULL, on_any_message, peer);
	if (r >= 0)
		r = sd_bus_start(bus);
	if (r >= 0)
		r = sd_bus_match_signal_async(bus, NULL, BUS_LOCAL, NULL, BUS_LOCAL, "Disconnected",
					      on_disconnected, NULL, peer);
	return r < 0 ? r : sd_bus_attach_event(bus, NULL, PRIORITY_CLIENT);
}

int peer_new(BusServer *server, sd_bus *bus, Peer **ret) {
	AUTO(peer_free) Peer *peer = peer_add(server, bus);

	int r = peer_start(peer);
	if (r >= 0)
		*ret = MOVE(peer);
	return r;
}

static int peer_take_socket(Peer *peer, int *fd, bool is_privileged) {
	AUTO_CLOSE int outlet = is_privileged ? -1 : funnel_new(*fd, &peer->funnel);

	if (!is_privileged && outlet < 0)
		return outlet;
	int r = sd_bus_set_fd(peer->bus, is_privileged ? *fd : outlet, *fd);
	if (r < 0)
		return r;
	fd_move(&outlet);
	peer->socket = fd_move(fd);
	return 0;
}

int peer_accept(BusServer *server, int *fd, bool is_privileged, Peer **ret) {
	AUTO(peer_free) Peer *peer = peer_add(server, NULL);
	sd_id128_t id;

	int r = sd_id128_randomize(&id);
	if (r >= 0)
		r = sd_bus_new(&peer->bus);
	if (r >= 0)
		r = peer_take_socket(peer, fd, is_privileged);
	if (r >= 0)
		r = sd_bus_set_server(peer->bus, true, id);
	/* sd-bus cannot see who these are. What a client claims in its greeting never counts anyway. */
	if (r >= 0)
		r = sd_bus_set_anonymous(peer->bus, !is_privileged);
	if (r >= 0)
		r = peer_start(peer);
	if (r < 0)
		return r;
	peer->stage = PEER_GREETING;
	sweep_within(server, GREETING_POLL);
	*ret = MOVE(peer);
	return 0;
}

int bus_server_new(Manager *manager, bool join_system_bus, BusServer **ret, Error *error) {
	BusServer *server = NEW(BusServer);

	*server = (BusServer){
		.manager = manager,
		.socket = -1,
		.sweep = timer_new(on_sweep, server),
		.inventories = inventories_new(manager),
		.sessions = session_roll_new(manager),
		.rejoin = timer_new(system_bus_join, server),
	};
	timer_set_priority(server->sweep, PRIORITY_CLIENT);
	int r = private_socket_open(server, error);
	if (r < 0) {
		bus_server_free(server);
		return r;
	}
	manager->observer = &bus_observer;
	manager->observer_data = server;
	web_peer_open(server);
	if (join_system_bus)
		system_bus_join(server);
	*ret = server;
	return 0;
}

void bus_server_free(BusServer *server) {
	if (!server)
		return;
	server->manager->observer = NULL;
	calls_cancel(server, NULL);
	LIST_FOR_EACH (Peer, peer, server->peers)
		peer_free(peer);
	web_peer_close(server);
	private_socket_close(server);
	inventories_free(server->inventories);
	session_roll_free(server->sessions);
	timer_free(server->sweep);
	timer_free(server->rejoin);
	free(server);
}
