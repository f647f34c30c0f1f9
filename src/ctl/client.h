#pragma once

/*
 * A connection to sermod. What fails here leaves its cause in `failure` and returns one of:
 *
 *   -ENOTCONN    there is no daemon to talk to       -EACCES   not authorised
 *   -ETIMEDOUT   it did not answer in time           -ENOENT   no such service or watch
 *   -ECONNRESET  it, or the bus, left meanwhile      -EINVAL   it refused an argument
 *   -EIO         anything else                       -ENOEXEC  its new configuration is invalid
 */

#include "base/bus-json.h"
#include "base/bus-names.h"
#include "ctl/agent.h"
#include "ctl/invocation.h"

/* Lets the daemon's own timeout, which can say more, arrive before ours. */
#define REPLY_MARGIN (5 * SECOND)
/* Time enough to type a password. */
#define PROMPT_TIMEOUT (90 * SECOND)

typedef struct Client {
	const Invocation *invocation;
	sd_bus *bus;
	bool private_socket;
	bool starts_nothing; /* a daemon that is not running is not activated */
	bool remote_answers; /* with -H or -M: the bus there does, even if sermod does not */
	char *peer;          /* the daemon's unique name on the system bus */
	ProcessHandle agent;
	char *failure;

	json_t *manager; /* its properties */
	char *service_path;
	json_t *service; /* the properties of the service that the invocation names */
	bool is_watch;   /* those two are a watch's, which also answers the calls for a service's history */
} Client;

void client_clear(Client *client);
DEFINE_AUTO_CLEAR(Client, client_clear)

/* Connects, which may start the daemon, and fills `manager`. */
int client_open(Client *client, const Invocation *invocation);
/* Only connects, to the private socket, which starts nothing and waits for nothing. */
int client_open_if_running(Client *client, const Invocation *invocation);
/* Like client_open(), and also finds the service that is the invocation's operand and fills `service`. */
int client_open_service(Client *client, const Invocation *invocation);
/* Has calls of SERVICE_INTERFACE go to this service from now on. It leaves `service` alone. */
int client_turn_to(Client *client, const char *name);
/* Turns to that watch, and fills `service` with its properties. */
int client_turn_to_watch(Client *client, const char *name);
/* Like client_open_service(), but for the watch of that name if there is no such service. */
int client_open_service_or_watch(Client *client, const Invocation *invocation);
/* Reads `service` again, or `manager` if no service was opened. */
int client_refresh(Client *client);

typedef struct Call {
	const char *method;
	const char *interface;  /* the manager's if NULL; a service's or a watch's goes to that object */
	usec_t timeout;         /* client_patience() if 0 */
	bool may_prompt;        /* for a password; the default timeout then leaves time to type it */
	const Strings *leading; /* an array of strings to put before the other arguments; may be NULL */
} Call;

/* `ret`, which may be NULL, gets the reply's arguments. Signals are dispatched meanwhile. */
int client_call(Client *client, const Call *call, json_t **ret, const char *types, ...);
/* How long one quick answer may take. */
usec_t client_patience(const Invocation *invocation);
/* How long to wait for something that takes as long as an operation of the service. */
usec_t client_operation_wait(const Client *client);

/* The name by which the service was configured, even if an alias was given. */
static inline const char *client_service_name(const Client *client) {
	return get_text(client->service, "Name");
}
