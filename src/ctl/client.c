#include "ctl/client.h"

#include <unistd.h>

#include "base/bus.h"
#include "base/quantity.h"
#include "base/text.h"
#include "build-info.h"
#include "config/global.h"
#include "ctl/remote.h"
#include "ctl/verbs.h"
#include "terminal/output.h"

#define QUICK_TIMEOUT (2 * SECOND)
#define QUICK_REMOTE_TIMEOUT (10 * SECOND)
#define ACTIVATION_TIMEOUT (25 * SECOND)

static const struct {
	const char *name;
	int code;
} error_codes[] = {
	{ SERMO_BUS_NAME ".Error.NoSuchService", -ENOENT },
	{ SERMO_BUS_NAME ".Error.NoSuchWatch", -ENOENT },
	{ SERMO_BUS_NAME ".Error.InvalidConfiguration", -ENOEXEC },
	/* A reload took the service away after we had found it. */
	{ SD_BUS_ERROR_UNKNOWN_OBJECT, -ENOENT },
	{ SD_BUS_ERROR_ACCESS_DENIED, -EACCES },
	{ SD_BUS_ERROR_INTERACTIVE_AUTHORIZATION_REQUIRED, -EACCES },
	{ SD_BUS_ERROR_INVALID_ARGS, -EINVAL },
	{ SD_BUS_ERROR_SERVICE_UNKNOWN, -ENOTCONN },
	{ SD_BUS_ERROR_NAME_HAS_NO_OWNER, -ENOTCONN },
	/* Without systemd the bus runs the activation file's command, which starts nothing. */
	{ BUS_DRIVER ".Error.Spawn.ChildExited", -ENOTCONN },
	/* Calls carry no timeout of sd-bus's, so this too means that the other side has gone. */
	{ SD_BUS_ERROR_NO_REPLY, -ECONNRESET },
	{ SD_BUS_ERROR_DISCONNECTED, -ECONNRESET },
};

PRINTF_LIKE(3, 4) static int set_failure(Client *client, int code, const char *format, ...) {
	va_list arguments;

	va_start(arguments, format);
	replace_string(&client->failure, xvformat(format, arguments));
	va_end(arguments);
	return code;
}

void client_clear(Client *client) {
	agent_stop(&client->agent);
	/* Not flushed: every call was waited for, and a frozen peer would hold us forever. */
	sd_bus_close_unref(client->bus);
	free(client->peer);
	free(client->failure);
	json_decref(client->manager);
	free(client->service_path);
	json_decref(client->service);
	*client = (Client){};
}

usec_t client_patience(const Invocation *invocation) {
	usec_t quick = invocation_remote(invocation) ? QUICK_REMOTE_TIMEOUT : QUICK_TIMEOUT;

	if (invocation->verb->waits)
		return MAX(invocation->timeout, quick);
	return invocation->timeout ?: invocation->verb->patience ?: quick;
}

usec_t client_operation_wait(const Client *client) {
	return client->invocation->timeout ?: get_int(client->service, "OperationTimeoutUSec") + REPLY_MARGIN;
}

static int keep_reply(sd_bus_message *reply, void *userdata, sd_bus_error *error) {
	*(sd_bus_message **)userdata = sd_bus_message_ref(reply);
	return 1;
}

/* sd_bus_call() would hold signals back until the reply, and report a lost peer like a timeout. */
static int await_reply(sd_bus *bus, sd_bus_message *request, usec_t timeout, sd_bus_message **reply) {
	AUTO(sd_bus_slot_unref) sd_bus_slot *slot = NULL;
	usec_t deadline = clock_now() + timeout;

	int r = sd_bus_call_async(bus, &slot, request, keep_reply, reply, UINT64_MAX);
	while (!*reply && (r >= 0 || r == -EINTR)) {
		usec_t left = deadline - clock_now();

		r = sd_bus_process(bus, NULL);
		if (!*reply && left <= 0)
			return -ETIMEDOUT;
		if (r == 0)
			r = sd_bus_wait(bus, (uint64_t)left);
	}
	return *reply ? 0 : r;
}

static int exchange(Client *client, sd_bus_message *request, usec_t timeout, json_t **ret) {
	AUTO(sd_bus_message_unref) sd_bus_message *reply = NULL;

	int r = await_reply(client->bus, request, timeout, &reply);
	if (r == -ETIMEDOUT)
		return set_failure(client, r, "no answer within %s", format_duration(timeout).text);
	if (r < 0)
		return set_failure(client, -ECONNRESET, "%s", errno_text(r));

	const sd_bus_error *error = sd_bus_message_get_error(reply);
	if (error) {
		r = -EIO;
		for (size_t i = 0; i < COUNT(error_codes); i++)
			if (streq(error->name, error_codes[i].name))
				r = error_codes[i].code;
		return set_failure(client, r, "%s", error->message ?: error->name);
	}

	replace_string(&client->peer, xstrdup(sd_bus_message_get_sender(reply)));
	r = ret ? message_to_json(reply, ret) : 0;
	return r < 0 ? set_failure(client, -EIO, "cannot read sermod's answer: %s", errno_text(r)) : 0;
}

static int new_request(Client *client, const char *path, const char *interface, const char *method,
		       sd_bus_message **ret) {
	const char *destination = streq(path, BUS_DRIVER_PATH) ? BUS_DRIVER : SERMO_BUS_NAME;

	return sd_bus_message_new_method_call(client->bus, ret, client->private_socket ? NULL : destination,
					      path, interface, method);
}

static int call_at(Client *client, const char *path, const Call *call, json_t **ret, const char *types,
		   va_list arguments) {
	AUTO(sd_bus_message_unref) sd_bus_message *request = NULL;
	const Invocation *invocation = client->invocation;
	bool prompts = call->may_prompt && !invocation->no_ask_password;

	int r = new_request(client, path, call->interface ?: MANAGER_INTERFACE, call->method, &request);
	if (r >= 0 && call->leading)
		r = sd_bus_message_append_strv(request, call->leading->items);
	if (r >= 0)
		r = sd_bus_message_appendv(request, types, arguments);
	if (r >= 0)
		r = sd_bus_message_set_auto_start(request, !client->starts_nothing);
	if (r >= 0)
		r = sd_bus_message_set_allow_interactive_authorization(request, prompts);
	if (r < 0)
		return set_failure(client, r == -ENOTCONN ? -ECONNRESET : -EIO, "cannot call %s: %s",
				   call->method, errno_text(r));

	if (prompts && !client->private_socket && client->agent.pid == 0)
		client->agent = agent_start();
	usec_t usual = call->may_prompt ? invocation->timeout ?: PROMPT_TIMEOUT : client_patience(invocation);
	return exchange(client, request, call->timeout ?: usual, ret);
}

static int call_object(Client *client, const char *path, const Call *call, json_t **ret, const char *types,
		       ...) {
	va_list arguments;

	va_start(arguments, types);
	int r = call_at(client, path, call, ret, types, arguments);
	va_end(arguments);
	return r;
}

static const char *object_interface(const Client *client) {
	return client->is_watch ? WATCH_INTERFACE : SERVICE_INTERFACE;
}

int client_call(Client *client, const Call *call, json_t **ret, const char *types, ...) {
	bool is_for_object =
		streq(call->interface, SERVICE_INTERFACE) || streq(call->interface, WATCH_INTERFACE);
	Call addressed = *call;
	va_list arguments;

	if (is_for_object)
		addressed.interface = object_interface(client);
	va_start(arguments, types);
	int r = call_at(client, is_for_object ? client->service_path : MANAGER_PATH, &addressed, ret, types,
			arguments);
	va_end(arguments);
	return r;
}

/* Whether the daemon is on the bus: 1 or 0. */
static int ask_bus(Client *client, usec_t timeout) {
	const Call has_owner = { "NameHasOwner", BUS_DRIVER, timeout };
	AUTO_JSON json_t *reply = NULL;

	int r = call_object(client, BUS_DRIVER_PATH, &has_owner, &reply, "s", SERMO_BUS_NAME);
	return r < 0 ? r : json_is_true(json_array_get(reply, 0));
}

/* Starting the daemon is a step of its own, because it may take longer than a question should. */
static int activate(Client *client) {
	const Invocation *invocation = client->invocation;
	/* Nothing activates it there, and the bus would log every attempt. */
	if (invocation_is_under_openrc(invocation))
		return set_failure(client, -ENOTCONN, "it is not on the system bus");

	bool limited = invocation->timeout || invocation->verb->patience;
	/* A call to the daemon itself, which one that cannot start answers with the reason. */
	const Call start = { "GetAll", BUS_PROPERTIES, limited ? 0 : ACTIVATION_TIMEOUT };
	int r = call_object(client, MANAGER_PATH, &start, NULL, "s", MANAGER_INTERFACE);
	if (r == -ENOEXEC)
		return r;
	if (r == -ENOTCONN)
		return set_failure(client, r, "it is not on the system bus");
	if (r < 0)
		return set_failure(client, -ENOTCONN, "it did not start (%s)", client->failure);
	return 0;
}

static int connect_system_bus(Client *client) {
	if (sd_bus_open_system(&client->bus) < 0)
		return set_failure(client, -ENOTCONN, "there is no system bus");

	int r = ask_bus(client, MIN(client_patience(client->invocation), QUICK_TIMEOUT));
	if (r < 0)
		return set_failure(client, -ENOTCONN, "the system bus does not answer");
	return r > 0 ? 0 : activate(client);
}

static int connect_remote_bus(Client *client) {
	const Invocation *invocation = client->invocation;
	Error error;

	if (remote_open(invocation, &client->bus, &error) < 0)
		return set_failure(client, -ENOTCONN, "%s", error.message);

	/* ssh may ask for a password before the first reply. */
	int r = ask_bus(client, invocation->host && !invocation->timeout ? PROMPT_TIMEOUT : 0);
	if (r == -ECONNRESET)
		return set_failure(client, -ENOTCONN, "%s", remote_why_closed(invocation));
	if (r < 0)
		return -ENOTCONN;

	client->remote_answers = true;
	output_set_remote(invocation_remote(invocation));
	return r > 0 ? 0 : activate(client);
}

static int connect_private_socket(Client *client, const char *runtime) {
	AUTO_FREE char *path = xformat("%s/bus", runtime);

	client->bus = sd_bus_close_unref(client->bus);
	client->private_socket = true;
	int r = bus_connect_socket(path, &client->bus);
	if (r >= 0)
		return 0;

	AUTO_FREE char *cause = r == -ENOENT || r == -ECONNREFUSED
					? xformat("nothing listens on %s", path)
					: xformat("%s cannot be opened: %s", path, errno_text(r));
	if (client->failure)
		return set_failure(client, -ENOTCONN, "%s, and %s", client->failure, cause);
	return set_failure(client, -ENOTCONN, "%s", cause);
}

int client_refresh(Client *client) {
	const Call get_all = { "GetAll", BUS_PROPERTIES };
	json_t **properties = client->service_path ? &client->service : &client->manager;
	AUTO_JSON json_t *reply = NULL;

	int r = call_object(client, client->service_path ?: MANAGER_PATH, &get_all, &reply, "s",
			    client->service_path ? object_interface(client) : MANAGER_INTERFACE);
	if (r < 0)
		return r;
	json_decref(*properties);
	*properties = json_incref(json_array_get(reply, 0));
	return 0;
}

static int connect_locally(Client *client) {
	const Invocation *invocation = client->invocation;
	AUTO_FREE char *runtime = global_runtime_directory(invocation->config);

	/* A slip in the path would otherwise lead to the host's own daemon without a word. */
	if (invocation->config && access(invocation->config, R_OK) < 0)
		warning("cannot read %s: %s; assuming the runtime directory %s", invocation->config,
			errno_text(errno), runtime);

	bool other_instance = invocation->config && !streq(runtime, SERMO_RUNTIME_DIR);
	int r = other_instance ? -ENOTCONN : connect_system_bus(client);
	return r == -ENOTCONN ? connect_private_socket(client, runtime) : r;
}

int client_open(Client *client, const Invocation *invocation) {
	client->invocation = invocation;

	int r = invocation_remote(invocation) ? connect_remote_bus(client) : connect_locally(client);
	return r < 0 ? r : client_refresh(client);
}

int client_open_if_running(Client *client, const Invocation *invocation) {
	AUTO_FREE char *runtime = global_runtime_directory(invocation->config);

	client->invocation = invocation;
	return connect_private_socket(client, runtime);
}

static int turn_to(Client *client, const char *name, bool is_watch) {
	AUTO_JSON json_t *reply = NULL;

	int r = client_call(client, &(Call){ is_watch ? "GetWatch" : "GetService" }, &reply, "s", name);
	if (r < 0)
		return r;
	replace_string(&client->service_path, xstrdup(get_text_at(reply, 0)));
	client->is_watch = is_watch;
	return 0;
}

int client_turn_to(Client *client, const char *name) {
	return turn_to(client, name, false);
}

int client_turn_to_watch(Client *client, const char *name) {
	int r = turn_to(client, name, true);
	return r < 0 ? r : client_refresh(client);
}

int client_open_service(Client *client, const Invocation *invocation) {
	int r = client_open(client, invocation);
	if (r >= 0)
		r = client_turn_to(client, invocation->operand);
	return r < 0 ? r : client_refresh(client);
}

int client_open_service_or_watch(Client *client, const Invocation *invocation) {
	int r = client_open_service(client, invocation);
	return r == -ENOENT ? client_turn_to_watch(client, invocation->operand) : r;
}
