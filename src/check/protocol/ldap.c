#include "base/text.h"
#include "check/protocol/ber.h"
#include "check/protocol/probe.h"

enum {
	LDAP_VERSION = 3,

	ID_UNSOLICITED = 0,
	ID_BIND = 1,
	ID_UNBIND = 2,

	TAG_BIND = BER_APPLICATION | BER_CONSTRUCTED | 0,
	TAG_BIND_RESPONSE = BER_APPLICATION | BER_CONSTRUCTED | 1,
	TAG_UNBIND = BER_APPLICATION | 2,
	TAG_EXTENDED_RESPONSE = BER_APPLICATION | BER_CONSTRUCTED | 24,
	TAG_SIMPLE_PASSWORD = BER_CONTEXT | 0,
};

typedef struct Outcome {
	int64_t code;
	const char *name;
	CheckStatus status; /* of a login that ends so */
} Outcome;

static const Outcome outcomes[] = {
	{ 0, "success", CHECK_OK },
	{ 1, "operationsError", CHECK_NOT_OK },
	{ 2, "protocolError", CHECK_NOT_OK },
	{ 7, "authMethodNotSupported", CHECK_UNAVAILABLE },
	{ 8, "strongerAuthRequired", CHECK_UNAVAILABLE },
	{ 10, "referral", CHECK_UNAVAILABLE },
	{ 11, "adminLimitExceeded", CHECK_REFUSED },
	{ 13, "confidentialityRequired", CHECK_UNAVAILABLE },
	{ 19, "constraintViolation", CHECK_UNAVAILABLE },
	{ 32, "noSuchObject", CHECK_UNAVAILABLE },
	{ 34, "invalidDNSyntax", CHECK_UNAVAILABLE },
	{ 48, "inappropriateAuthentication", CHECK_UNAVAILABLE },
	{ 49, "invalidCredentials", CHECK_UNAVAILABLE },
	{ 50, "insufficientAccessRights", CHECK_UNAVAILABLE },
	{ 51, "busy", CHECK_REFUSED },
	{ 52, "unavailable", CHECK_REFUSED },
	{ 53, "unwillingToPerform", CHECK_UNAVAILABLE },
	{ 80, "other", CHECK_NOT_OK },
};

static const char *const reported[] = { "bind", "result", NULL };

static const Field fields[] = {
	PROBE_FIELDS("389", reported), PROBE_TLS_FIELDS, PROBE_USER_FIELD, PROBE_PASSWORD_FIELD, {},
};

static void validate(Parser *parser, const Node *node, void *config) {
	const ProbeConfig *probe = config;

	/* A name without a password is an anonymous bind, which would succeed and prove nothing. */
	if (is_empty(probe->user) != is_empty(probe->password))
		parser_error(parser, node, "a simple bind needs both 'user' (a DN) and 'password'");
}

static int send_bind(const ProbeConfig *probe, Connection *connection, CheckResult *result) {
	AUTO(buffer_clear) Buffer message = {};

	ber_put_integer(&message, ID_BIND);
	size_t operation = message.size;
	ber_put_integer(&message, LDAP_VERSION);
	ber_put_text(&message, BER_OCTETS, probe->user ?: "");
	ber_put_text(&message, TAG_SIMPLE_PASSWORD, probe->password ?: "");
	ber_wrap(&message, operation, TAG_BIND);
	ber_wrap(&message, 0, BER_SEQUENCE);
	return connection_write(connection, message.data, message.size, result);
}

static void send_unbind(Connection *connection, CheckResult *result) {
	AUTO(buffer_clear) Buffer message = {};

	ber_put_integer(&message, ID_UNBIND);
	ber_put_text(&message, TAG_UNBIND, "");
	ber_wrap(&message, 0, BER_SEQUENCE);
	connection_write(connection, message.data, message.size, result);
}

/* Yields the content of the outer sequence. */
static int read_message(Connection *connection, Buffer *message, CheckResult *result) {
	AUTO(buffer_clear) Buffer head = {};

	int r = connection_read(connection, 2, &head, result);
	if (r < 0)
		return r;
	if (head.data[0] != BER_SEQUENCE)
		return connection_garbled(connection, "LDAP", result);
	r = connection_read(connection, ber_length_rest(head.data[1]), message, result);
	if (r < 0)
		return r;

	buffer_append(&head, message->data, message->size);
	Bytes length = bytes_of(&head);
	bytes_take(&length, 1);
	size_t size = ber_take_length(&length);
	if (length.broken)
		return connection_garbled(connection, "LDAP", result);
	return connection_read(connection, size, message, result);
}

static Outcome find_outcome(int64_t code) {
	for (size_t i = 0; i < COUNT(outcomes); i++)
		if (outcomes[i].code == code)
			return outcomes[i];
	return (Outcome){ .code = code, .status = CHECK_UNAVAILABLE };
}

static void exchange(const void *config, Connection *connection, CheckResult *result) {
	AUTO(buffer_clear) Buffer reply = {};
	const char *peer = connection->peer.name;
	bool is_login = probe_has_credentials(config);

	if (send_bind(config, connection, result) < 0 || read_message(connection, &reply, result) < 0)
		return;

	Bytes message = bytes_of(&reply);
	int64_t id = ber_take_integer(&message, BER_INTEGER);
	Bytes response = ber_take(&message, id == ID_UNSOLICITED ? TAG_EXTENDED_RESPONSE : TAG_BIND_RESPONSE);
	Outcome outcome = find_outcome(ber_take_integer(&response, BER_ENUMERATED));
	if (response.broken || (id != ID_BIND && id != ID_UNSOLICITED)) {
		connection_garbled(connection, "LDAP", result);
		return;
	}

	AUTO_FREE char *name =
		outcome.name ? xstrdup(outcome.name) : xformat("%lld", (long long)outcome.code);
	check_add_text(result, "bind", is_login ? "simple" : "anonymous");
	check_add_text(result, "result", name);
	if (id == ID_UNSOLICITED) {
		check_conclude(result, CHECK_REFUSED, "%s ends the session (%s)", peer, name);
		return;
	}

	send_unbind(connection, result);
	if (outcome.status == CHECK_REFUSED)
		check_conclude(result, CHECK_REFUSED, "%s cannot take a bind now (%s)", peer, name);
	else if (!is_login)
		check_conclude(result, CHECK_OK, "%s answers an anonymous bind (%s)", peer, name);
	else if (outcome.status == CHECK_OK)
		check_conclude(result, CHECK_OK, "%s accepts the login", peer);
	else if (outcome.status == CHECK_UNAVAILABLE)
		check_conclude(result, CHECK_UNAVAILABLE, "%s refused the login (%s)", peer, name);
	else
		check_conclude(result, CHECK_NOT_OK, "%s fails to process the bind (%s)", peer, name);
}

const CheckType check_ldap = {
	.name = "ldap",
	.doc = "An LDAP server answers an anonymous bind, or accepts a simple bind as `user`.",
	.fields = fields,
	.validate = validate,
	PROBE_TYPE(ProbeConfig, .exchange = exchange),
};
