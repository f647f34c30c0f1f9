#include "monit/mail.h"

#include <inttypes.h>
#include <sys/utsname.h>

#include "base/buffer.h"
#include "base/text.h"
#include "monit/quoting.h"
#include "monit/settings.h"
#include "monit/trial.h"
#include "notify/mime.h"

#define RECIPIENTS_MAX 100
#define PORT_RELAY 25
#define PORT_SMTPS 465
#define PORT_SUBMISSION 587
#define TLS_KEYWORDS "ssl|tls|sslauto|sslv2|sslv3|tlsv1|tlsv11|tlsv12|tlsv13"

typedef struct MailServer {
	const char *host;
	int64_t port;
	const char *user;
	bool has_tls;
	bool starts_with_tls; /* unless its port says otherwise */
	Trust trust;
} MailServer;

static bool is_mailbox(Translation *translation, const char *text) {
	Mailbox mailbox;

	return is_utf8(text) && !strstr(text, "${") && mailbox_parse(translation->arena, text, &mailbox) >= 0;
}

/* With this machine's name in place of $HOST, since a notifier has no variables. */
static const char *fill_in_host(Translation *translation, const char *text) {
	AUTO(buffer_clear) Buffer filled = {};
	struct utsname machine = {};

	uname(&machine);
	for (const char *variable; (variable = strstr(text, "$HOST")); text = variable + strlen("$HOST")) {
		buffer_append(&filled, text, variable - text);
		buffer_puts(&filled, machine.nodename);
	}
	buffer_puts(&filled, text);
	return arena_strdup(translation->arena, text_trim(filled.data));
}

static json_t *new_notifier(Translation *translation, json_t *server, const char *recipient) {
	const char *sender = fill_in_host(translation, "sermo@$HOST");
	json_t *notifier = new_map(translation);

	map_set_text(notifier, "type", "email");
	map_set_text(notifier, "dsn", "smtp://localhost");
	map_set_text(notifier, "from", is_mailbox(translation, sender) ? sender : "sermo@localhost");
	map_set_text(notifier, "to", recipient);
	json_object_update(notifier, server);
	return notifier;
}

static const char *try_notifier(Translation *translation, json_t *notifier) {
	json_t *global = new_map(translation);

	json_object_set(map_at(global, "notifiers"), "mail", notifier);
	return try_global(translation, global);
}

static bool take_server_option(Translation *translation, Statement *statement, Words *words,
			       MailServer *server) {
	if (words_take(words, "port")) {
		server->port = words_take_count(words);
	} else if (words_take(words, "username")) {
		words_take(words, "=");
		server->user = words_take_value(words);
	} else if (words_take(words, "password")) {
		words_take_kind(words, TOKEN_SECRET);
	} else if (words_start_with(words, TLS_KEYWORDS)) {
		server->has_tls = true;
		server->starts_with_tls |= strncasecmp(words_take_value(words), "ssl", strlen("ssl")) == 0;
		take_tls_options(translation, statement, words, &server->trust);
	} else {
		return words_take(words, "certificate") ||
		       take_certificate_checksum(translation, statement, words);
	}
	return true;
}

static json_t *describe_server(Translation *translation, Statement *statement, const MailServer *server) {
	int64_t port = server->port ?: server->starts_with_tls ? PORT_SMTPS : PORT_RELAY;
	bool is_smtps = server->has_tls && port != PORT_RELAY && port != PORT_SUBMISSION &&
			(server->starts_with_tls || port == PORT_SMTPS);
	json_t *keys = new_map(translation);

	map_set_template(
		keys, "dsn",
		arena_format(translation->arena, "%s://%s%s:%" PRIi64, is_smtps ? "smtps" : "smtp",
			     server->user ? claim_login(translation, statement, "MAIL_PASSWORD", server->user)
					  : "",
			     host_in_url(translation, server->host), port));
	if (server->has_tls && !trust_verifies(&server->trust))
		map_set_text(keys, "tls", "skip-verify");
	else
		map_set_boolean(keys, "tls", server->has_tls || server->user);
	if (server->has_tls && trust_verifies(&server->trust) && server->trust.ca_file)
		map_set_text(keys, "ca_file", server->trust.ca_file);
	if (server->user && !server->has_tls)
		remark(translation, statement, "Sermo sends a password only after STARTTLS");
	return keys;
}

bool set_mailserver(Translation *translation, Statement *statement, Words *words) {
	MailServer server = { .host = words_take_value(words), .trust = translation->trust };
	MailServer ignored = {};
	MailServer *current = &server;

	if (json_object_get(translation->mail, "dsn"))
		return give_up(translation, statement, "a notifier has one server, which is the first");
	if (!server.host || text_holds_secret(server.host) || strchr(server.host, '@'))
		return give_up(translation, statement, "expected the name or address of a server");
	while (words->count > 0) {
		if (take_server_option(translation, statement, words, current))
			continue;
		if (words_take(words, "timeout|hostname")) {
			words_take_value(words);
			words_take(words, "second|seconds");
			remark(translation, statement, "its timeout and hostname cannot be set");
		} else if (words_take_value(words)) {
			current = &ignored;
			remark(translation, statement,
			       "only the first server is used; a mail that it does not take is tried again");
		} else {
			break;
		}
	}

	json_t *keys = describe_server(translation, statement, &server);
	const char *objection = try_notifier(translation, new_notifier(translation, keys, "root@localhost"));
	if (objection)
		return give_up(translation, statement, "Sermo refuses it: %s", objection);
	json_object_update(translation->mail, keys);
	return true;
}

static const char *find_key(const char *text, const char *keys) {
	for (const char *at = text; *at; at++) {
		AUTO_FREE char *word = xstrndup(at, strlen("reply-to:"));
		char *colon = strchr(word, ':');

		if (!colon)
			continue;
		*colon = 0;
		if (is_one_of(word, keys))
			return at;
	}
	return NULL;
}

bool set_mail_format(Translation *translation, Statement *statement, Words *words) {
	AUTO_FREE char *format = xstrdup(words_take_kind(words, TOKEN_BLOCK) ?: "");
	const char *sender = NULL;
	bool has_more = false;
	char *rest = format;

	for (char *line; (line = strsep(&rest, "\n"));) {
		line = text_trim(line);
		if (strncasecmp(line, "from:", strlen("from:")) == 0) {
			char *value = line + strlen("from:");
			char *end = value + strcspn(value, "#");
			const char *next_key = find_key(value, "reply-to|subject|message");

			has_more |= next_key && next_key < end;
			value[(next_key ? MIN(next_key, end) : end) - value] = 0;
			sender = fill_in_host(translation, value);
			continue;
		}
		has_more |= *line && *line != '#';
		if (strncasecmp(line, "message:", strlen("message:")) == 0)
			break;
	}

	if (sender && !is_mailbox(translation, sender))
		return give_up(translation, statement, "its sender is no mail address");
	if (has_more || !sender)
		remark(translation, statement,
		       "only a sender is kept; for subject and body, write a template");
	if (sender)
		map_set_text(translation->mail, "from", sender);
	return sender;
}

/* Sermo does not tell of its own starts, nor of what a person has it do. */
static bool names_only_silent_events(const char *list) {
	AUTO_FREE char *copy = xstrdup(list);
	char *rest = copy;

	for (const char *event; (event = strsep(&rest, ", \t\r\n"));)
		if (*event && !is_one_of(event, "instance|action"))
			return false;
	return true;
}

static const char *notifier_for(Translation *translation, Statement *statement, const char *address) {
	const char *name = hashmap_get(&translation->notifiers, address);

	if (!json_object_get(translation->mail, "dsn"))
		remark(translation, statement, "with no mail server set, mail goes to localhost");
	if (name)
		return name;

	name = claim_name(translation,
			  arena_format(translation->arena, "mail-%.*s", (int)strcspn(address, "@"), address));
	hashmap_set(&translation->notifiers, address, (void *)name);
	json_object_set(map_at(translation->global, "notifiers"), name,
			new_notifier(translation, translation->mail, address));
	return name;
}

const char *translate_alert(Translation *translation, Statement *statement, Words *words, usec_t *reminder) {
	const char *address = words_take_value(words);
	bool is_negated = words_take(words, "not");
	const char *events = words_take_kind(words, TOKEN_BLOCK);

	if (!address || !is_mailbox(translation, address)) {
		give_up(translation, statement, "expected a mail address");
		return NULL;
	}
	if (translation->notifiers.count >= RECIPIENTS_MAX &&
	    !hashmap_get(&translation->notifiers, address)) {
		give_up(translation, statement, "there are more than %d recipients", RECIPIENTS_MAX);
		return NULL;
	}
	if (events && !(is_negated && names_only_silent_events(events)))
		remark(translation, statement, "there is no filter by event, so this address hears of all");
	while (words->count > 0) {
		if (words_take(words, "mail-format") && words_take_kind(words, TOKEN_BLOCK)) {
			remark(translation, statement, "its mail-format is left out");
		} else if (words_take(words, "reminder")) {
			int64_t cycles = words_take_count(words);

			words_take(words, "cycle|cycles");
			*reminder = span_of_cycles(translation->cycle, MAX(cycles, 0));
			remark(translation, statement,
			       "reminders go to all recipients, and not for a service's alerts or a file");
		} else {
			break;
		}
	}
	return notifier_for(translation, statement, address);
}

bool set_alert(Translation *translation, Statement *statement, Words *words) {
	const char *notifier = translate_alert(translation, statement, words, &translation->reminder);

	if (!notifier)
		return false;
	if (!strings_contains(&translation->recipients, notifier))
		strings_add_in(translation->arena, &translation->recipients, notifier);
	map_append(translation->global, "notify", notifier);
	if (translation->reminder > 0)
		map_set_duration(map_at(translation->global, "defaults"), "notify_interval",
				 translation->reminder);
	return true;
}

void finish_mail(Translation *translation) {
	FOR_EACH (statement, translation->statements)
		if (translation->notifiers.count == 0 && statement->kind == STATEMENT_SET &&
		    statement->fate == FATE_TRANSLATED &&
		    token_is(statement->words.items, "mailserver|mail-format"))
			give_up(translation, statement, "no 'alert' names a recipient");
}
