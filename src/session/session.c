#include "session/session.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/text.h"

const char *const session_kind_names[] = { "ssh", "tmux", "screen", NULL };

void sessions_clear(UserSessions *sessions) {
	free(sessions->items);
	*sessions = (UserSessions){};
}

void session_set_text(SessionText target, const char *text) {
	AUTO_FREE char *clean = text_sanitize(text, TEXT_LINE, SESSION_TEXT_SIZE - 1);

	text_copy(target, SESSION_TEXT_SIZE, clean);
}

void session_set_start(UserSession *session, ProcessHandle process) {
	session->started_at = clock_to_wall((usec_t)process.start_ticks * (SECOND / sysconf(_SC_CLK_TCK)));
}

static bool is_same(const UserSession *a, const UserSession *b) {
	if (a->kind != b->kind)
		return false;
	if (a->kind == SESSION_SSH)
		return handle_equals(a->handle, b->handle) && streq(a->terminal, b->terminal);
	return a->is_empty_server == b->is_empty_server && streq(a->user, b->user) &&
	       streq(a->name, b->name) && streq(a->identity, b->identity);
}

const UserSession *sessions_find(const UserSessions *sessions, const UserSession *wanted) {
	FOR_EACH (session, *sessions)
		if (is_same(session, wanted))
			return session;
	return NULL;
}

char *session_describe(const UserSession *session) {
	if (session->kind == SESSION_SSH)
		return xformat("the SSH session of %s on %s", session->user, session->terminal);
	if (session->is_empty_server)
		return xformat("the empty tmux server of %s", session->user);
	return xformat("the %s session %" PRIi64 " of %s", session_kind_names[session->kind], session->number,
		       session->user);
}

void session_encode(const UserSession *session, Buffer *message) {
	wire_put_int(message, session->kind);
	wire_put_text(message, session->user);
	wire_put_int(message, session->started_at);
	wire_put_int(message, session->active_at);
	wire_put_int(message, session->listener);
	wire_put_int(message, session->handle.pid);
	wire_put_int(message, (int64_t)session->handle.start_ticks);
	wire_put_int(message, session->uid);
	wire_put_text(message, session->exe);
	wire_put_text(message, session->terminal);
	wire_put_text(message, session->origin);
	wire_put_int(message, session->is_empty_server);
	wire_put_int(message, session->is_attached);
	wire_put_int(message, session->number);
	wire_put_text(message, session->name);
	wire_put_text(message, session->identity);
}

UserSession session_decode(Wire *wire) {
	UserSession session = { .kind = (SessionKind)wire_get_int(wire) };

	wire->broken |= session.kind > SESSION_SCREEN;
	session_set_text(session.user, wire_get_text(wire));
	session.started_at = wire_get_int(wire);
	session.active_at = wire_get_int(wire);
	session.listener = (pid_t)wire_get_int(wire);
	session.handle.pid = (pid_t)wire_get_int(wire);
	session.handle.start_ticks = wire_get_int(wire);
	session.uid = (uid_t)wire_get_int(wire);
	session_set_text(session.exe, wire_get_text(wire));
	session_set_text(session.terminal, wire_get_text(wire));
	session_set_text(session.origin, wire_get_text(wire));
	session.is_empty_server = wire_get_int(wire);
	session.is_attached = wire_get_int(wire);
	session.number = wire_get_int(wire);
	session_set_text(session.name, wire_get_text(wire));
	session_set_text(session.identity, wire_get_text(wire));
	return session;
}
