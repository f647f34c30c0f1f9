#pragma once

/* What the files of the bus server share. */

#include <unistd.h>

#include "base/bus-names.h"
#include "base/bus.h"
#include "daemon/bus/server.h"
#include "daemon/bus/writer.h"
#include "daemon/watch/watches.h"

typedef enum PeerStage {
	PEER_SERVED,
	PEER_GREETING,
	PEER_JUST_CONNECTED
} PeerStage;

/* One connection: the system bus, a client of the private socket, or sermo-web. */
typedef struct Peer {
	Link link;
	BusServer *server;
	sd_bus *bus;
	int socket;            /* the bus's; -1 on the system bus, which connects by itself */
	struct Funnel *funnel; /* for an unprivileged client */
	sd_event_source *room; /* set while the bus is off the loop, until its socket can be written to */
	bool is_system_bus;
	bool is_web;
	PeerStage stage;
	bool dropped; /* it is closed once the current callback has returned */
	uid_t uid;    /* of a client */
	pid_t pid;
} Peer;

/* How busy the host's processors were between the last two looks. */
typedef struct CpuGauge {
	usec_t read_at;
	usec_t busy;
	bool is_known;
	double share;
} CpuGauge;

struct BusServer {
	Manager *manager;
	List peers;
	List calls; /* that have not been answered yet */
	Timer *sweep;
	usec_t sweep_at; /* 0 if it is not set */
	struct Inventories *inventories;
	struct SessionRoll *sessions;

	char *socket_path;
	int socket;
	Reader *listener;
	Timer *listen_again;

	Timer *rejoin;
	usec_t rejoin_delay;

	struct WebPeer *web;
	uint64_t n_watches_removed;
	CpuGauge cpu_gauge;
};

static inline bool uid_is_privileged(uid_t uid) {
	return uid == 0 || uid == geteuid();
}

/* server.c. Takes the bus, which must not have been started, and serves the objects on it. */
int peer_new(BusServer *server, sd_bus *bus, Peer **ret);
/* The same for a socket of which we are the server. It takes that over, unless it fails before. */
int peer_accept(BusServer *server, int *fd, bool is_privileged, Peer **ret);
Peer *peer_of(BusServer *server, sd_bus *bus);
/* Whether a signal sent now would reach it without piling up. */
bool peer_is_listening(Peer *peer);
/* The same for sermo-web and its one signal. */
bool peer_is_keeping_up(Peer *peer);

/* web-peer.c */
void web_peer_open(BusServer *server);
/* After the connections have been closed. */
void web_peer_close(BusServer *server);
void web_peer_follow_configuration(BusServer *server);
/* Something has happened that a page may want to show. */
void web_peer_announce(BusServer *server);
/* Returns whether that call of sermo-web is an administrator's. */
bool web_peer_identify(BusServer *server, sd_bus_message *message, Caller *ret);

/* socket.c, system.c */
int private_socket_open(BusServer *server, Error *error);
void private_socket_close(BusServer *server);
void system_bus_join(void *server);

/* manager-object.c, service-object.c, service-methods.c */
int manager_object_register(BusServer *server, sd_bus *bus);
int service_objects_register(BusServer *server, sd_bus *bus);
char *service_path(const Service *service);

int method_operate(sd_bus_message *message, void *service, sd_bus_error *error);
int method_run_button(sd_bus_message *message, void *service, sd_bus_error *error);
int method_preflight(sd_bus_message *message, void *service, sd_bus_error *error);
int method_explain(sd_bus_message *message, void *service, sd_bus_error *error);
int method_probe(sd_bus_message *message, void *service, sd_bus_error *error);
int method_query_unit(sd_bus_message *message, void *service, sd_bus_error *error);
int method_get_processes(sd_bus_message *message, void *service, sd_bus_error *error);
int method_set_monitored(sd_bus_message *message, void *service, sd_bus_error *error);

/* watch-object.c, watch-methods.c */
int watch_objects_register(BusServer *server, sd_bus *bus);
char *watch_path(const Watch *watch);

int method_get_watch(sd_bus_message *message, void *server, sd_bus_error *error);
int method_list_watches(sd_bus_message *message, void *server, sd_bus_error *error);
int method_heartbeat(sd_bus_message *message, void *server, sd_bus_error *error);
int method_set_watch_monitored(sd_bus_message *message, void *watch, sd_bus_error *error);
int method_run_errand(sd_bus_message *message, void *watch, sd_bus_error *error);

/* overview-methods.c, describe-details.c */
int method_describe_daemon(sd_bus_message *message, void *server, sd_bus_error *error);
int method_describe_host(sd_bus_message *message, void *server, sd_bus_error *error);
int method_describe_services(sd_bus_message *message, void *server, sd_bus_error *error);
int method_describe_watches(sd_bus_message *message, void *server, sd_bus_error *error);
int method_get_changes(sd_bus_message *message, void *server, sd_bus_error *error);
int method_list_notifiers(sd_bus_message *message, void *server, sd_bus_error *error);
int method_list_locks(sd_bus_message *message, void *server, sd_bus_error *error);
int method_describe_service(sd_bus_message *message, void *service, sd_bus_error *error);

/* mount-methods.c */
int method_run_mount_request(sd_bus_message *message, void *watch, sd_bus_error *error);
int method_list_mounts(sd_bus_message *message, void *server, sd_bus_error *error);
void write_mount_status(Writer *writer, const Watch *watch);

/* session-methods.c */
int method_get_sessions(sd_bus_message *message, void *server, sd_bus_error *error);
int method_close_session(sd_bus_message *message, void *service, sd_bus_error *error);

/* event-methods.c */
int method_get_events(sd_bus_message *message, void *server, sd_bus_error *error);
int method_clear_events(sd_bus_message *message, void *server, sd_bus_error *error);
int method_compact(sd_bus_message *message, void *server, sd_bus_error *error);

/* history-methods.c */
int method_list_sla(sd_bus_message *message, void *server, sd_bus_error *error);
int method_get_sla(sd_bus_message *message, void *service, sd_bus_error *error);
int method_get_sla_series(sd_bus_message *message, void *service, sd_bus_error *error);
int method_get_metric_series(sd_bus_message *message, void *service, sd_bus_error *error);
int method_get_own_metric_series(sd_bus_message *message, void *server, sd_bus_error *error);
int method_get_sla_report(sd_bus_message *message, void *service, sd_bus_error *error);
int method_get_watch_history(sd_bus_message *message, void *watch, sd_bus_error *error);

/* inventory-methods.c */
int method_get_inventory(sd_bus_message *message, void *server, sd_bus_error *error);

/* lock-methods.c */
int method_acquire_lock(sd_bus_message *message, void *service, sd_bus_error *error);
int method_release_lock(sd_bus_message *message, void *service, sd_bus_error *error);

/* notifier-methods.c */
int method_send_report(sd_bus_message *message, void *server, sd_bus_error *error);
int method_test_notifier(sd_bus_message *message, void *server, sd_bus_error *error);

/* signals.c */
extern const ManagerObserver bus_observer;
