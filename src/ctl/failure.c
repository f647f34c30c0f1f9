#include "ctl/failure.h"

#include "base/io.h"
#include "base/text.h"
#include "build-info.h"
#include "ctl/verbs.h"
#include "terminal/output.h"

char *similar_service(Client *client) {
	Nearest nearest = { .word = client->invocation->operand };
	AUTO_FREE char *as_unit = xformat("%s.service", nearest.word);
	AUTO_JSON json_t *reply = NULL;

	if (client_call(client, &(Call){ "ListServices" }, &reply, "") < 0)
		return NULL;

	const json_t *services = json_array_get(reply, 0);
	for (size_t i = 0; i < json_array_size(services); i++) {
		const char *name = get_text_at(json_array_get(services, i), 0);
		const char *unit = get_text_at(json_array_get(services, i), 2);

		/* Hands that are used to systemctl type the unit's name. */
		AUTO_FREE char *name_as_unit = xformat("%s.service", name);
		if (streq(unit, nearest.word) || streq(unit, as_unit) || streq(name_as_unit, nearest.word))
			return xstrdup(name);
		nearest_offer(&nearest, name);
	}
	/* Any two very short names are only a slip apart. */
	bool plausible = nearest_is_close(&nearest) && nearest.distance < strlen(nearest.word);
	return plausible ? xstrdup(nearest.best) : NULL;
}

void hint_configure(const Invocation *invocation) {
	AUTO_FREE char *directory = path_directory(invocation->config ?: SERMO_CONFIG_FILE);

	hint("to supervise a service, write a file for it in %s/services and run 'sermoctl daemon reload'",
	     directory);
}

static int report_unknown_service(Client *client) {
	const char *name = client->invocation->operand;
	AUTO_FREE char *similar = similar_service(client);

	if (client_turn_to_watch(client, name) >= 0) {
		fail(EXIT_ERROR, "'%s' is a watch, not a service", name);
		hint("'sermoctl help' lists the commands that start with 'watch'");
		return EXIT_ERROR;
	}
	if (similar)
		return fail(EXIT_ERROR, "no service '%s' is configured; did you mean '%s'?", name, similar);
	fail(EXIT_ERROR, "no service '%s' is configured", name);
	hint_configure(client->invocation);
	return EXIT_ERROR;
}

static int report_unknown_watch(Client *client) {
	Nearest nearest = { .word = client->invocation->operand };
	AUTO_FREE char *directory = path_directory(client->invocation->config ?: SERMO_CONFIG_FILE);
	AUTO_FREE char *as_group = xformat("%s:", nearest.word);
	AUTO_JSON json_t *reply = NULL;
	const char *similar = NULL;

	client_call(client, &(Call){ "ListWatches" }, &reply, "");
	const json_t *watches = json_array_get(reply, 0);
	for (size_t i = 0; i < json_array_size(watches) && !similar; i++) {
		const char *name = get_text_at(json_array_get(watches, i), 0);
		if (after_prefix(name, as_group))
			similar = name;
		nearest_offer(&nearest, name);
	}
	if (!similar && nearest_is_close(&nearest))
		similar = nearest.best;
	if (similar)
		return fail(EXIT_ERROR, "no watch '%s' is configured; did you mean '%s'?", nearest.word,
			    similar);
	fail(EXIT_ERROR, "no watch '%s' is configured", nearest.word);
	hint("'sermoctl watch status' lists them; their files are in %s/watches", directory);
	return EXIT_ERROR;
}

static int report_denial(const Client *client) {
	const Verb *verb = client->invocation->verb;

	if (!verb->action || !client->manager)
		return fail(EXIT_DENIED, "not authorised: %s", client->failure);

	fail(EXIT_DENIED, "not authorised: '%s' needs root or the polkit action %s", verb->name,
	     verb->action);
	if (invocation_remote(client->invocation))
		hint("polkit cannot ask for a password from there; connect as root, or have a polkit rule "
		     "grant the user that action");
	else if (client->private_socket)
		hint("polkit has no say on sermod's private socket; run it as root or as sermod's own user");
	else
		hint("run it with sudo, or have a polkit rule grant you that action");
	return EXIT_DENIED;
}

static int report_unreachable(const Client *client) {
	const char *remote = invocation_remote(client->invocation);

	if (remote && !client->remote_answers)
		return fail(EXIT_ERROR, "cannot reach %s: %s", remote, client->failure);

	fail(EXIT_ERROR, "cannot reach sermod%s%s: %s", remote ? " on " : "", remote ?: "", client->failure);
	if (invocation_is_under_openrc(client->invocation))
		hint("start it with 'rc-service sermod start'; under OpenRC, a call does not");
	else
		hint("'sermoctl config validate' and 'systemctl status sermod' may say why it is not "
		     "running");
	return EXIT_ERROR;
}

int report_failure(Client *client, int code) {
	switch (code) {
	case -ENOTCONN:
		return report_unreachable(client);
	case -ETIMEDOUT:
		fail(EXIT_ERROR, "sermod gave %s", client->failure);
		hint("allow it more time with --timeout, or see '%s'",
		     invocation_is_under_openrc(client->invocation) ? "rc-service sermod status"
								    : "systemctl status sermod");
		return EXIT_ERROR;
	case -ECONNRESET:
		fail(EXIT_ERROR, "lost the connection to sermod");
		hint("try again; %s shows whether it was restarted",
		     invocation_is_under_openrc(client->invocation) ? "the system log"
								    : "'journalctl -u sermod'");
		return EXIT_ERROR;
	case -EACCES:
		return report_denial(client);
	case -ENOEXEC:
		return fail(EXIT_CONFIG, "%s", client->failure);
	case -EINVAL:
		return fail(EXIT_USAGE, "%s", client->failure);
	default:
		if (code == -ENOENT && client->invocation->operand)
			return client->invocation->verb->names_watch ? report_unknown_watch(client)
								     : report_unknown_service(client);
		return fail(EXIT_ERROR, "%s", client->failure);
	}
}
