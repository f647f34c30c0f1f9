/* The opening handshake of RFC 6455. */

#include <openssl/evp.h>
#include <openssl/sha.h>

#include "base/random.h"
#include "base/text.h"
#include "check/check.h"
#include "check/network/connection.h"
#include "check/network/egress.h"
#include "check/network/header.h"
#include "check/network/url.h"

#define NONCE_SIZE 16
#define ACCEPT_SUFFIX "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
#define FRAME_CLOSE 0x88
#define FRAME_MASKED 0x80
#define MASK_SIZE 4
#define CLOSE_NORMAL 1000

typedef struct WebsocketConfig {
	Url url;
	const char *origin;
	const char *subprotocol;
	Pairs headers;
	Tls tls;
	Egress egress;
} WebsocketConfig;

static const Field fields[] = {
	{ FIELD(WebsocketConfig, url, websocket_url), .required = true,
	  .doc = "A ws, wss, http or https URL. A user part is a secret, and is sent as basic "
		 "authentication." },
	{ FIELD(WebsocketConfig, origin, string), .doc = "Sent as the Origin header." },
	{ FIELD(WebsocketConfig, subprotocol, string), .doc = "The subprotocol to offer." },
	{ FIELD(WebsocketConfig, headers, pairs), .secret = true,
	  .doc = "More headers. The values are secrets." },
	EGRESS_FIELDS(WebsocketConfig, egress),
	TLS_MODE_FIELD(WebsocketConfig, tls),
	TLS_FILE_FIELDS(WebsocketConfig, tls),
	{},
};

static void validate(Parser *parser, const Node *node, void *settings) {
	static const char *const own_headers[] = { "Connection", "Sec-WebSocket-Key", "Sec-WebSocket-Version",
						   "Upgrade" };
	WebsocketConfig *config = settings;
	bool uses_tls = url_uses_tls(&config->url);

	headers_validate(parser, node_get(node, "headers"));
	for (size_t i = 0; i < COUNT(own_headers); i++)
		if (headers_have(&config->headers, own_headers[i]))
			parser_error(parser, node_get(node, "headers"), "the handshake sets %s itself",
				     own_headers[i]);
	if (!header_value_is_valid(config->origin ?: "") || !header_value_is_valid(config->subprotocol ?: ""))
		parser_error(parser, node,
			     "'origin' and 'subprotocol' cannot hold line breaks or control characters");

	if (!config->tls.written && uses_tls)
		config->tls.mode = TLS_VERIFY;
	if (uses_tls != (config->tls.mode != TLS_OFF))
		parser_error(parser, node_get(node, "tls"),
			     "this contradicts the URL, which starts with %s://", config->url.scheme);
	else
		tls_validate(parser, node, &config->tls);
}

static void prepare(Parser *parser, const Node *node, Check *check) {
	const WebsocketConfig *config = check->config;

	tls_ask_grants(parser, check, &config->tls);
}

static char *base64(const void *bytes, size_t size) {
	char *text = xcalloc(size / 3 + 2, 4);

	EVP_EncodeBlock((unsigned char *)text, bytes, (int)size);
	return text;
}

/* A configured header of that name wins. */
static void put_header(Buffer *request, const WebsocketConfig *config, const char *name, const char *value) {
	if (value && !headers_have(&config->headers, name))
		buffer_printf(request, "%s: %s\r\n", name, value);
}

static int send_request(const WebsocketConfig *config, const char *key, Connection *connection,
			CheckResult *result) {
	AUTO(buffer_clear) Buffer request = {};
	AUTO_FREE char *authority = url_authority(&config->url);

	buffer_printf(&request, "GET %s HTTP/1.1\r\n", config->url.target);
	put_header(&request, config, "Host", authority);
	put_header(&request, config, "User-Agent", header_user_agent);
	put_header(&request, config, "Connection", "Upgrade");
	put_header(&request, config, "Upgrade", "websocket");
	put_header(&request, config, "Sec-WebSocket-Version", "13");
	put_header(&request, config, "Sec-WebSocket-Key", key);
	put_header(&request, config, "Sec-WebSocket-Protocol", config->subprotocol);
	put_header(&request, config, "Origin", config->origin);
	if (config->url.user) {
		AUTO_FREE char *login = xformat("%s:%s", config->url.user, config->url.password);
		AUTO_FREE char *encoded = base64(login, strlen(login));
		AUTO_FREE char *basic = xformat("Basic %s", encoded);
		put_header(&request, config, "Authorization", basic);
	}
	FOR_EACH (header, config->headers)
		buffer_printf(&request, "%s: %s\r\n", header->name, header->value);
	buffer_puts(&request, "\r\n");
	return connection_write(connection, request.data, request.size, result);
}

/* Returns the status. */
static int read_status(Connection *connection, CheckResult *result) {
	AUTO(buffer_clear) Buffer line = {};
	int64_t status;

	int r = connection_read_line(connection, &line, result);
	if (r < 0)
		return r;

	char *rest = line.data;
	const char *version = strsep(&rest, " ");
	const char *code = strsep(&rest, " ") ?: "";
	if (!after_prefix(version, "HTTP/1.") || parse_int(code, &status) < 0 || status < 100 || status > 999)
		return connection_garbled(connection, "HTTP", result);
	return (int)status;
}

static bool judge_status(const WebsocketConfig *config, const Connection *connection, int status,
			 CheckResult *result) {
	bool sent_credentials = config->url.user || headers_hold_credentials(&config->headers);

	check_add_integer(result, "status", status);
	if (status == STATUS_SWITCHING)
		return true;
	if (sent_credentials && (status == STATUS_LOGIN || status == STATUS_PROXY_LOGIN))
		check_conclude(result, CHECK_UNAVAILABLE, "%s refused the credentials with status %d",
			       connection->peer.name, status);
	else
		check_conclude(result, CHECK_NOT_OK, "status %d from %s, expected %d", status,
			       connection->peer.name, STATUS_SWITCHING);
	return false;
}

static bool judge_headers(const char *key, Connection *connection, CheckResult *result) {
	AUTO(buffer_clear) Buffer line = {};
	AUTO_FREE char *challenge = xformat("%s" ACCEPT_SUFFIX, key);
	uint8_t digest[SHA_DIGEST_LENGTH] = {};
	bool accepted = false;

	SHA1((const unsigned char *)challenge, strlen(challenge), digest);
	AUTO_FREE char *proof = base64(digest, sizeof digest);
	check_add_text(result, "subprotocol", "");
	do {
		if (connection_read_line(connection, &line, result) < 0)
			return false;

		const char *header = text_trim(line.data);
		const char *subprotocol = header_value(header, "Sec-WebSocket-Protocol");
		accepted |= streq(header_value(header, "Sec-WebSocket-Accept"), proof);
		if (subprotocol)
			check_add_text(result, "subprotocol", subprotocol);
	} while (line.size > 0);

	if (!accepted)
		check_conclude(result, CHECK_NOT_OK, "%s switches protocols without the right accept key",
			       connection->peer.name);
	return accepted;
}

/* Servers log an error for a connection that just breaks off. */
static void take_leave(Connection *connection, CheckResult *result) {
	uint8_t mask[MASK_SIZE];

	random_fill(mask, sizeof mask);
	const uint8_t frame[] = { FRAME_CLOSE,
				  FRAME_MASKED | sizeof(uint16_t),
				  mask[0],
				  mask[1],
				  mask[2],
				  mask[3],
				  (CLOSE_NORMAL >> 8) ^ mask[0],
				  (CLOSE_NORMAL & 0xff) ^ mask[1] };
	connection_write(connection, frame, sizeof frame, result);
}

static void attempt(const void *settings, const char *device, const CheckContext *context,
		    CheckResult *result) {
	const WebsocketConfig *config = settings;
	AUTO(connection_close) Connection connection = CONNECTION_CLOSED;
	AUTO_FREE char *host = url_bare_host(&config->url);
	const Endpoint endpoint = {
		.host = host, .port = config->url.port, .tls = config->tls, .device = device
	};
	uint8_t nonce[NONCE_SIZE];

	random_fill(nonce, sizeof nonce);
	AUTO_FREE char *key = base64(nonce, sizeof nonce);
	if (connection_open(&endpoint, context, &connection, result) < 0 ||
	    send_request(config, key, &connection, result) < 0)
		return;

	int status = read_status(&connection, result);
	if (status < 0 || !judge_status(config, &connection, status, result) ||
	    !judge_headers(key, &connection, result))
		return;
	take_leave(&connection, result);
	check_conclude(result, CHECK_OK, "%s opens a WebSocket", connection.peer.name);
}

static void run(const void *settings, const CheckContext *context, CheckResult *result) {
	const WebsocketConfig *config = settings;

	egress_try(&config->egress, attempt, config, context, result);
}

const CheckType check_websocket = {
	.name = "websocket",
	.doc = "A server completes the WebSocket handshake.",
	.data = "status subprotocol interfaces",
	.privilege = PRIVILEGE_NETWORK,
	.config_size = sizeof(WebsocketConfig),
	.fields = fields,
	.validate = validate,
	.prepare = prepare,
	.run = run,
};
