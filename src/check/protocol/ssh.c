#include <libssh2.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include "base/text.h"
#include "check/library.h"
#include "check/protocol/dialogue.h"

#define FINGERPRINT_PREFIX "SHA256:"
#define FINGERPRINT_DIGITS 43
#define BASE64_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
#define OPENING_MAX ((size_t)8192)
#define ED25519_KEY_SIZE 32

/* In OpenSSH's order, so that we see the key that `ssh` shows. */
static const char *const host_key_algorithms[] = {
	"ssh-ed25519",
	"ecdsa-sha2-nistp256",
	"ecdsa-sha2-nistp384",
	"ecdsa-sha2-nistp521",
	"rsa-sha2-512",
	"rsa-sha2-256",
	"ssh-rsa",
};

typedef struct SshConfig {
	ProbeConfig probe;
	const char *host_key;
} SshConfig;

static const char *const reported[] = { "version",        "fingerprint", "host_key_algo",
					"server_version", "protocol",    NULL };

static const Field fields[] = {
	PROBE_FIELDS("22", reported),
	{ FIELD(SshConfig, host_key, string),
	  .doc = "The fingerprint that the host key must have, as `ssh-keygen -l` prints it: `SHA256:…`." },
	PROBE_USER_FIELD,
	PROBE_PASSWORD_FIELD,
	{},
};

static void validate(Parser *parser, const Node *node, void *settings) {
	const SshConfig *config = settings;
	const char *digits = config->host_key ? after_prefix(config->host_key, FINGERPRINT_PREFIX) : NULL;

	if (config->host_key &&
	    (!digits || strlen(digits) != FINGERPRINT_DIGITS || digits[strspn(digits, BASE64_DIGITS)]))
		parser_error(parser, node,
			     "'host_key' must be SHA256: and %d characters, as `ssh-keygen -l` prints it",
			     FINGERPRINT_DIGITS);
	if (is_empty(config->probe.user) != is_empty(config->probe.password))
		parser_error(parser, node, "a login needs both 'user' and 'password'");
	else if (!is_empty(config->probe.password) && !config->host_key)
		parser_error(parser, node, "'password' needs 'host_key', or it would go to whoever answers");
}

/* Later versions prefer another way to set a callback, and keep this one. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

static struct {
	DECLARE_SYMBOL(libssh2_init);
	DECLARE_SYMBOL(libssh2_session_init_ex);
	DECLARE_SYMBOL(libssh2_session_callback_set);
	DECLARE_SYMBOL(libssh2_session_supported_algs);
	DECLARE_SYMBOL(libssh2_free);
	DECLARE_SYMBOL(libssh2_session_method_pref);
	DECLARE_SYMBOL(libssh2_session_handshake);
	DECLARE_SYMBOL(libssh2_session_methods);
	DECLARE_SYMBOL(libssh2_session_hostkey);
	DECLARE_SYMBOL(libssh2_session_disconnect_ex);
	DECLARE_SYMBOL(libssh2_session_free);
	DECLARE_SYMBOL(libssh2_userauth_list);
	DECLARE_SYMBOL(libssh2_userauth_authenticated);
	DECLARE_SYMBOL(libssh2_userauth_password_ex);
} api;

static const Symbol symbols[] = {
	SYMBOL(api, libssh2_init),
	SYMBOL(api, libssh2_session_init_ex),
	SYMBOL(api, libssh2_session_callback_set),
	SYMBOL(api, libssh2_session_supported_algs),
	SYMBOL(api, libssh2_free),
	SYMBOL(api, libssh2_session_method_pref),
	SYMBOL(api, libssh2_session_handshake),
	SYMBOL(api, libssh2_session_methods),
	SYMBOL(api, libssh2_session_hostkey),
	SYMBOL(api, libssh2_session_disconnect_ex),
	SYMBOL(api, libssh2_session_free),
	SYMBOL(api, libssh2_userauth_list),
	SYMBOL(api, libssh2_userauth_authenticated),
	SYMBOL(api, libssh2_userauth_password_ex),
	{},
};

static Library library = {
	.files = (const char *const[]){ "libssh2.so.1", NULL },
	.package = "libssh2-1",
	.symbols = symbols,
};

/* The library sends and receives through our connection, which keeps the deadline and the limit. */
typedef struct Client {
	Connection *connection;
	CheckResult *result;
	LIBSSH2_SESSION *session;
	Buffer received;
	size_t delivered;
	int error; /* of the connection, which has then concluded */
} Client;

static void client_clear(Client *client) {
	if (client->session)
		api.libssh2_session_free(client->session);
	buffer_clear(&client->received);
}
DEFINE_AUTO_CLEAR(Client, client_clear)

static ssize_t send_bytes(libssh2_socket_t fd, const void *data, size_t size, int flags, void **userdata) {
	Client *client = *userdata;

	if (client->error >= 0)
		client->error = connection_write(client->connection, data, size, client->result);
	return client->error < 0 ? -EPIPE : (ssize_t)size;
}

static ssize_t receive_bytes(libssh2_socket_t fd, void *data, size_t room, int flags, void **userdata) {
	Client *client = *userdata;

	if (client->error >= 0 && client->delivered == client->received.size)
		client->error = connection_read_some(client->connection, &client->received, client->result);
	if (client->error < 0)
		return -EPIPE;

	size_t size = MIN(room, client->received.size - client->delivered);
	memcpy(data, client->received.data + client->delivered, size);
	client->delivered += size;
	return size;
}

/* What OpenSSH says in place of its banner. */
static const Meaning refusals[] = {
	{ "Exceeded MaxStartups", CHECK_REFUSED,
	  "has too many clients that have not logged in yet (MaxStartups)" },
	{ "Not allowed at this time", CHECK_REFUSED,
	  "turns new connections away for now (MaxStartups or PerSourcePenalties)" },
	{},
};

/* Other lines may precede the banner, "SSH-protocol-software comment". It is left for the library to read. */
static bool read_banner(Client *client) {
	AUTO(buffer_clear) Buffer line = {};
	Connection *connection = client->connection;

	for (size_t size = 0; size < OPENING_MAX; size += line.size + 1) {
		if (connection_read_line(connection, &line, client->result) < 0)
			return false;
		const Meaning *refusal = meaning_find(refusals, line.data);
		if (refusal) {
			check_conclude(client->result, refusal->status, "%s %s", connection->peer.name,
				       refusal->words);
			return false;
		}

		const char *protocol = after_prefix(line.data, "SSH-");
		const char *software = protocol ? strchr(protocol, '-') : NULL;
		if (software) {
			check_add_text(client->result, "server_version", line.data);
			check_add_printf(client->result, "protocol", "%.*s", (int)(software - protocol),
					 protocol);
			check_add_printf(client->result, "version", "%.*s", (int)strcspn(software + 1, " "),
					 software + 1);
			buffer_printf(&client->received, "%s\r\n", line.data);
			return true;
		}
		if (protocol)
			break;
	}
	connection_garbled(connection, "SSH", client->result);
	return false;
}

/* Version 1.10 copies overlapping memory when it is given a name that it does not know. */
static void order_host_keys(LIBSSH2_SESSION *session) {
	AUTO(buffer_clear) Buffer order = {};
	const char **known = NULL;
	int n_known = api.libssh2_session_supported_algs(session, LIBSSH2_METHOD_HOSTKEY, &known);

	if (n_known <= 0)
		return;
	for (size_t i = 0; i < COUNT(host_key_algorithms); i++) {
		for (int k = 0; k < n_known; k++) {
			if (streq(known[k], host_key_algorithms[i])) {
				buffer_separate(&order, ",");
				buffer_puts(&order, known[k]);
			}
		}
	}
	api.libssh2_free(session, (void *)known);
	api.libssh2_session_method_pref(session, LIBSSH2_METHOD_HOSTKEY, buffer_text(&order));
}

/* Version 1.10 reads a whole Ed25519 key out of a host key that is too short for one. */
static void *allocate_with_margin(size_t size, void **userdata) {
	return size <= SIZE_MAX - ED25519_KEY_SIZE ? calloc(1, size + ED25519_KEY_SIZE) : NULL;
}

static bool exchange_keys(Client *client) {
	const char *peer = client->connection->peer.name;

	if (api.libssh2_init(0) == 0)
		client->session = api.libssh2_session_init_ex(allocate_with_margin, NULL, NULL, client);
	if (!client->session) {
		check_conclude(client->result, CHECK_UNAVAILABLE, "cannot set up libssh2");
		return false;
	}
	api.libssh2_session_callback_set(client->session, LIBSSH2_CALLBACK_SEND, (void *)send_bytes);
	api.libssh2_session_callback_set(client->session, LIBSSH2_CALLBACK_RECV, (void *)receive_bytes);
	order_host_keys(client->session);

	int r = api.libssh2_session_handshake(client->session, client->connection->fd);
	if (r == 0 || client->error < 0)
		return r == 0;
	if (r == LIBSSH2_ERROR_KEX_FAILURE)
		check_conclude(client->result, CHECK_UNAVAILABLE,
			       "%s has no algorithm in common with this libssh2", peer);
	else
		check_conclude(client->result, CHECK_NOT_OK, "%s does not complete the SSH key exchange",
			       peer);
	return false;
}

static bool judge_host_key(Client *client, const char *expected) {
	uint8_t digest[SHA256_DIGEST_LENGTH];
	unsigned char digits[FINGERPRINT_DIGITS + sizeof "="];
	size_t size = 0;
	const char *key = api.libssh2_session_hostkey(client->session, &size, NULL);
	const char *algorithm = api.libssh2_session_methods(client->session, LIBSSH2_METHOD_HOSTKEY);

	if (!key || !algorithm || !SHA256((const uint8_t *)key, size, digest)) {
		check_conclude(client->result, CHECK_UNAVAILABLE, "cannot get the host key from libssh2");
		return false;
	}
	EVP_EncodeBlock(digits, digest, sizeof digest);
	AUTO_FREE char *fingerprint = xformat(FINGERPRINT_PREFIX "%.*s", FINGERPRINT_DIGITS, digits);
	check_add_text(client->result, "fingerprint", fingerprint);
	check_add_text(client->result, "host_key_algo", algorithm);

	if (!expected || streq(fingerprint, expected))
		return true;
	check_conclude(client->result, CHECK_REFUSED, "%s has the %s host key %s, which is not 'host_key'",
		       client->connection->peer.name, algorithm, fingerprint);
	return false;
}

static bool log_in(Client *client, const char *user, const char *password) {
	const char *methods = api.libssh2_userauth_list(client->session, user, strlen(user));
	bool takes_password = methods && strstr(methods, "password");

	if (takes_password)
		api.libssh2_userauth_password_ex(client->session, user, strlen(user), password,
						 strlen(password), NULL);
	if (api.libssh2_userauth_authenticated(client->session))
		return true;

	/* The server has shown that it works. It also refuses by hanging up, or after a delay that outlasts
	 * us. */
	const char *reason = "refused the login";
	if (client->error < 0)
		reason = "left the login unanswered";
	else if (methods && !takes_password)
		reason = "takes no password";
	check_conclude(client->result, CHECK_UNAVAILABLE, "%s %s", client->connection->peer.name, reason);
	return false;
}

static void exchange(const void *settings, Connection *connection, CheckResult *result) {
	const SshConfig *config = settings;
	AUTO(client_clear) Client client = { .connection = connection, .result = result };
	bool is_login = probe_has_credentials(&config->probe);

	if (!library_load(&library, result) || !read_banner(&client) || !exchange_keys(&client) ||
	    !judge_host_key(&client, config->host_key))
		return;
	if (is_login && !log_in(&client, config->probe.user, config->probe.password))
		return;

	api.libssh2_session_disconnect_ex(client.session, SSH_DISCONNECT_BY_APPLICATION, "sermo check", "");
	check_conclude(result, CHECK_OK, "%s %s", connection->peer.name,
		       is_login ? "accepts the login" : "completes the key exchange");
}

const CheckType check_ssh = {
	.name = "ssh",
	.doc = "An SSH server completes the key exchange, with `host_key` if that is set, and accepts the "
	       "login if there is one.",
	.fields = fields,
	.validate = validate,
	PROBE_TYPE(SshConfig, .exchange = exchange),
};
