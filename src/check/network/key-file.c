#include "check/network/key-file.h"

#include <ctype.h>
#include <openssl/pem.h>

#include "base/bytes.h"
#include "base/text.h"
#include "check/network/certificate.h"
#include "check/network/openssl.h"

#define OPENSSH_MAGIC "openssh-key-v1"
#define ED25519_BITS 256

DEFINE_AUTO(BIGNUM, BN_free)
DEFINE_AUTO(X509_REQ, X509_REQ_free)

typedef struct Block {
	char *label;
	char *headers;
	unsigned char *bytes;
	long size;
} Block;

static void block_clear(Block *block) {
	OPENSSL_free(block->label);
	OPENSSL_free(block->headers);
	OPENSSL_clear_free(block->bytes, block->size);
}
DEFINE_AUTO_CLEAR(Block, block_clear)

static Bytes ssh_string(Bytes *bytes) {
	return bytes_split(bytes, bytes_big_endian(bytes, 4));
}

static int64_t ssh_number_bits(Bytes *bytes) {
	Bytes digits = ssh_string(bytes);
	AUTO(BN_free)
	BIGNUM *number = digits.size > 0 ? BN_bin2bn(digits.data, (int)digits.size, NULL) : NULL;

	return number ? BN_num_bits(number) : 0;
}

/* The algorithms get the names that OpenSSL gives them. `expected_type` may be NULL. */
static bool describe_ssh_key(Bytes key, const char *expected_type, CheckResult *result) {
	Bytes name = ssh_string(&key);
	AUTO_FREE char *type = xstrndup(name.size > 0 ? (const char *)name.data : "", name.size);
	const char *curve = strstr(type, "-nistp");
	const char *algorithm = NULL;
	int64_t bits = 0;

	if (strstr(type, "-cert-"))
		ssh_string(&key); /* its nonce */
	if (after_prefix(type, "ssh-rsa")) {
		algorithm = "RSA";
		ssh_string(&key); /* the exponent */
		bits = ssh_number_bits(&key);
	} else if (after_prefix(type, "ssh-dss")) {
		algorithm = "DSA";
		bits = ssh_number_bits(&key);
	} else if (curve) {
		algorithm = "EC";
		bits = strtol(curve + strlen("-nistp"), NULL, 10);
		ssh_string(&key); /* the curve again, and then the point */
		ssh_string(&key);
	} else if (strstr(type, "ssh-ed25519")) {
		algorithm = "ED25519";
		bits = ED25519_BITS;
		ssh_string(&key);
	}
	if (key.broken || !algorithm || (expected_type && !streq(type, expected_type)))
		return false;
	check_add_text(result, "public_key_algorithm", algorithm);
	check_add_integer(result, "key_bits", bits);
	return true;
}

static bool describe_ssh_private_key(const Block *block, CheckResult *result) {
	Bytes bytes = { block->bytes, block->size };
	const char *magic = bytes_take(&bytes, sizeof OPENSSH_MAGIC);

	/* The cipher, the derivation of its key and that one's options; then the number of keys. */
	for (int i = 0; i < 3; i++)
		ssh_string(&bytes);
	bytes_big_endian(&bytes, 4);

	Bytes public_key = ssh_string(&bytes);
	return !bytes.broken && memcmp(magic, OPENSSH_MAGIC, sizeof OPENSSH_MAGIC) == 0 &&
	       describe_ssh_key(public_key, NULL, result);
}

static bool describe_request(const Block *block, CheckResult *result) {
	const unsigned char *bytes = block->bytes;
	AUTO(X509_REQ_free) X509_REQ *request = d2i_X509_REQ(NULL, &bytes, block->size);

	if (!request)
		return false;
	check_add_text(result, "signature_algorithm", OBJ_nid2ln(X509_REQ_get_signature_nid(request)));
	certificate_add_key(result, X509_REQ_get0_pubkey(request));
	certificate_add_name(result, "subject", X509_REQ_get_subject_name(request));
	return true;
}

static bool describe_private_key(const Block *block, CheckResult *result) {
	const unsigned char *bytes = block->bytes;

	if (strstr(block->headers, "ENCRYPTED"))
		return true;
	AUTO(EVP_PKEY_free) EVP_PKEY *key = d2i_AutoPrivateKey(NULL, &bytes, block->size);
	certificate_add_key(result, key);
	return key;
}

static bool describe_public_key(const Block *block, CheckResult *result) {
	const unsigned char *bytes = block->bytes;
	AUTO(EVP_PKEY_free)
	EVP_PKEY *key = after_prefix(block->label, "RSA")
				? d2i_PublicKey(EVP_PKEY_RSA, NULL, &bytes, block->size)
				: d2i_PUBKEY(NULL, &bytes, block->size);

	certificate_add_key(result, key);
	return key;
}

static const struct {
	const char *label;
	const char *kind;
	bool (*describe)(const Block *block, CheckResult *result);
} known_blocks[] = {
	{ "CERTIFICATE REQUEST", "certificate_request", describe_request },
	{ "NEW CERTIFICATE REQUEST", "certificate_request", describe_request },
	{ "PRIVATE KEY", "private_key", describe_private_key },
	{ "DSA PRIVATE KEY", "private_key", describe_private_key },
	{ "EC PRIVATE KEY", "private_key", describe_private_key },
	{ "RSA PRIVATE KEY", "private_key", describe_private_key },
	{ "PUBLIC KEY", "public_key", describe_public_key },
	{ "RSA PUBLIC KEY", "public_key", describe_public_key },
	{ "OPENSSH PRIVATE KEY", "openssh_private_key", describe_ssh_private_key },
};

static bool describe_block(const Block *block, CheckResult *result) {
	certificate_add_fingerprint(result, block->bytes, block->size);
	for (size_t i = 0; i < COUNT(known_blocks); i++) {
		if (streq(block->label, known_blocks[i].label)) {
			check_add_text(result, "kind", known_blocks[i].kind);
			return known_blocks[i].describe(block, result);
		}
	}

	AUTO_FREE char *kind = xstrdup(block->label);
	for (char *letter = kind; *letter; letter++)
		*letter = isalnum((unsigned char)*letter) ? (char)tolower((unsigned char)*letter) : '_';
	check_add_text(result, "kind", kind);
	return true;
}

static Chain *read_certificate(const Block *block) {
	const unsigned char *bytes = block->bytes;
	X509 *certificate = d2i_X509(NULL, &bytes, block->size);

	if (!certificate)
		return NULL;
	Chain *chain = sk_X509_new_null();
	if (!chain || !sk_X509_push(chain, certificate))
		out_of_memory();
	return chain;
}

/* "TYPE BASE64 [COMMENT]", in the first line that is neither empty nor a comment. */
static bool describe_ssh_line(const Buffer *content, CheckResult *result) {
	AUTO_FREE char *text = xstrdup(buffer_text(content));
	char *rest = text;
	char *line;

	do
		line = text_trim(strsep(&rest, "\n"));
	while (rest && (!*line || *line == '#'));

	const char *type = strtok_r(line, " \t", &rest);
	const char *encoded = type ? strtok_r(NULL, " \t", &rest) : NULL;
	if (!encoded)
		return false;

	AUTO_FREE uint8_t *key = xcalloc(strlen(encoded), 1);
	int size = EVP_DecodeBlock(key, (const unsigned char *)encoded, (int)strlen(encoded));
	/* OpenSSL counts the padding. */
	size -= ends_with(encoded, "=") + ends_with(encoded, "==");
	if (size <= 0 || !describe_ssh_key((Bytes){ key, size }, type, result))
		return false;
	check_add_text(result, "kind", "openssh_public_key");
	certificate_add_fingerprint(result, key, size);
	return true;
}

bool key_file_parse(const Buffer *content, Chain **ret, CheckResult *result) {
	static const char *const certificates[] = { "CERTIFICATE", "TRUSTED CERTIFICATE", "X509 CERTIFICATE",
						    NULL };
	AUTO(BIO_free) BIO *reader = BIO_new_mem_buf(buffer_text(content), (int)content->size);
	AUTO(block_clear) Block block = {};

	*ret = NULL;
	if (!PEM_read_bio(reader, &block.label, &block.headers, &block.bytes, &block.size))
		return describe_ssh_line(content, result);
	if (table_index(certificates, block.label) < 0)
		return describe_block(&block, result);
	*ret = read_certificate(&block);
	return *ret;
}
