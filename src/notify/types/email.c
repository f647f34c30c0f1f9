#include "base/io.h"
#include "base/text.h"
#include "notify/mime.h"
#include "notify/smtp.h"
#include "notify/type.h"

/* Encoding may triple the body, and the two share a job. */
#define BODY_MAX ((size_t)16 * 1024)
#define ROOTS_SIZE_MAX ((size_t)32 * 1024)

typedef struct EmailConfig {
	SmtpServer server;
	Mailboxes from;
	Mailboxes to;
	const char *ca_file;
} EmailConfig;

static void parse_dsn(Parser *parser, const Node *node, const Field *field, void *target) {
	SmtpServer *server = target;
	Error error;

	if (!parser_expect(parser, node, NODE_SCALAR))
		return;
	if (smtp_parse_dsn(parser->arena, node->text, server, &error) < 0)
		parser_error(parser, node, "%s", error.message);
	else if (server->user)
		strings_add_in(parser->arena, parser->secrets, server->password);
}

typedef SmtpServer field_value_dsn;
static const FieldType field_type_dsn = { "URL", parse_dsn };

static void parse_mailbox(Parser *parser, const Node *node, const Field *field, void *target) {
	Mailboxes *mailboxes = target;

	if (parser_expect(parser, node, NODE_SCALAR) &&
	    mailbox_parse(parser->arena, node->text, ARENA_PUSH(parser->arena, *mailboxes)) < 0)
		parser_error(parser, node,
			     "expected one address, such as root@localhost or 'Ops <ops@example.org>'");
}

static void parse_mailboxes(Parser *parser, const Node *node, const Field *field, void *target) {
	if (node->kind != NODE_LIST)
		parse_mailbox(parser, node, field, target);
	else if (node->count == 0)
		parser_error(parser, node, "the list is empty");
	else
		NODE_FOR_EACH (item, node)
			parse_mailbox(parser, item, field, target);
}

typedef Mailboxes field_value_mailbox;
typedef Mailboxes field_value_mailboxes;
static const FieldType field_type_mailbox = { "address", parse_mailbox };
static const FieldType field_type_mailboxes = { "address or list", parse_mailboxes };

static void parse_tls(Parser *parser, const Node *node, const Field *field, void *target) {
	SmtpTls *tls = target;

	if (node_boolean(node) == 0 || streq(node->text, "disable"))
		*tls = SMTP_TLS_NEVER;
	else if (node_boolean(node) == 1 || streq(node->text, "required"))
		*tls = SMTP_TLS_REQUIRED;
	else if (streq(node->text, "skip-verify"))
		*tls = SMTP_TLS_UNVERIFIED;
	else
		parser_error(parser, node, "expected true, required, skip-verify, false or disable");
}

typedef SmtpTls field_value_tls;
static const FieldType field_type_tls = { "boolean or skip-verify", parse_tls };

static const Field fields[] = {
	{ FIELD_NAMED("dsn", EmailConfig, server, dsn), .required = true,
	  .doc = "smtp://HOST, or smtps://HOST for TLS from the start. The port is 25, 587 with "
		 "USER:PASSWORD@ before the host, and 465 for smtps." },
	{ FIELD(EmailConfig, from, mailbox), .required = true, .doc = "The sender." },
	{ FIELD(EmailConfig, to, mailboxes), .required = true, .doc = "The recipients." },
	{ FIELD_NAMED("tls", EmailConfig, server.tls, tls),
	  .doc = "By default STARTTLS is used if it is offered, and required if there is a password." },
	{ FIELD(EmailConfig, ca_file, path),
	  .doc = "PEM certificates to trust in place of the system's. It is read with the configuration." },
	{},
};

/* Now, because the worker that sends has no right to. */
static void read_roots(Parser *parser, const Node *node, EmailConfig *config) {
	AUTO(buffer_clear) Buffer content = {};

	int r = read_file(config->ca_file, ROOTS_SIZE_MAX, &content);
	if (r == -EFBIG)
		parser_error(parser, node,
			     "it is larger than %zu KiB; keep only the server's authority in it",
			     ROOTS_SIZE_MAX / 1024);
	else if (r < 0)
		parser_error(parser, node, "cannot be read: %s", errno_text(r));
	else if (!strstr(buffer_text(&content), "-----BEGIN CERTIFICATE-----"))
		parser_error(parser, node, "it holds no certificate in PEM form");
	config->server.roots = arena_strdup(parser->arena, buffer_text(&content));
}

static void validate(Parser *parser, const Node *node, void *settings) {
	EmailConfig *config = settings;
	const SmtpServer *server = &config->server;

	if (server->tls == SMTP_TLS_NEVER && (server->user || after_prefix(server->url, "smtps:")))
		parser_error(parser, node_get(node, "tls"), "%s needs TLS",
			     server->user ? "a password" : "smtps");
	if (config->ca_file && (server->tls == SMTP_TLS_NEVER || server->tls == SMTP_TLS_UNVERIFIED))
		parser_error(parser, node_get(node, "ca_file"),
			     "with this 'tls', no certificate is verified");
	else if (config->ca_file)
		read_roots(parser, node_get(node, "ca_file"), config);
}

/* The same for every attempt, so a mail that arrives twice can be recognised. */
static uint64_t identify(const Notifier *notifier, const Notices *notices) {
	uint64_t id = hash_text(notifier->name, 0);

	FOR_EACH (notice, *notices)
		id = hash_text(notice->subject, id + notice->event.id + notice->event.time);
	return id;
}

static void prepare(const Notifier *notifier, const Notices *notices, Buffer *request) {
	const EmailConfig *config = notifier->config;
	AUTO(message_clear)
	Message message = message_compose(notices, &notifier->template, &(Form){ .body_max = BODY_MAX });
	const Mail mail = {
		.from = config->from.items[0],
		.to = config->to,
		.time = notices->items[notices->count - 1].event.time,
		.id = identify(notifier, notices),
		.message = &message,
	};

	smtp_prepare(&config->server, &mail, request);
}

const NotifierType notifier_email = {
	.name = "email",
	.doc = "A mail, handed to an SMTP server.",
	.privilege = PRIVILEGE_NETWORK,
	.config_size = sizeof(EmailConfig),
	.fields = fields,
	.validate = validate,
	.prepare = prepare,
	.send = smtp_send,
};
