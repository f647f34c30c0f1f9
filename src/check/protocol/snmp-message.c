#include "check/protocol/snmp-message.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <string.h>

enum {
	/* Ample for the system group. */
	MESSAGE_SIZE_MAX = 4096,
	FLAG_AUTHENTICATED = 0x01,
	FLAG_REPORTABLE = 0x04,
	SECURITY_USER_BASED = 3,
	DIGEST_SIZE = 12,
};

#define STRETCHED_SIZE ((size_t)1024 * 1024)

static bool parse_pdu(Bytes *bytes, SnmpMessage *message) {
	Bytes pdu = ber_take_any(bytes, &message->pdu);
	int64_t request_id = ber_take_integer(&pdu, BER_INTEGER);

	/* A report need not repeat it. */
	if (message->version == SNMP_V2C)
		message->id = request_id;
	message->error = ber_take_integer(&pdu, BER_INTEGER);
	ber_take_integer(&pdu, BER_INTEGER); /* where the error is */
	message->bindings = ber_take(&pdu, BER_SEQUENCE);
	return !pdu.broken;
}

static bool parse_v3(Bytes *body, SnmpMessage *message) {
	Bytes header = ber_take(body, BER_SEQUENCE);
	Bytes wrapped = ber_take(body, BER_OCTETS);
	Bytes security = ber_take(&wrapped, BER_SEQUENCE);
	Bytes scope = ber_take(body, BER_SEQUENCE);

	message->id = ber_take_integer(&header, BER_INTEGER);
	message->engine.id = ber_take(&security, BER_OCTETS);
	message->engine.boots = ber_take_integer(&security, BER_INTEGER);
	message->engine.time = ber_take_integer(&security, BER_INTEGER);
	message->name = ber_take(&security, BER_OCTETS);
	message->digest = ber_take(&security, BER_OCTETS);
	ber_take(&scope, BER_OCTETS); /* the context's engine */
	ber_take(&scope, BER_OCTETS); /* and its name */
	return !header.broken && !security.broken && parse_pdu(&scope, message);
}

bool snmp_parse(const Buffer *datagram, SnmpMessage *ret) {
	Bytes bytes = bytes_of(datagram);
	Bytes body = ber_take(&bytes, BER_SEQUENCE);
	int64_t version = ber_take_integer(&body, BER_INTEGER);

	*ret = (SnmpMessage){ .version = version == SNMP_V3 ? SNMP_V3 : SNMP_V2C };
	if (version == SNMP_V3)
		return parse_v3(&body, ret);
	ret->name = ber_take(&body, BER_OCTETS);
	return version == SNMP_V2C && parse_pdu(&body, ret);
}

bool snmp_derive_key(const char *password, const SnmpEngine *engine, SnmpKey *ret) {
	AUTO(buffer_clear) Buffer input = {};
	SnmpKey master;

	assert(*password);
	while (input.size < STRETCHED_SIZE)
		buffer_puts(&input, password);
	if (!EVP_Digest(input.data, STRETCHED_SIZE, master.bytes, NULL, EVP_sha1(), NULL))
		return false;

	buffer_truncate(&input, 0);
	buffer_append(&input, master.bytes, sizeof master.bytes);
	buffer_append(&input, engine->id.data, engine->id.size);
	buffer_append(&input, master.bytes, sizeof master.bytes);
	return EVP_Digest(input.data, input.size, ret->bytes, NULL, EVP_sha1(), NULL);
}

/* Replaces the digest at that offset with the right one. */
static bool sign(Buffer *datagram, size_t offset, const SnmpKey *key) {
	uint8_t digest[EVP_MAX_MD_SIZE];

	memset(datagram->data + offset, 0, DIGEST_SIZE);
	if (!HMAC(EVP_sha1(), key->bytes, sizeof key->bytes, (const uint8_t *)datagram->data, datagram->size,
		  digest, NULL))
		return false;
	memcpy(datagram->data + offset, digest, DIGEST_SIZE);
	return true;
}

static size_t digest_offset(const Buffer *datagram, const SnmpMessage *message) {
	return (const char *)message->digest.data - datagram->data;
}

bool snmp_is_authentic(const Buffer *datagram, const SnmpMessage *message, const SnmpKey *key) {
	AUTO(buffer_clear) Buffer copy = {};

	buffer_append(&copy, datagram->data, datagram->size);
	return message->digest.size == DIGEST_SIZE && sign(&copy, digest_offset(datagram, message), key) &&
	       CRYPTO_memcmp(copy.data, datagram->data, copy.size) == 0;
}

static void put_pdu(Buffer *datagram, const SnmpMessage *message) {
	size_t start = datagram->size;

	ber_put_integer(datagram, message->id);
	ber_put_integer(datagram, message->error);
	ber_put_integer(datagram, 0);
	ber_put(datagram, BER_SEQUENCE, message->bindings.data, message->bindings.size);
	ber_wrap(datagram, start, message->pdu);
}

static void put_v3(Buffer *datagram, const SnmpMessage *message, bool is_signed) {
	const uint8_t flags =
		(message->pdu == SNMP_GET ? FLAG_REPORTABLE : 0) | (is_signed ? FLAG_AUTHENTICATED : 0);
	const SnmpEngine *engine = &message->engine;
	size_t start = datagram->size;

	ber_put_integer(datagram, message->id);
	ber_put_integer(datagram, MESSAGE_SIZE_MAX);
	ber_put(datagram, BER_OCTETS, &flags, sizeof flags);
	ber_put_integer(datagram, SECURITY_USER_BASED);
	ber_wrap(datagram, start, BER_SEQUENCE);

	start = datagram->size;
	ber_put(datagram, BER_OCTETS, engine->id.data, engine->id.size);
	ber_put_integer(datagram, engine->boots);
	ber_put_integer(datagram, engine->time);
	ber_put(datagram, BER_OCTETS, message->name.data, message->name.size);
	ber_put(datagram, BER_OCTETS, (uint8_t[DIGEST_SIZE]){}, is_signed ? DIGEST_SIZE : 0);
	ber_put_text(datagram, BER_OCTETS, ""); /* for privacy */
	ber_wrap(datagram, start, BER_SEQUENCE);
	ber_wrap(datagram, start, BER_OCTETS);

	start = datagram->size;
	ber_put(datagram, BER_OCTETS, engine->id.data, engine->id.size);
	ber_put_text(datagram, BER_OCTETS, ""); /* the default context */
	put_pdu(datagram, message);
	ber_wrap(datagram, start, BER_SEQUENCE);
}

bool snmp_compose(const SnmpMessage *message, const SnmpKey *key, Buffer *datagram) {
	SnmpMessage written;

	buffer_truncate(datagram, 0);
	ber_put_integer(datagram, message->version);
	if (message->version == SNMP_V3) {
		put_v3(datagram, message, key);
	} else {
		ber_put(datagram, BER_OCTETS, message->name.data, message->name.size);
		put_pdu(datagram, message);
	}
	ber_wrap(datagram, 0, BER_SEQUENCE);
	return !key ||
	       (snmp_parse(datagram, &written) && sign(datagram, digest_offset(datagram, &written), key));
}
