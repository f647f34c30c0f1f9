/* tty and wall: the terminals that utmp lists. */

#include <unistd.h>
#include <utmpx.h>

#include "base/text.h"
#include "notify/type.h"
#include "process/tty.h"

/* With its line ends doubled, it still fits a pseudo-terminal's buffer. */
#define BODY_MAX 1800

typedef struct TerminalConfig {
	Strings users;
} TerminalConfig;

static const Field tty_fields[] = {
	{ FIELD(TerminalConfig, users, strings),
	  .doc = "Whose terminals; by default everyone's, and then without the output of commands." },
	{},
};

static const Field wall_fields[] = { {} };

static void prepare(const Notifier *notifier, const Notices *notices, Buffer *request) {
	const TerminalConfig *config = notifier->config;
	const Form form = { .body_max = BODY_MAX, .is_public = config->users.count == 0 };
	AUTO(message_clear) Message message = message_compose(notices, &notifier->template, &form);
	AUTO_FREE char *lines = xformat("\n%s\n%s\n", message.subject, message.body);
	AUTO(buffer_clear) Buffer text = {};

	/* An editor leaves its terminal raw, where a line feed does not return the cursor. */
	for (const char *letter = lines; *letter; letter++) {
		if (*letter == '\n')
			buffer_puts(&text, "\r");
		buffer_append(&text, letter, 1);
	}
	wire_put_strings(request, &config->users);
	wire_put_text(request, buffer_text(&text));
}

/* The entry of a session that crashed stays, and its terminal may be someone else's by now. */
static bool is_logged_in(const struct utmpx *entry) {
	AUTO_FREE char *process = xformat("/proc/%d", entry->ut_pid);
	return entry->ut_type == USER_PROCESS && access(process, F_OK) == 0;
}

/* The group utmp can write that file, so it must not lead us to open any other device. */
static bool names_a_terminal(const char *line) {
	static const char *const prefixes[] = { "pts/", "tty", "hvc", "console" };

	for (size_t i = 0; i < COUNT(prefixes); i++)
		if (after_prefix(line, prefixes[i]))
			return !strchr(after_prefix(line, prefixes[i]), '/');
	return false;
}

static Strings list_terminals(const Strings *users) {
	Strings lines = {};

	setutxent();
	for (const struct utmpx *entry; (entry = getutxent());) {
		AUTO_FREE char *user = xformat("%.*s", (int)sizeof entry->ut_user, entry->ut_user);
		AUTO_FREE char *line = xformat("%.*s", (int)sizeof entry->ut_line, entry->ut_line);

		if ((users->count == 0 || strings_contains(users, user)) && names_a_terminal(line) &&
		    is_logged_in(entry) && !strings_contains(&lines, line))
			strings_add(&lines, line);
	}
	endutxent();
	return lines;
}

/* Nothing is tried again: it is for whoever is there now, and the others would get it twice. */
static void send_to_terminals(Wire *request, Attempt *attempt) {
	AUTO(strings_clear) Strings users = wire_get_strings(request);
	AUTO(strings_clear) Strings missed = {};
	const char *text = wire_get_text(request);

	if (request->broken)
		return;
	AUTO(strings_clear) Strings lines = list_terminals(&users);
	FOR_EACH (line, lines)
		if (!tty_write(*line, text))
			strings_add(&missed, *line);

	AUTO_FREE char *names = strings_join(&missed, ", ");
	attempt->end = missed.count < lines.count ? DELIVERY_DONE : DELIVERY_REFUSED;
	if (lines.count == 0)
		attempt_conclude(attempt, attempt->end, "%s is logged in on a terminal",
				 users.count > 0 ? "none of its users" : "nobody");
	else if (missed.count > 0)
		attempt_conclude(attempt, attempt->end, "stopped, full or gone: %s", names);
}

const NotifierType notifier_tty = {
	.name = "tty",
	.doc = "The terminals of users who are logged in.",
	.privilege = PRIVILEGE_HOST,
	.config_size = sizeof(TerminalConfig),
	.fields = tty_fields,
	.prepare = prepare,
	.send = send_to_terminals,
};

const NotifierType notifier_wall = {
	.name = "wall",
	.doc = "The terminals of everyone who is logged in, without the output of commands.",
	.privilege = PRIVILEGE_HOST,
	.config_size = sizeof(TerminalConfig),
	.fields = wall_fields,
	.prepare = prepare,
	.send = send_to_terminals,
};
