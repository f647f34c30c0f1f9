#include "session/multiplexed.h"

#include <inttypes.h>

#include "base/text.h"

#define END_POLL (100 * MSEC)
/* What is left of the time when it is last asked. */
#define LAST_LOOK (2 * SECOND)

/* The sessions, and at the same positions what they were made from. */
typedef struct Listing {
	MultiplexerSessions listed;
	UserSessions sessions;
} Listing;

static void listing_clear(Listing *listing) {
	multiplexer_sessions_clear(&listing->listed);
	sessions_clear(&listing->sessions);
}
DEFINE_AUTO_CLEAR(Listing, listing_clear)

SessionKind session_kind_of(const Multiplexer *multiplexer) {
	return multiplexer->kind == MULTIPLEXER_TMUX ? SESSION_TMUX : SESSION_SCREEN;
}

static usec_t wall_time(int64_t seconds) {
	return seconds > 0 && seconds <= UINT32_MAX ? seconds * SECOND : 0;
}

/* A server never uses an ID twice. */
static void identify_in_tmux(const MultiplexerSession *listed, UserSession *session) {
	AUTO_FREE char *identity = xformat("%" PRIi64 "-%" PRIi64 "-%" PRIi64, listed->server_pid,
					   listed->server_started, listed->number);

	session_set_text(session->identity, identity);
	session->started_at = wall_time(listed->created);
	session->active_at = wall_time(listed->active);
}

/* Each session is a process. */
static void identify_in_screen(const MultiplexerSession *listed, UserSession *session) {
	ProcessStat stat;

	if (listed->number <= 0 || listed->number > INT32_MAX ||
	    proc_read_stat((pid_t)listed->number, &stat) < 0)
		return;
	AUTO_FREE char *identity = xformat("%d-%" PRIu64, stat.handle.pid, stat.handle.start_ticks);
	session_set_text(session->identity, identity);
	session_set_start(session, stat.handle);
}

static int list(const Multiplexer *multiplexer, const CheckContext *context, Listing *listing, Error *error) {
	AUTO(check_result_clear) CheckResult trouble = {};
	UserSession common = { .kind = session_kind_of(multiplexer) };

	listing_clear(listing);
	if (!multiplexer_list(multiplexer, context, &listing->listed, &trouble))
		return error_set(error, -EIO, "%s", trouble.message);

	session_set_text(common.user, multiplexer->user);
	common.is_empty_server = listing->listed.has_server && listing->listed.count == 0;
	if (common.is_empty_server)
		*PUSH(listing->sessions) = common;
	for (size_t i = 0; i < MIN(listing->listed.count, SESSIONS_MAX); i++) {
		const MultiplexerSession *listed = &listing->listed.items[i];
		UserSession *session = PUSH(listing->sessions);

		*session = common;
		session->number = listed->number;
		session->is_attached = listed->is_attached;
		session_set_text(session->name, listed->name);
		(common.kind == SESSION_TMUX ? identify_in_tmux : identify_in_screen)(listed, session);
	}
	return 0;
}

int multiplexed_sessions_find(const Multiplexer *multiplexer, usec_t timeout, UserSessions *sessions,
			      Error *error) {
	const CheckContext context = { .timeout = timeout, .deadline = clock_now() + timeout };
	AUTO(listing_clear) Listing listing = {};

	int r = list(multiplexer, &context, &listing, error);
	FOR_EACH (session, listing.sessions)
		*PUSH(*sessions) = *session;
	return r;
}

/*
 * With -F, if-shell runs no shell. The server tests and acts in one go, so neither a server that was started
 * since the listing nor a session that was made since can be hit.
 */
static Strings compose_close(const Listing *listing, const UserSession *session) {
	Strings words = {};

	if (session->is_empty_server) {
		strings_add(&words, "if-shell");
		strings_add(&words, "-F");
		strings_add(&words, "#{==:#{S:x},}");
		strings_add(&words, "kill-server");
		return words;
	}
	const MultiplexerSession *listed = &listing->listed.items[session - listing->sessions.items];
	if (session->kind == SESSION_TMUX) {
		strings_add(&words, "if-shell");
		strings_add(&words, "-F");
		strings_take(&words, xformat("#{==:#{pid}-#{start_time},%" PRIi64 "-%" PRIi64 "}",
					     listed->server_pid, listed->server_started));
		strings_take(&words, xformat("kill-session -t '$%" PRIi64 "'", listed->number));
	} else {
		strings_add(&words, "-S");
		strings_take(&words, xformat("%" PRIi64 ".%s", listed->number, listed->name));
		strings_add(&words, "-X");
		strings_add(&words, "quit");
	}
	return words;
}

/* One that was renamed is still there, and so is an empty server that has got a session. */
static bool is_still_there(const Listing *listing, const UserSession *closed) {
	FOR_EACH (session, listing->sessions)
		if (closed->is_empty_server || streq(session->identity, closed->identity))
			return true;
	return false;
}

/* A server that is ending may answer with an error. */
static int await_end(const Multiplexer *multiplexer, const CheckContext *context, const UserSession *closed,
		     Error *error) {
	AUTO(listing_clear) Listing listing = {};
	AUTO_FREE char *what = session_describe(closed);
	Error trouble;

	for (;;) {
		int r = list(multiplexer, context, &listing, &trouble);

		if (r >= 0 && !is_still_there(&listing, closed))
			return 0;
		if (clock_now() + LAST_LOOK >= context->deadline)
			return error_set(error, -EBUSY, "%s was told to end, but %s", what,
					 r < 0 ? trouble.message : "is still there");
		clock_sleep_until(clock_now() + END_POLL);
	}
}

int multiplexed_session_close(const Multiplexer *multiplexer, const UserSession *wanted, usec_t timeout,
			      UserSession *ret, Error *error) {
	const CheckContext context = { .timeout = timeout, .deadline = clock_now() + timeout };
	AUTO(listing_clear) Listing listing = {};
	AUTO(command_result_clear) CommandResult finished = {};
	AUTO(check_result_clear) CheckResult trouble = {};

	int r = list(multiplexer, &context, &listing, error);
	if (r < 0)
		return r;

	const UserSession *session = sessions_find(&listing.sessions, wanted);
	if (!session && wanted->is_empty_server)
		return error_set(error, -ESRCH, "%s has no empty tmux server; nothing was closed",
				 multiplexer->user);
	if (!session)
		return error_set(error, -ESRCH,
				 "%s has no such %s session: it has ended, or was renamed or made anew; "
				 "nothing was closed",
				 multiplexer->user, multiplexer_names[multiplexer->kind]);

	AUTO(strings_clear) Strings words = compose_close(&listing, session);
	if (!multiplexer_run(multiplexer, (const char *const *)words.items, &context, &finished, &trouble))
		return error_set(error, -EIO, "%s", trouble.message);
	r = await_end(multiplexer, &context, session, error);
	if (r >= 0)
		*ret = *session;
	return r;
}
