#include "check/host/multiplexer.h"

#include "base/text.h"
#include "check/host/output.h"
#include "check/tool.h"

#define TMUX_FORMAT                                                                                          \
	"#{session_id} #{session_attached} #{pid} #{start_time} #{session_created} #{session_activity} "     \
	"#{session_name}"

const char *const multiplexer_names[] = { "tmux", "screen", NULL };

void multiplexer_sessions_clear(MultiplexerSessions *sessions) {
	FOR_EACH (session, *sessions)
		free(session->name);
	free(sessions->items);
	*sessions = (MultiplexerSessions){};
}

bool multiplexer_run(const Multiplexer *multiplexer, const char *const *arguments,
		     const CheckContext *context, CommandResult *ret, CheckResult *result) {
	AUTO(strings_clear) Strings argv = {};

	strings_add(&argv, multiplexer->binary);
	/* Or it would write "_" for each letter beyond ASCII. */
	if (multiplexer->kind == MULTIPLEXER_TMUX)
		strings_add(&argv, "-u");
	if (multiplexer->socket) {
		strings_add(&argv, "-S");
		strings_add(&argv, multiplexer->socket);
	}
	for (; *arguments; arguments++)
		strings_add(&argv, *arguments);

	const Tool tool = { (const char *const *)argv.items, multiplexer_names[multiplexer->kind],
			    multiplexer->user };
	return tool_run(&tool, context, ret, result);
}

/* 0 for what an older tmux does not know. */
static int64_t take_number(char **line) {
	int64_t number = 0;

	parse_int(strsep(line, " ") ?: "", &number);
	return number;
}

/* Returns whether the answer made sense. */
static bool read_tmux(const CommandResult *finished, MultiplexerSessions *sessions) {
	const char *errors = buffer_text(&finished->errors);
	AUTO_FREE char *text = xstrdup(buffer_text(&finished->output));

	if (finished->code != 0)
		return strstr(errors, "no server running") || (strstr(errors, "error connecting to") &&
							       strstr(errors, "(No such file or directory)"));
	sessions->has_server = true;
	for (char *rest = text; !is_empty(rest);) {
		char *line = strsep(&rest, "\n");
		const char *id = after_prefix(strsep(&line, " "), "$");
		MultiplexerSession *session = PUSH(*sessions);
		int64_t n_clients;

		if (!id || !line || parse_int(id, &session->number) < 0 ||
		    parse_int(strsep(&line, " "), &n_clients) < 0)
			return false;
		session->is_attached = n_clients > 0;
		session->server_pid = take_number(&line);
		session->server_started = take_number(&line);
		session->created = take_number(&line);
		session->active = take_number(&line);
		session->name = xstrdup(line ?: "");
	}
	return true;
}

/* A session's line is "\tPID.NAME\t(STATE)", perhaps with a date between. The exit status says nothing. */
static bool read_screen(const CommandResult *finished, MultiplexerSessions *sessions) {
	AUTO_FREE char *text = xstrdup(buffer_text(&finished->output));

	if (after_prefix(text, "No Sockets found"))
		return true;
	if (!strstr(text, " Socket in ") && !strstr(text, " Sockets in "))
		return false;
	for (char *rest = text; rest;) {
		char *line = strsep(&rest, "\r\n");
		const char *state = strrchr(line, '(') ?: "";
		bool is_attached = strcasestr(state, "attached)");

		/* The others are the sockets of dead sessions. */
		if (*line++ != '\t' || !(is_attached || strcasestr(state, "detached)")))
			continue;
		MultiplexerSession *session = PUSH(*sessions);
		parse_int(strsep(&line, "."), &session->number);
		session->name = xstrdup(strsep(&line, "\t") ?: "");
		session->is_attached = is_attached;
	}
	return true;
}

bool multiplexer_list(const Multiplexer *multiplexer, const CheckContext *context, MultiplexerSessions *ret,
		      CheckResult *result) {
	static const char *const tmux[] = { "list-sessions", "-F", TMUX_FORMAT, NULL };
	static const char *const screen[] = { "-ls", NULL };
	bool is_tmux = multiplexer->kind == MULTIPLEXER_TMUX;
	AUTO(command_result_clear) CommandResult finished = {};
	AUTO(multiplexer_sessions_clear) MultiplexerSessions sessions = {};

	if (!multiplexer_run(multiplexer, is_tmux ? tmux : screen, context, &finished, result))
		return false;
	if (!(is_tmux ? read_tmux : read_screen)(&finished, &sessions)) {
		check_conclude(result, CHECK_UNAVAILABLE, "%s did not list its sessions (exit status %d)",
			       multiplexer->binary, finished.code);
		replace_string(&result->output, output_excerpt(&finished, &(Pairs){}));
		return false;
	}
	*ret = MOVE(sessions);
	return true;
}
