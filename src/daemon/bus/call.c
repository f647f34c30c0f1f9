#include "daemon/bus/call.h"

#include "base/text.h"
#include "daemon/access-log.h"
#include "daemon/bus/caller.h"

/* dbus-daemon lets one connection wait for 128 replies. */
#define UNIDENTIFIED_CALLS_MAX 48
#define UNPRIVILEGED_CALLS_MAX 64
#define CALLS_PER_USER_MAX 16
#define CALLS_MAX 4096
/* A call is held until it is answered, and the system bus lets anyone send 32 MiB. */
#define ARGUMENTS_SIZE_MAX ((size_t)256 * 1024)

#define POLKIT_NAME "org.freedesktop.PolicyKit1"
#define POLKIT_PATH "/org/freedesktop/PolicyKit1/Authority"
#define POLKIT_INTERFACE "org.freedesktop.PolicyKit1.Authority"
#define POLKIT_ALLOW_INTERACTION 1U
#define PASSWORD_TIMEOUT (5 * MINUTE)
#define ERROR_TEXT_MAX 65536
#define STORE_TIMEOUT (5 * SECOND)

const Access access_inspection = { MANAGE_SERVICES, "inspect", .optional = true };

/* These need a right, and yet only look. The web's log has every POST all the same. */
static const char *const harmless_verbs[] = { "preflight", "probe", NULL };

static bool belongs_in_log(const Call *call) {
	const Access *access = &call->access;

	if (!call->identified || !access->verb || access->optional || streq(access->verb, "blockers"))
		return false;
	return call->caller.is_web || table_index(harmless_verbs, access->verb) < 0;
}

void call_log(Call *call, const char *status, const char *message) {
	const Access *access = &call->access;
	const char *service = call->service ? call->service->record.name : access->service;
	const AccessEntry entry = {
		.caller = &call->caller,
		.is_authorised = call->audience == FOR_AUTHORISED,
		.command = access->verb,
		.target = call->watch ? call->watch->name : service,
		.status = status,
		.message = message,
	};

	if (!call->is_logged && belongs_in_log(call))
		access_log_add(call->server->manager->access_log, &entry);
	call->is_logged = true;
}

static void call_free(Call *call) {
	if (call->deadline)
		call->server->manager->n_held_replies--;
	timer_free(call->deadline);
	sd_bus_message_unref(call->held.message);
	list_remove(&call->link);
	sd_bus_slot_unref(call->question);
	sd_bus_message_unref(call->message);
	free(call);
}

void calls_cancel(BusServer *server, sd_bus *bus) {
	LIST_FOR_EACH (Call, call, server->calls) {
		if (bus && sd_bus_message_get_bus(call->message) != bus)
			continue;
		call_log(call, "unknown", "the caller left before the answer");
		pending_cancel(&call->work);
		call_free(call);
	}
}

Writer call_writer(Call *call) {
	return reply_begin(call->message);
}

/* If the caller has gone these sends fail, and there is nobody to tell. */
void call_reply(Call *call, Writer *reply) {
	call_log(call, "ok", NULL);
	if (reply->error < 0)
		sd_bus_reply_method_errno(call->message, reply->error, NULL);
	else if (sd_bus_message_get_expect_reply(call->message))
		sd_bus_send(NULL, reply->message, NULL);
	sd_bus_message_unref(reply->message);
	call_free(call);
}

void call_limit_store_wait(Call *call, LoopFn expired) {
	call->server->manager->n_held_replies++;
	call->deadline = timer_new(expired, call);
	timer_set(call->deadline, clock_now() + STORE_TIMEOUT);
}

static void on_stored(const char *failure, void *userdata) {
	Call *call = userdata;
	Writer reply = MOVE(call->held);

	call_reply(call, &reply);
}

static void on_store_too_slow(void *userdata) {
	Call *call = userdata;

	pending_cancel(&call->work);
	on_stored(NULL, call);
}

void call_reply_when_stored(Call *call, Writer *reply) {
	Store *store = call->server->manager->site.store;

	if (!store) {
		call_reply(call, reply);
		return;
	}
	call_log(call, "ok", NULL);
	call->held = MOVE(*reply);
	call->work = store_flush(store, on_stored, call);
	call_limit_store_wait(call, on_store_too_slow);
}

void call_fail(Call *call, const char *error_name, const char *format, ...) {
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *raw = xvformat(format, arguments);
	va_end(arguments);
	AUTO_FREE char *text = text_sanitize(raw, TEXT_LINES, ERROR_TEXT_MAX);

	call_log(call, "failed", text);
	sd_bus_reply_method_errorf(call->message, error_name, "%s", text);
	call_free(call);
}

/* Time has passed since the call came, a person's typing perhaps, so everything is looked at only now. */
static void proceed(Call *call, Audience audience) {
	call->audience = audience;
	if (call->access.action && !call->access.optional && !call->caller.is_web)
		caller_find_name(&call->caller, call->pid);
	if (call->server->manager->stopping)
		call_fail(call, SD_BUS_ERROR_FAILED, "sermod is shutting down");
	else if (call->service && !call->service->spec)
		call_fail(call, ERROR_NO_SUCH_SERVICE, "The service %s is no longer configured",
			  call->service->record.name);
	else if (call->watch && !call->watch->spec)
		call_fail(call, ERROR_NO_SUCH_WATCH, "The watch %s is no longer configured",
			  call->watch->name);
	else
		call->handler(call);
}

static void deny(Call *call, const char *error_name) {
	if (call->access.optional) {
		proceed(call, FOR_ANYONE);
		return;
	}
	call_log(call, "denied", NULL);
	call_fail(call, error_name, "This needs root, or the polkit action %s", call->access.action);
}

static int on_polkit_reply(sd_bus_message *reply, void *userdata, sd_bus_error *error) {
	Call *call = userdata;
	int authorised = false;
	int password_would_help = false;

	call->question = sd_bus_slot_unref(call->question);
	/* Any error is a no; so is a host without polkit. */
	if (sd_bus_message_is_method_error(reply, NULL) ||
	    sd_bus_message_enter_container(reply, 'r', "bba{ss}") < 0 ||
	    sd_bus_message_read(reply, "bb", &authorised, &password_would_help) < 0)
		deny(call, SD_BUS_ERROR_ACCESS_DENIED);
	else if (authorised)
		proceed(call, FOR_AUTHORISED);
	else
		deny(call, password_would_help ? SD_BUS_ERROR_INTERACTIVE_AUTHORIZATION_REQUIRED
					       : SD_BUS_ERROR_ACCESS_DENIED);
	return 1;
}

/* The subject is the connection's unique name, which unlike a PID is never used again. */
static int ask_polkit(Call *call) {
	sd_bus *bus = sd_bus_message_get_bus(call->message);
	const char *service = call->access.service ?: call->service ? call->service->record.name : NULL;
	const char *subject = call->watch ? call->watch->name : service;
	bool interactive = !call->access.optional &&
			   sd_bus_message_get_allow_interactive_authorization(call->message) > 0;
	AUTO(sd_bus_message_unref) sd_bus_message *question = NULL;

	int r = sd_bus_message_new_method_call(bus, &question, POLKIT_NAME, POLKIT_PATH, POLKIT_INTERFACE,
					       "CheckAuthorization");
	if (r >= 0)
		r = sd_bus_message_append(question, "(sa{sv})s", "system-bus-name", 1, "name", "s",
					  call->caller.bus_name, call->access.action);
	if (r >= 0)
		r = sd_bus_message_append(question, "a{ss}", subject ? 2 : 1, "verb", call->access.verb,
					  call->watch ? "watch" : "service", subject);
	if (r >= 0)
		r = sd_bus_message_append(question, "us", interactive ? POLKIT_ALLOW_INTERACTION : 0, "");
	return r < 0 ? r
		     : sd_bus_call_async(bus, &call->question, question, on_polkit_reply, call,
					 interactive ? PASSWORD_TIMEOUT : 0);
}

static bool has_room_for(const Call *call) {
	size_t unprivileged = 0;
	size_t of_this_user = 0;

	LIST_FOR_EACH (Call, other, call->server->calls) {
		unprivileged += other->identified && !uid_is_privileged(other->caller.uid);
		of_this_user += other->identified && other->caller.uid == call->caller.uid;
	}
	return unprivileged <= UNPRIVILEGED_CALLS_MAX && of_this_user <= CALLS_PER_USER_MAX;
}

static void authorise(Call *call) {
	call->identified = true;
	if (uid_is_privileged(call->caller.uid))
		proceed(call, FOR_AUTHORISED);
	else if (!has_room_for(call))
		call_fail(call, SD_BUS_ERROR_LIMITS_EXCEEDED, "Too many calls are in progress");
	else if (!call->access.action)
		proceed(call, FOR_ANYONE);
	else if (!call->caller.bus_name || ask_polkit(call) < 0)
		deny(call, SD_BUS_ERROR_ACCESS_DENIED);
}

static int read_credentials(sd_bus_message *reply, Call *call) {
	bool has_uid = false;
	const char *key;

	int r = sd_bus_message_is_method_error(reply, NULL)
			? -EIO
			: sd_bus_message_enter_container(reply, 'a', "{sv}");
	while (r >= 0 && (r = sd_bus_message_enter_container(reply, 'e', "sv")) > 0) {
		r = sd_bus_message_read(reply, "s", &key);
		if (r < 0)
			return r;
		has_uid |= streq(key, "UnixUserID");
		if (streq(key, "UnixUserID"))
			r = sd_bus_message_read(reply, "v", "u", &call->caller.uid);
		else if (streq(key, "ProcessID"))
			r = sd_bus_message_read(reply, "v", "u", &call->pid);
		else
			r = sd_bus_message_skip(reply, "v");
		if (r >= 0)
			r = sd_bus_message_exit_container(reply);
	}
	return r < 0 || has_uid ? r : -ENODATA;
}

static int on_credentials(sd_bus_message *reply, void *userdata, sd_bus_error *error) {
	Call *call = userdata;

	call->question = sd_bus_slot_unref(call->question);
	if (read_credentials(reply, call) < 0)
		call_fail(call, SD_BUS_ERROR_ACCESS_DENIED, "The bus cannot say who is calling");
	else
		authorise(call);
	return 1;
}

static size_t count_unidentified(const BusServer *server) {
	size_t count = 0;

	LIST_FOR_EACH (Call, call, server->calls)
		count += !call->identified;
	return count;
}

/* `wanted` has what the call is about, and who handles it. */
static int begin(BusServer *server, sd_bus_message *message, const Call *wanted, sd_bus_error *error) {
	const Peer *peer = peer_of(server, sd_bus_message_get_bus(message));

	if (server->calls.count >= CALLS_MAX ||
	    (peer->is_system_bus && count_unidentified(server) >= UNIDENTIFIED_CALLS_MAX))
		return sd_bus_error_set(error, SD_BUS_ERROR_LIMITS_EXCEEDED,
					"Too many calls are in progress");
	if (!bus_message_fits(message, ARGUMENTS_SIZE_MAX))
		return sd_bus_error_set(error, SD_BUS_ERROR_LIMITS_EXCEEDED, "The arguments are too large");

	Call *call = NEW(Call);
	*call = *wanted;
	call->server = server;
	call->message = sd_bus_message_ref(message);
	list_append(&server->calls, &call->link);

	if (peer->is_web) {
		call->identified = true;
		if (web_peer_identify(server, message, &call->caller))
			proceed(call, FOR_AUTHORISED);
		else
			authorise(call);
		return 1;
	}
	/* On the private socket a client writes its own "sender", so only the kernel's word counts. */
	if (!peer->is_system_bus) {
		call->caller.uid = peer->uid;
		call->pid = peer->pid;
		authorise(call);
		return 1;
	}

	call->caller.bus_name = sd_bus_message_get_sender(message);
	int r = sd_bus_call_method_async(peer->bus, &call->question, BUS_DRIVER, BUS_DRIVER_PATH, BUS_DRIVER,
					 "GetConnectionCredentials", on_credentials, call, "s",
					 call->caller.bus_name);
	if (r < 0)
		call_free(call);
	return r < 0 ? r : 1;
}

int call_begin(BusServer *server, sd_bus_message *message, Service *service, Access access, CallFn handler,
	       sd_bus_error *error) {
	return begin(server, message, &(Call){ .service = service, .access = access, .handler = handler },
		     error);
}

int watch_call_begin(sd_bus_message *message, Watch *watch, Access access, CallFn handler,
		     sd_bus_error *error) {
	return begin(watch->manager->observer_data, message,
		     &(Call){ .watch = watch, .access = access, .handler = handler }, error);
}

int service_call_begin(sd_bus_message *message, Service *service, Access access, CallFn handler,
		       sd_bus_error *error) {
	return call_begin(service->manager->observer_data, message, service, access, handler, error);
}
