#include "daemon/web/password.h"

#include <crypt.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include "base/buffer.h"
#include "base/text.h"

#define SALT_SIZE 16

typedef struct Digest {
	unsigned char bytes[SHA256_DIGEST_LENGTH];
} Digest;

DEFINE_AUTO(EVP_MD_CTX, EVP_MD_CTX_free)

static bool digest_of(const void *salt, size_t salt_size, const char *password, Digest *ret) {
	AUTO(EVP_MD_CTX_free) EVP_MD_CTX *context = EVP_MD_CTX_new();

	return context && EVP_DigestInit_ex(context, EVP_sha256(), NULL) &&
	       EVP_DigestUpdate(context, salt, salt_size) &&
	       EVP_DigestUpdate(context, password, strlen(password)) &&
	       EVP_DigestFinal_ex(context, ret->bytes, NULL);
}

static char *encode_unpadded(const unsigned char *bytes, size_t size) {
	char *text = xcalloc((size + 2) / 3 * 4 + 1, 1);

	EVP_EncodeBlock((unsigned char *)text, bytes, (int)size);
	text[strcspn(text, "=")] = '\0';
	return text;
}

static bool decode_unpadded(const char *text, size_t digits, Buffer *bytes) {
	AUTO_FREE char *padded = xformat("%.*s%.*s", (int)digits, text, (int)(-digits % 4), "===");
	AUTO_FREE unsigned char *decoded = xcalloc(strlen(padded) + 1, 1);
	size_t size = digits * 3 / 4;

	if (EVP_DecodeBlock(decoded, (unsigned char *)padded, (int)strlen(padded)) < (int)size)
		return false;
	buffer_append(bytes, decoded, size);
	return true;
}

/* Digests have one length, so that comparing them does not give the password's away. */
static bool cleartext_matches(const char *credential, const char *password) {
	Digest wanted;
	Digest given;

	return digest_of("", 0, credential, &wanted) && digest_of("", 0, password, &given) &&
	       CRYPTO_memcmp(&wanted, &given, sizeof given) == 0;
}

static bool sha256_matches(const char *credential, const char *password) {
	const char *salt_text = after_prefix(credential, CREDENTIAL_SHA256_PREFIX);
	const char *digest_text = strchr(salt_text, '$') + 1;
	AUTO(buffer_clear) Buffer salt = {};
	AUTO(buffer_clear) Buffer wanted = {};
	Digest given;

	return decode_unpadded(salt_text, strcspn(salt_text, "$"), &salt) &&
	       decode_unpadded(digest_text, strlen(digest_text), &wanted) && wanted.size == sizeof given &&
	       digest_of(salt.data, salt.size, password, &given) &&
	       CRYPTO_memcmp(wanted.data, &given, sizeof given) == 0;
}

/* `setting` has the version, cost and salt. NULL on failure. */
static char *bcrypt_of(const char *password, const char *setting) {
	AUTO_FREE struct crypt_data *scratch = NEW(struct crypt_data);
	char *hash = xstrdup(crypt_rn(password, setting, scratch, sizeof *scratch));

	explicit_bzero(scratch, sizeof *scratch);
	return hash;
}

static bool bcrypt_matches(const char *credential, const char *password) {
	AUTO_FREE char *given = bcrypt_of(password, credential);
	/* The salt's last digit has spare bits, which other programs set and libxcrypt clears. */
	size_t digest_at = strlen(credential) - BCRYPT_DIGEST_DIGITS;

	return given && strlen(given) == strlen(credential) &&
	       CRYPTO_memcmp(given + digest_at, credential + digest_at, BCRYPT_DIGEST_DIGITS) == 0;
}

bool password_matches(const char *credential, const char *password) {
	AUTO_FREE char *valid = xstrdup(credential);

	if (credential_problem(valid))
		return false;
	switch (credential_kind(valid)) {
	case CREDENTIAL_CLEARTEXT:
		return cleartext_matches(valid, password);
	case CREDENTIAL_SHA256:
		return sha256_matches(valid, password);
	case CREDENTIAL_BCRYPT:
		return bcrypt_matches(valid, password);
	}
	return false;
}

int password_hash_sha256(const char *password, char **ret, Error *error) {
	unsigned char salt[SALT_SIZE];
	Digest digest;

	if (RAND_bytes(salt, sizeof salt) != 1 || !digest_of(salt, sizeof salt, password, &digest))
		return error_set(error, -EIO, "OpenSSL cannot make a salted SHA-256 hash");

	AUTO_FREE char *salt_text = encode_unpadded(salt, sizeof salt);
	AUTO_FREE char *digest_text = encode_unpadded(digest.bytes, sizeof digest.bytes);
	*ret = xformat(CREDENTIAL_SHA256_PREFIX "%s$%s", salt_text, digest_text);
	return 0;
}

int password_hash_bcrypt(const char *password, int cost, char **ret, Error *error) {
	char setting[CRYPT_GENSALT_OUTPUT_SIZE];

	if (cost < BCRYPT_COST_MIN || cost > BCRYPT_COST_MAX)
		return error_set(error, -EINVAL, "bcrypt's cost must be from %d to %d", BCRYPT_COST_MIN,
				 BCRYPT_COST_MAX);
	if (strlen(password) > BCRYPT_PASSWORD_MAX)
		return error_set(error, -EINVAL, "bcrypt takes a password of at most %d bytes",
				 BCRYPT_PASSWORD_MAX);
	if (!crypt_gensalt_rn("$2b$", (unsigned long)cost, NULL, 0, setting, sizeof setting))
		return error_set_errno(error, -errno, "cannot make a salt for bcrypt");

	char *hash = bcrypt_of(password, setting);
	if (!hash)
		return error_set(error, -EIO, "libxcrypt cannot make a bcrypt hash");
	*ret = hash;
	return 0;
}
