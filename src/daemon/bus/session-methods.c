/* Who has a session, and closing one. */

#include "base/text.h"
#include "daemon/bus/call.h"
#include "daemon/bus/options.h"
#include "daemon/session-roll.h"
#include "session/multiplexed.h"

static void put_ssh_session(Writer *writer, const UserSession *session, Audience audience) {
	put_number(writer, "pid", 'u', session->handle.pid);
	put_number(writer, "start_ticks", 't', (int64_t)session->handle.start_ticks);
	put_text(writer, "terminal", session->terminal);
	put_flag(writer, "replaced", !*session->exe);
	if (audience == FOR_AUTHORISED)
		put_text_if_any(writer, "from", session->origin);
}

static void put_multiplexed_session(Writer *writer, const UserSession *session, Audience audience) {
	put_flag(writer, "empty", session->is_empty_server);
	if (session->is_empty_server)
		return;
	put_number(writer, "number", 'u', session->number);
	put_flag(writer, "attached", session->is_attached);
	put_text(writer, "identity", session->identity);
	if (audience == FOR_AUTHORISED)
		put_text(writer, "session", session->name);
}

static void open_entry(Writer *writer, const SessionSource *source) {
	write_open(writer, 'a', "{sv}");
	put_text_if_any(writer, "service", source->service);
	put_text_if_any(writer, "check", source->check);
}

static void write_sessions(Writer *writer, const SessionSource *source, Audience audience) {
	FOR_EACH (session, source->sessions) {
		open_entry(writer, source);
		put_text(writer, "kind", session_kind_names[session->kind]);
		put_text(writer, "user", session->user);
		put_time_if_any(writer, "started_at", session->started_at);
		put_time_if_any(writer, "active_at", session->active_at);
		(session->kind == SESSION_SSH ? put_ssh_session : put_multiplexed_session)(writer, session,
											   audience);
		write_close(writer);
	}
}

static void on_roll(const SessionSources *sources, void *userdata) {
	Call *call = userdata;
	Writer reply = call_writer(call);

	write_open(&reply, 'a', "{sv}");
	put_list_open(&reply, "sessions");
	FOR_EACH (source, *sources)
		write_sessions(&reply, source, call->audience);
	put_nested_close(&reply);
	put_list_open(&reply, "problems");
	FOR_EACH (source, *sources) {
		if (!source->failure)
			continue;
		open_entry(&reply, source);
		put_text(&reply, "message", source->failure);
		write_close(&reply);
	}
	put_nested_close(&reply);
	write_close(&reply);
	call_reply(call, &reply);
}

static void get_sessions(Call *call) {
	call->work = session_roll_ask(call->server->sessions, on_roll, call);
}

int method_get_sessions(sd_bus_message *message, void *server, sd_bus_error *error) {
	return call_begin(server, message, NULL, access_inspection, get_sessions, error);
}

typedef struct CloseOptions {
	uint32_t pid;
	uint64_t start_ticks;
	const char *terminal;
	const char *check;
	const char *multiplexer;
	const char *session;
	const char *user;
	const char *identity;
} CloseOptions;

static const Option ssh_options[] = {
	{ "pid", 'u', offsetof(CloseOptions, pid) },
	{ "start_ticks", 't', offsetof(CloseOptions, start_ticks) },
	{ "terminal", 's', offsetof(CloseOptions, terminal) },
	{},
};

static const Option multiplexed_options[] = {
	{ "check", 's', offsetof(CloseOptions, check) },
	{ "multiplexer", 's', offsetof(CloseOptions, multiplexer) },
	{ "session", 's', offsetof(CloseOptions, session) },
	{ "user", 's', offsetof(CloseOptions, user) },
	{ "identity", 's', offsetof(CloseOptions, identity) },
	{},
};

static const Option server_options[] = { { "check", 's', offsetof(CloseOptions, check) }, {} };

/* Each option is part of the proof, so none may be left out. Only a session's name can be empty. */
static int read_options(sd_bus_message *message, CloseOptions *options, sd_bus_error *error) {
	const char *member = sd_bus_message_get_member(message);
	bool is_ssh = streq(member, "CloseSession");
	const Option *table = is_ssh                                  ? ssh_options
			      : streq(member, "CloseTerminalSession") ? multiplexed_options
								      : server_options;

	*options = (CloseOptions){ .session = "" };
	int r = options_read(message, table, options, error);
	if (r < 0)
		return r;
	if (is_ssh && (options->pid == 0 || options->pid > INT32_MAX || options->start_ticks == 0 ||
		       is_empty(options->terminal)))
		return sd_bus_error_set(error, SD_BUS_ERROR_INVALID_ARGS,
					"This needs the session's pid, start_ticks and terminal");
	if (table == multiplexed_options &&
	    (is_empty(options->multiplexer) || is_empty(options->user) || is_empty(options->identity)))
		return sd_bus_error_set(error, SD_BUS_ERROR_INVALID_ARGS,
					"This needs the session's multiplexer, user, name and identity");
	if (!is_ssh && is_empty(options->check))
		return sd_bus_error_set(error, SD_BUS_ERROR_INVALID_ARGS, "This needs the option 'check'");
	return 0;
}

static void close_ssh_session(Call *call, const CloseOptions *options) {
	Particulars particulars = {
		.session = { .kind = SESSION_SSH, .handle = { (pid_t)options->pid, options->start_ticks } },
	};

	session_set_text(particulars.session.terminal, options->terminal);
	call_operate(call, ACTION_CLOSE_SESSION, &particulars);
}

static const Multiplexer *find_multiplexer(const ServiceSpec *spec, const char *check) {
	FOR_EACH (entry, spec->checks)
		if (service_check_multiplexer(entry) && streq(entry->check.name, check))
			return service_check_multiplexer(entry);
	return NULL;
}

static void close_multiplexed_session(Call *call, const CloseOptions *options) {
	const Multiplexer *multiplexer = find_multiplexer(call->service->spec, options->check);
	Particulars particulars = { .multiplexer = multiplexer };
	UserSession *wanted = &particulars.session;

	if (!multiplexer) {
		call_fail(call, ERROR_NO_SUCH_CHECK, "%s has no terminal_sessions check called '%s'",
			  call->service->record.name, options->check);
		return;
	}
	if (!streq(options->multiplexer ?: "tmux", multiplexer_names[multiplexer->kind])) {
		call_fail(call, SD_BUS_ERROR_INVALID_ARGS, "The check %s is about %s", options->check,
			  multiplexer_names[multiplexer->kind]);
		return;
	}
	wanted->kind = session_kind_of(multiplexer);
	wanted->is_empty_server = !options->identity;
	session_set_text(wanted->user, options->user ?: multiplexer->user);
	session_set_text(wanted->name, options->session);
	session_set_text(wanted->identity, options->identity);
	call_operate(call, ACTION_CLOSE_SESSION, &particulars);
}

static void close_session(Call *call) {
	CloseOptions options;

	read_options(call->message, &options, NULL);
	(options.check ? close_multiplexed_session : close_ssh_session)(call, &options);
}

int method_close_session(sd_bus_message *message, void *service, sd_bus_error *error) {
	const Access access = { MANAGE_SERVICES, action_names[ACTION_CLOSE_SESSION] };
	CloseOptions options;

	int r = read_options(message, &options, error);
	return r < 0 ? r : service_call_begin(message, service, access, close_session, error);
}
