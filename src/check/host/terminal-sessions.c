#include <inttypes.h>

#include "check/host/multiplexer.h"
#include "check/threshold.h"

#define SESSIONS_SHOWN 16

typedef struct SessionsConfig {
	Multiplexer multiplexer;
	Threshold count;
	Threshold attached;
	Threshold detached;
} SessionsConfig;

static const Field fields[] = {
	{ FIELD_NAMED("multiplexer", SessionsConfig, multiplexer.kind, choice), .choices = multiplexer_names,
	  .required = true, .doc = "Whose sessions to count." },
	{ FIELD_NAMED("binary", SessionsConfig, multiplexer.binary, path), .required = true,
	  .doc = "Its program." },
	{ FIELD_NAMED("user", SessionsConfig, multiplexer.user, string), .required = true,
	  .doc = "The owner of the sessions, as whom the program runs." },
	{ FIELD_NAMED("socket", SessionsConfig, multiplexer.socket, path),
	  .doc = "For tmux: a server other than the user's default." },
	{ FIELD(SessionsConfig, count, threshold), .doc = "All sessions." },
	{ FIELD(SessionsConfig, attached, threshold), .doc = "Those with a client." },
	{ FIELD(SessionsConfig, detached, threshold), .doc = "Those without." },
	{},
};

static void validate(Parser *parser, const Node *node, void *settings) {
	const SessionsConfig *config = settings;

	thresholds_require(parser, node, fields);
	if (config->multiplexer.socket && config->multiplexer.kind != MULTIPLEXER_TMUX)
		parser_error(parser, node_get(node, "socket"), "only tmux can be given a socket");
}

static void run(const void *settings, const CheckContext *context, CheckResult *result) {
	const SessionsConfig *config = settings;
	AUTO(multiplexer_sessions_clear) MultiplexerSessions sessions = {};
	/* By number, since their names are the user's own business. */
	AUTO(buffer_clear) Buffer list = {};
	size_t n_attached = 0;

	if (!multiplexer_list(&config->multiplexer, context, &sessions, result))
		return;
	FOR_EACH (session, sessions) {
		n_attached += session->is_attached;
		if (session - sessions.items >= SESSIONS_SHOWN)
			continue;
		buffer_separate(&list, ", ");
		buffer_printf(&list, "%" PRIi64 " (%s)", session->number,
			      session->is_attached ? "attached" : "detached");
	}

	const Reading readings[] = {
		{ "count", "the number of sessions", &config->count, (double)sessions.count },
		{ "attached", "the number of attached sessions", &config->attached, (double)n_attached },
		{ "detached", "the number of detached sessions", &config->detached,
		  (double)(sessions.count - n_attached) },
	};
	readings_judge(readings, COUNT(readings), result);
	check_add_flag(result, "present", sessions.count > 0);
	check_add_text(result, "terminal_sessions", buffer_text(&list));
	check_add_text(result, "unit", "sessions");
}

const CheckType check_terminal_sessions = {
	.name = "terminal_sessions",
	.doc = "The number of a user's tmux or screen sessions compares true.",
	.data = "count attached detached present terminal_sessions value unit",
	.style = STYLE_CONDITION,
	.privilege = PRIVILEGE_HOST,
	.config_size = sizeof(SessionsConfig),
	.fields = fields,
	.validate = validate,
	.run = run,
};

const Multiplexer *multiplexer_of_check(const Check *check) {
	const SessionsConfig *config = check->config;

	return check->type == &check_terminal_sessions ? &config->multiplexer : NULL;
}
