#include "check/protocol/smb-client.h"

#include <openssl/evp.h>
#include <string.h>

#include "base/random.h"

enum {
	FRAME_SIZE = 4,
	SIGNATURE_OFFSET = 48,
	SIGNATURE_SIZE = 16,
	CREDITS_WANTED = 1,

	FLAG_REPLY = 0x1,
	FLAG_ASYNCHRONOUS = 0x2,
	FLAG_SIGNED = 0x8,

	SIGNING_ENABLED = 0x1,
	SIGNING_REQUIRED = 0x2,
	SESSION_GUEST = 0x1,
	SESSION_ANONYMOUS = 0x2,

	DIALECT_2_0_2 = 0x0202,
	GUID_SIZE = 16,
	CONTEXT_ALIGNMENT = 8,
	CONTEXT_INTEGRITY = 1,
	INTEGRITY_SHA_512 = 1,
	SALT_SIZE = 32,

	/* A body starts with the size of its fixed part, which is one more if something can follow. */
	NEGOTIATE_SIZE = 36,
	SESSION_SETUP_SIZE = 24,
	LOGOFF_SIZE = 4,
	TREE_CONNECT_SIZE = 8,
};

#define STATUS_PENDING 0x00000103U
#define STATUS_MORE_TO_READ 0x80000005U
#define STATUS_MORE_PROCESSING 0xc0000016U

static const uint8_t magic[] = { 0xfe, 'S', 'M', 'B' };
static const uint16_t dialects[] = { DIALECT_2_0_2, 0x0210, SMB_DIALECT_3_0, 0x0302, SMB_DIALECT_3_1_1 };

static const struct {
	uint32_t code;
	const char *name;
	CheckStatus status;
} known_errors[] = {
	{ 0xc0000022, "ACCESS_DENIED", CHECK_UNAVAILABLE },
	{ 0xc000006d, "LOGON_FAILURE", CHECK_UNAVAILABLE },
	{ 0xc0000071, "PASSWORD_EXPIRED", CHECK_UNAVAILABLE },
	{ 0xc0000072, "ACCOUNT_DISABLED", CHECK_UNAVAILABLE },
	{ 0xc000009a, "INSUFFICIENT_RESOURCES", CHECK_REFUSED },
	{ 0xc00000bb, "NOT_SUPPORTED", CHECK_UNAVAILABLE },
	{ 0xc00000cc, "BAD_NETWORK_NAME", CHECK_REFUSED },
	{ 0xc00000ce, "TOO_MANY_SESSIONS", CHECK_REFUSED },
	{ 0xc00000cf, "SHARING_PAUSED", CHECK_REFUSED },
	{ 0xc00000d0, "REQUEST_NOT_ACCEPTED", CHECK_REFUSED },
	{ 0xc0000205, "INSUFF_SERVER_RESOURCES", CHECK_REFUSED },
	{ 0xc0000234, "ACCOUNT_LOCKED_OUT", CHECK_UNAVAILABLE },
	{ 0xc0000466, "SERVER_UNAVAILABLE", CHECK_REFUSED },
};

void smb_client_clear(SmbClient *client) {
	buffer_clear(&client->reply);
}

int smb_garbled(const SmbClient *client) {
	return connection_garbled(client->connection, "SMB 2", client->result);
}

static int lack_algorithm(const SmbClient *client) {
	check_conclude(client->result, CHECK_UNAVAILABLE,
		       "this OpenSSL lacks an algorithm that an NTLM login needs, such as MD4");
	return -ENOTSUP;
}

Bytes smb_reply_part(const SmbClient *client, size_t offset, size_t size) {
	Bytes reply = bytes_of(&client->reply);

	bytes_take(&reply, offset);
	return bytes_split(&reply, size);
}

/* What follows the header of the last reply. */
static Bytes smb_reply_body(const SmbClient *client) {
	return smb_reply_part(client, SMB_HEADER_SIZE, client->reply.size - SMB_HEADER_SIZE);
}

/* A failure here shows as a signature that the server refuses. */
static void transcribe(SmbClient *client, const Buffer *message) {
	AUTO(buffer_clear) Buffer input = {};

	buffer_append(&input, client->transcript, sizeof client->transcript);
	buffer_append(&input, message->data, message->size);
	EVP_Q_digest(NULL, "SHA512", NULL, input.data, input.size, client->transcript, NULL);
}

static bool authenticate(bool with_aes, const uint8_t key[NTLM_KEY_SIZE], const Buffer *input,
			 void *ret_16_bytes) {
	uint8_t code[EVP_MAX_MD_SIZE];

	if (!EVP_Q_mac(NULL, with_aes ? "CMAC" : "HMAC", NULL, with_aes ? "AES-128-CBC" : "SHA256", NULL, key,
		       NTLM_KEY_SIZE, (const uint8_t *)input->data, input->size, code, sizeof code, NULL))
		return false;
	memcpy(ret_16_bytes, code, SIGNATURE_SIZE);
	return true;
}

/* SMB 3 takes one round of NIST SP 800-108 in counter mode. */
static bool derive_signing_key(SmbClient *client, const uint8_t session_key[NTLM_KEY_SIZE]) {
	static const char label_and_context_3_0[] = "SMB2AESCMAC\0\0SmbSign";
	static const char label_3_1_1[] = "SMBSigningKey\0";
	AUTO(buffer_clear) Buffer input = {};

	if (client->dialect < SMB_DIALECT_3_0) {
		memcpy(client->signing_key, session_key, NTLM_KEY_SIZE);
		return true;
	}
	buffer_put_big_endian(&input, 1, 4);
	if (client->dialect == SMB_DIALECT_3_1_1) {
		buffer_append(&input, label_3_1_1, sizeof label_3_1_1);
		buffer_append(&input, client->transcript, sizeof client->transcript);
	} else {
		buffer_append(&input, label_and_context_3_0, sizeof label_and_context_3_0);
	}
	buffer_put_big_endian(&input, NTLM_KEY_SIZE * 8, 4);
	return authenticate(false, session_key, &input, client->signing_key);
}

static int send_request(SmbClient *client, SmbCommand command, const Buffer *body) {
	AUTO(buffer_clear) Buffer message = {};
	AUTO(buffer_clear) Buffer frame = {};

	buffer_append(&message, magic, sizeof magic);
	buffer_put_little_endian(&message, SMB_HEADER_SIZE, 2);
	buffer_put_little_endian(&message, client->dialect > DIALECT_2_0_2,
				 2);   /* the credits that it costs */
	buffer_put_zeros(&message, 4); /* status */
	buffer_put_little_endian(&message, command, 2);
	buffer_put_little_endian(&message, CREDITS_WANTED, 2);
	buffer_put_little_endian(&message, client->signs ? FLAG_SIGNED : 0, 4);
	buffer_put_zeros(&message, 4); /* no request follows */
	buffer_put_little_endian(&message, client->next_message++, 8);
	buffer_put_zeros(&message, 4);
	buffer_put_little_endian(&message, client->tree, 4);
	buffer_put_little_endian(&message, client->session, 8);
	buffer_put_zeros(&message, SIGNATURE_SIZE);
	buffer_append(&message, body->data, body->size);

	if (!client->signs)
		transcribe(client, &message);
	else if (!authenticate(client->dialect >= SMB_DIALECT_3_0, client->signing_key, &message,
			       message.data + SIGNATURE_OFFSET))
		return lack_algorithm(client);

	buffer_put_big_endian(&frame, message.size, FRAME_SIZE);
	buffer_append(&frame, message.data, message.size);
	return connection_write(client->connection, frame.data, frame.size, client->result);
}

static int read_reply(SmbClient *client, SmbCommand command) {
	int r = connection_read(client->connection, FRAME_SIZE, &client->reply, client->result);
	if (r < 0)
		return r;

	Bytes frame = bytes_of(&client->reply);
	if (bytes_big_endian(&frame, 1) != 0)
		return smb_garbled(client);
	r = connection_read(client->connection, bytes_big_endian(&frame, FRAME_SIZE - 1), &client->reply,
			    client->result);
	if (r < 0)
		return r;

	Bytes header = smb_reply_part(client, 0, SMB_HEADER_SIZE);
	const void *start = bytes_take(&header, sizeof magic);
	bytes_take(&header, 2 + 2); /* the header's size, and credits spent */
	client->status = bytes_little_endian(&header, 4);
	uint16_t answered = bytes_little_endian(&header, 2);
	bytes_take(&header, 2); /* credits granted */
	uint32_t flags = bytes_little_endian(&header, 4);
	bytes_take(&header, 4);
	uint64_t id = bytes_little_endian(&header, 8);
	bytes_take(&header, 4);
	uint32_t tree = bytes_little_endian(&header, 4);
	uint64_t session = bytes_little_endian(&header, 8);
	if (header.broken || memcmp(start, magic, sizeof magic) != 0 || answered != command ||
	    !(flags & FLAG_REPLY) || id != client->next_message - 1)
		return smb_garbled(client);

	if (command == SMB_SESSION_SETUP)
		client->session = session;
	if (command == SMB_TREE_CONNECT && !(flags & FLAG_ASYNCHRONOUS))
		client->tree = tree;
	return 0;
}

/* A server that has taken the login is at work, whatever it then says of a share. */
static CheckStatus status_of_unknown_error(SmbCommand command) {
	if (command == SMB_NEGOTIATE)
		return CHECK_NOT_OK;
	return command == SMB_SESSION_SETUP ? CHECK_UNAVAILABLE : CHECK_REFUSED;
}

static int conclude_error(const SmbClient *client, SmbCommand command, const char *what) {
	const char *peer = client->connection->peer.name;

	for (size_t i = 0; i < COUNT(known_errors); i++) {
		if (known_errors[i].code == client->status) {
			check_conclude(client->result, known_errors[i].status, "%s refused %s (%s)", peer,
				       what, known_errors[i].name);
			return -EREMOTEIO;
		}
	}
	check_conclude(client->result, status_of_unknown_error(command), "%s refused %s (status 0x%08x)",
		       peer, what, client->status);
	return -EREMOTEIO;
}

/* `expected` is a status that is no error here, beside success. */
static int call(SmbClient *client, SmbCommand command, const Buffer *body, uint32_t expected,
		const char *what) {
	int r = send_request(client, command, body);
	if (r < 0)
		return r;
	do
		r = read_reply(client, command);
	while (r >= 0 && client->status == STATUS_PENDING);
	if (r < 0)
		return r;
	return client->status == 0 || client->status == expected ? 0 : conclude_error(client, command, what);
}

int smb_call(SmbClient *client, SmbCommand command, const Buffer *body, const char *what) {
	return call(client, command, body, STATUS_MORE_TO_READ, what);
}

static void put_random(Buffer *buffer, size_t size) {
	buffer_put_zeros(buffer, size);
	random_fill(buffer->data + buffer->size - size, size);
}

static void put_negotiate(Buffer *body) {
	size_t context_start = roundup(NEGOTIATE_SIZE + sizeof dialects, CONTEXT_ALIGNMENT);

	buffer_put_little_endian(body, NEGOTIATE_SIZE, 2);
	buffer_put_little_endian(body, COUNT(dialects), 2);
	buffer_put_little_endian(body, SIGNING_ENABLED, 2);
	buffer_put_zeros(body, 2 + 4); /* no capabilities */
	put_random(body, GUID_SIZE);
	buffer_put_little_endian(body, SMB_HEADER_SIZE + context_start, 4);
	buffer_put_little_endian(body, 1, 4); /* context */
	for (size_t i = 0; i < COUNT(dialects); i++)
		buffer_put_little_endian(body, dialects[i], 2);
	buffer_put_zeros(body, context_start - body->size);

	buffer_put_little_endian(body, CONTEXT_INTEGRITY, 2);
	buffer_put_little_endian(body, 3 * 2 + SALT_SIZE, 2);
	buffer_put_zeros(body, 4);
	buffer_put_little_endian(body, 1, 2); /* algorithm */
	buffer_put_little_endian(body, SALT_SIZE, 2);
	buffer_put_little_endian(body, INTEGRITY_SHA_512, 2);
	put_random(body, SALT_SIZE);
}

int smb_negotiate(SmbClient *client) {
	AUTO(buffer_clear) Buffer body = {};

	put_negotiate(&body);
	int r = call(client, SMB_NEGOTIATE, &body, 0, "to negotiate");
	if (r < 0)
		return r;
	transcribe(client, &client->reply);

	Bytes reply = smb_reply_body(client);
	bytes_take(&reply, 2);
	client->requires_signing = bytes_little_endian(&reply, 2) & SIGNING_REQUIRED;
	client->dialect = bytes_little_endian(&reply, 2);
	for (size_t i = 0; i < COUNT(dialects); i++)
		if (client->dialect == dialects[i])
			return 0;
	return smb_garbled(client);
}

static int set_up_session(SmbClient *client, const Buffer *token, uint32_t expected) {
	AUTO(buffer_clear) Buffer body = {};

	buffer_put_little_endian(&body, SESSION_SETUP_SIZE + 1, 2);
	buffer_put_zeros(&body, 1); /* flags */
	buffer_put_little_endian(&body, SIGNING_ENABLED, 1);
	buffer_put_zeros(&body, 4 + 4); /* capabilities and channel */
	buffer_put_little_endian(&body, SMB_HEADER_SIZE + SESSION_SETUP_SIZE, 2);
	buffer_put_little_endian(&body, token->size, 2);
	buffer_put_zeros(&body, 8); /* no earlier session */
	buffer_append(&body, token->data, token->size);
	return call(client, SMB_SESSION_SETUP, &body, expected, "the login");
}

/* Servers take NTLM's messages without SPNEGO around them, which is how Linux sends them. */
int smb_log_in(SmbClient *client, const char *account, const char *password) {
	AUTO(buffer_clear) Buffer token = {};
	uint8_t session_key[NTLM_KEY_SIZE];

	ntlm_put_negotiate(&token);
	int r = set_up_session(client, &token, STATUS_MORE_PROCESSING);
	if (r < 0)
		return r;
	transcribe(client, &client->reply);

	Bytes reply = smb_reply_body(client);
	bytes_take(&reply, 2 + 2); /* size and flags */
	size_t offset = bytes_little_endian(&reply, 2);
	Bytes challenge = smb_reply_part(client, offset, bytes_little_endian(&reply, 2));
	buffer_clear(&token);
	r = ntlm_put_authenticate(&token, challenge, account, password, session_key);
	if (r < 0)
		return r == -ENOTSUP ? lack_algorithm(client) : smb_garbled(client);
	r = set_up_session(client, &token, 0);
	if (r < 0)
		return r;

	reply = smb_reply_body(client);
	bytes_take(&reply, 2);
	if (bytes_little_endian(&reply, 2) & (SESSION_GUEST | SESSION_ANONYMOUS)) {
		check_conclude(client->result, CHECK_UNAVAILABLE,
			       "%s refused the login, and would only admit a guest",
			       client->connection->peer.name);
		return -EACCES;
	}
	if (reply.broken)
		return smb_garbled(client);

	/* Every server takes a signature, and one of 3.1.1 wants it for a share even if it requires none. */
	client->signs = true;
	return derive_signing_key(client, session_key) ? 0 : lack_algorithm(client);
}

int smb_log_off(SmbClient *client) {
	AUTO(buffer_clear) Buffer body = {};

	client->tree = 0;
	buffer_put_little_endian(&body, LOGOFF_SIZE, LOGOFF_SIZE);
	return call(client, SMB_LOGOFF, &body, 0, "to log off");
}

int smb_connect_share(SmbClient *client, const char *host, const char *share) {
	AUTO_FREE char *path = xformat("\\\\%s\\%s", host, share);
	AUTO_FREE char *what = xformat("the share %s", share);
	AUTO(buffer_clear) Buffer utf16 = {};
	AUTO(buffer_clear) Buffer body = {};

	buffer_put_utf16(&utf16, path);
	buffer_put_little_endian(&body, TREE_CONNECT_SIZE + 1, 2);
	buffer_put_zeros(&body, 2); /* flags */
	buffer_put_little_endian(&body, SMB_HEADER_SIZE + TREE_CONNECT_SIZE, 2);
	buffer_put_little_endian(&body, utf16.size, 2);
	buffer_append(&body, utf16.data, utf16.size);
	client->tree = 0;
	return call(client, SMB_TREE_CONNECT, &body, 0, what);
}
