/*
 * The connection to sermo-web. It serves the same objects as any other, but carries none of their signals,
 * and has one more interface:
 *
 * Admit(request) → admission   about every HTTP request, before anything else is done for it
 * Report(problem)              once, when sermo-web listens or gives up
 * signal Changed               in place of any burst of signals
 */

#include "base/text.h"
#include "daemon/access-log.h"
#include "daemon/bus/internal.h"
#include "daemon/web/child.h"
#include "daemon/web/door.h"
#include "daemon/web/tickets.h"

#define BURST (50 * MSEC)
#define PING_INTERVAL MINUTE
#define PASSWORD_MAX 1024
#define PROBLEM_MAX 512
#define NO_USER ((uid_t)-1)

typedef struct WebPeer {
	BusServer *server;
	uint64_t generation; /* that it was configured for */
	WebChild *child;
	Door *door;
	Tickets tickets;
	Timer *burst_end;
	bool is_in_burst;
	Timer *next_ping;
	sd_bus_slot *ping; /* until it is answered */
} WebPeer;

/* An Admit that awaits its answer. */
typedef struct Inquirer {
	WebPeer *web;
	sd_bus_message *message;
	const char *post; /* the path of a POST, else empty */
} Inquirer;

static Caller describe_visitor(const char *role, const ClientAddress *client, uid_t uid) {
	AUTO_FREE char *name = xformat("web %s at %s", role, client->text);
	Caller caller = { .uid = uid, .is_web = true };

	text_copy(caller.name, sizeof caller.name, name);
	return caller;
}

bool web_peer_identify(BusServer *server, sd_bus_message *message, Caller *ret) {
	const WebPeer *web = server->web;
	const Ticket *ticket = tickets_find(&web->tickets, sd_bus_message_get_sender(message), clock_now());

	/* Where sermod is not root, sermo-web has its user, and must not get that user's rights by it. */
	*ret = ticket ? describe_visitor("admin", &ticket->client, web_child_uid(web->child))
		      : (Caller){ .uid = NO_USER, .name = "web guest", .is_web = true };
	return ticket;
}

/* sermo-web turns it down itself, so it never becomes a call. */
static void log_denied_post(const Inquirer *inquirer, const Admission *admission) {
	const Caller caller = describe_visitor(admission->entry == ENTRY_GUEST ? "guest" : "visitor",
					       &admission->client, NO_USER);
	const AccessEntry entry = {
		.caller = &caller, .command = "POST", .target = inquirer->post, .status = "denied"
	};

	access_log_add(inquirer->web->server->manager->access_log, &entry);
}

static void on_admission(const Admission *admission, void *userdata) {
	AUTO_FREE Inquirer *inquirer = userdata;
	AUTO(sd_bus_message_unref) sd_bus_message *message = inquirer->message;
	const Manager *manager = inquirer->web->server->manager;
	bool is_admin = admission->entry == ENTRY_ADMIN;
	const Ticket *ticket =
		is_admin ? tickets_issue(&inquirer->web->tickets, &admission->client, clock_now()) : NULL;
	Writer reply = reply_begin(message);

	if (*inquirer->post && !is_admin)
		log_denied_post(inquirer, admission);
	write_open(&reply, 'a', "{sv}");
	put_text(&reply, "entry", entry_names[is_admin && !ticket ? ENTRY_BUSY : admission->entry]);
	put_text_if_any(&reply, "ticket", ticket ? ticket->text : NULL);
	put_number(&reply, "retry_after", 't', (admission->retry_after + SECOND - 1) / SECOND);
	put_number(&reply, "generation", 't', (int64_t)manager->generation_number);
	put_flag(&reply, "has_admin", manager->generation->settings.web.admin.credentials.count > 0);
	write_close(&reply);
	/* If sermo-web has gone, there is nobody to tell. */
	reply_send(&reply);
}

static int method_admit(sd_bus_message *message, void *userdata, sd_bus_error *error) {
	WebPeer *web = userdata;
	Knock knock = {};
	const char *post;
	int has_password;
	const void *bytes;
	size_t size;

	int r = sd_bus_message_read(message, "ssssb", &knock.host, &knock.peer, &knock.forwarded_for, &post,
				    &has_password);
	if (r >= 0)
		r = sd_bus_message_read_array(message, 'y', &bytes, &size);
	if (r < 0)
		return r;

	/* No credential matches an empty one. */
	AUTO_FREE char *password = size > 0 && size <= PASSWORD_MAX ? xstrndup(bytes, size) : xstrdup("");
	Inquirer *inquirer = NEW(Inquirer);
	*inquirer = (Inquirer){ web, sd_bus_message_ref(message), post };
	knock.password = has_password ? password : NULL;
	door_knock(web->door, &knock, on_admission, inquirer);
	explicit_bzero(password, strlen(password));
	return 1;
}

static int method_report(sd_bus_message *message, void *userdata, sd_bus_error *error) {
	WebPeer *web = userdata;
	const char *text;

	int r = sd_bus_message_read(message, "s", &text);
	if (r < 0)
		return r;
	AUTO_FREE char *problem = text_sanitize(text, TEXT_LINE, PROBLEM_MAX);
	web_child_note_report(web->child, problem);
	return sd_bus_reply_method_return(message, "");
}

static const sd_bus_vtable vtable[] = {
	SD_BUS_VTABLE_START(0),
	SD_BUS_METHOD("Admit", "ssssbay", "a{sv}", method_admit,
		      SD_BUS_VTABLE_UNPRIVILEGED | SD_BUS_VTABLE_SENSITIVE),
	SD_BUS_METHOD("Report", "s", "", method_report, SD_BUS_VTABLE_UNPRIVILEGED),
	SD_BUS_SIGNAL("Changed", "", 0),
	SD_BUS_VTABLE_END,
};

static int on_pong(sd_bus_message *reply, void *userdata, sd_bus_error *error) {
	WebPeer *web = userdata;

	/* An error is sd-bus's own, once it has waited in vain. */
	if (!sd_bus_message_is_method_error(reply, NULL))
		web->ping = sd_bus_slot_unref(web->ping);
	return 1;
}

static void on_ping_due(void *userdata) {
	WebPeer *web = userdata;

	if (web->ping) {
		web->ping = sd_bus_slot_unref(web->ping);
		web_child_replace_hung(web->child);
		return;
	}
	LIST_FOR_EACH (Peer, peer, web->server->peers)
		if (peer->is_web && !web->ping &&
		    sd_bus_call_method_async(peer->bus, &web->ping, NULL, "/", "org.freedesktop.DBus.Peer",
					     "Ping", on_pong, web, "") >= 0)
			timer_set(web->next_ping, clock_now() + PING_INTERVAL);
}

static int serve(int *fd, void *userdata) {
	WebPeer *web = userdata;
	Peer *peer = NULL;

	int r = peer_accept(web->server, fd, false, &peer);
	if (r < 0)
		return r;
	peer->is_web = true;
	peer->uid = NO_USER;
	web->tickets = (Tickets){};
	web->ping = sd_bus_slot_unref(web->ping);
	sd_bus_set_method_call_timeout(peer->bus, PING_INTERVAL);
	timer_set(web->next_ping, clock_now() + SECOND);
	return sd_bus_add_object_vtable(peer->bus, NULL, MANAGER_PATH, WEB_INTERFACE, vtable, web);
}

static void on_burst_end(void *userdata) {
	WebPeer *web = userdata;

	web->is_in_burst = false;
	LIST_FOR_EACH (Peer, peer, web->server->peers)
		if (peer->is_web && peer_is_keeping_up(peer))
			sd_bus_emit_signal(peer->bus, MANAGER_PATH, WEB_INTERFACE, "Changed", "");
}

void web_peer_announce(BusServer *server) {
	WebPeer *web = server->web;

	if (!web || web->is_in_burst || server->manager->generation->settings.web.port == 0)
		return;
	web->is_in_burst = true;
	timer_set(web->burst_end, clock_now() + BURST);
}

/* With the tickets goes whatever was admitted under the old configuration, and has not yet been asked for. */
void web_peer_follow_configuration(BusServer *server) {
	WebPeer *web = server->web;

	if (web->generation == server->manager->generation_number)
		return;
	web->generation = server->manager->generation_number;
	web->tickets = (Tickets){};
	door_reset(web->door);
	web_child_configure(web->child);
}

void web_peer_open(BusServer *server) {
	WebPeer *web = server->web = NEW(WebPeer);

	web->server = server;
	web->door = door_new(server->manager);
	web->child = web_child_new(server->manager, serve, web);
	web->burst_end = timer_new(on_burst_end, web);
	web->next_ping = timer_new(on_ping_due, web);
	web_peer_follow_configuration(server);
}

void web_peer_close(BusServer *server) {
	WebPeer *web = MOVE(server->web);

	if (!web)
		return;
	door_free(web->door);
	web_child_free(web->child);
	timer_free(web->burst_end);
	timer_free(web->next_ping);
	sd_bus_slot_unref(web->ping);
	free(web);
}
