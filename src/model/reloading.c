/* `reload`: how to reload a service whose unit cannot. */

#include <signal.h>

#include "base/text.h"
#include "model/build.h"

#define COMMAND_TIMEOUT "60s"

static const char *const when_names[] = { "auto", "always", NULL };

static const struct {
	const char *name;
	int number;
	bool terminates;
} signals[] = {
	{ "HUP", SIGHUP },   { "INT", SIGINT, true },   { "QUIT", SIGQUIT, true }, { "USR1", SIGUSR1 },
	{ "USR2", SIGUSR2 }, { "TERM", SIGTERM, true }, { "WINCH", SIGWINCH },     { "CONT", SIGCONT },
};

typedef struct Draft {
	const Node *command;
	const Node *env;
	const char *signal;
	unsigned when;
} Draft;

const Field reload_fields[] = {
	{ FIELD(Draft, command, node), .doc = "A program that makes it reload." },
	{ FIELD(Draft, env, node), .doc = "Variables for that program." },
	{ FIELD(Draft, signal, string), .doc = "A signal for its main process." },
	{ FIELD(Draft, when, choice), .choices = when_names,
	  .doc = "`always` prefers this to the unit's own reload." },
	{},
};

static void build_signal(Build *build, const Node *node, const char *written) {
	const char *name = strncasecmp(written, "SIG", 3) == 0 ? written + 3 : written;
	const Identity *identity = &build->spec->identity;

	for (size_t i = 0; i < COUNT(signals); i++) {
		if (strcasecmp(name, signals[i].name) != 0)
			continue;
		build->spec->reload.signal = signals[i].number;
		if (build->for_openrc && (!identity_is_strict(identity) || identity->pidfiles.count == 0))
			parser_error(build->parser, node,
				     "OpenRC may not know the main process, so a signal needs 'pidfile', and "
				     "a selector with 'exe' and 'user' under 'processes'");
		else if (signals[i].terminates && !identity_is_strict(identity))
			parser_error(build->parser, node,
				     "this signal can end a process, so it needs a selector with 'exe' and "
				     "'user' under 'processes'");
		return;
	}
	parser_error(build->parser, node, "expected one of HUP, INT, QUIT, USR1, USR2, TERM, WINCH, CONT");
}

/* It is run, timed and kept from leaking its secrets as a command check is. */
static void build_command(Build *build, const Node *node, const Draft *draft) {
	Check *check = ARENA_NEW(build->parser->arena, Check);
	Node *definition = build_map(build, node);

	build_put_text(build, definition, "type", "command");
	build_put_text(build, definition, "timeout", COMMAND_TIMEOUT);
	build_put(build, definition, "command", draft->command);
	build_put(build, definition, "env", draft->env);
	check_parse(build->parser, definition, "reload", check);
	build->spec->reload.command = check;
}

void build_reload(Build *build, const Node *node) {
	Draft draft = {};

	if (!node || node->kind == NODE_NULL || !fields_parse(build->parser, node, reload_fields, &draft))
		return;
	build->spec->reload.always = streq(when_names[draft.when], "always");
	if (!draft.command == !draft.signal)
		parser_error(build->parser, node, "needs exactly one of 'command' and 'signal'");
	else if (draft.command)
		build_command(build, node, &draft);
	else if (draft.env)
		parser_error(build->parser, draft.env, "this key has no effect without 'command'");
	else
		build_signal(build, node_get(node, "signal"), draft.signal);
}
