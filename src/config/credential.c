#include "config/credential.h"

#include <ctype.h>

#include "base/text.h"

#define ALPHANUMERICS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
#define BASE64_ALPHABET ALPHANUMERICS "+/"
#define BCRYPT_ALPHABET ALPHANUMERICS "./"
#define SHA256_DIGEST_DIGITS 43

static bool consists_of(const char *text, size_t length, const char *alphabet) {
	return strlen(text) == length && strspn(text, alphabet) == length;
}

static const char *sha256_problem(const char *credential) {
	const char *salt = after_prefix(credential, CREDENTIAL_SHA256_PREFIX);
	size_t digits = strspn(salt, BASE64_ALPHABET);

	/* Four digits are three bytes, and one digit left over is none. */
	if (digits == 0 || digits % 4 == 1 || salt[digits] != '$' ||
	    !consists_of(salt + digits + 1, SHA256_DIGEST_DIGITS, BASE64_ALPHABET))
		return "a SHA-256 hash is $sha256$SALT$DIGEST, both in Base64 without padding";
	return NULL;
}

/* What follows the version, or NULL. */
static const char *after_bcrypt_version(const char *credential) {
	static const char *const versions[] = { "$2a$", "$2b$", "$2y$" };
	const char *rest = NULL;

	for (size_t i = 0; !rest && i < COUNT(versions); i++)
		rest = after_prefix(credential, versions[i]);
	return rest;
}

static const char *bcrypt_problem(const char *credential) {
	const char *rest = after_bcrypt_version(credential);

	if (!rest)
		return "what starts with $ must be a hash: bcrypt ($2a$, $2b$, $2y$) or $sha256$";
	if (!isdigit((unsigned char)rest[0]) || !isdigit((unsigned char)rest[1]) || rest[2] != '$' ||
	    !consists_of(rest + 3, BCRYPT_SALT_DIGITS + BCRYPT_DIGEST_DIGITS, BCRYPT_ALPHABET))
		return "a bcrypt hash has a cost of two digits, a $ and 53 more characters";

	long cost = strtol(rest, NULL, 10);
	if (cost < BCRYPT_COST_MIN || cost > BCRYPT_COST_MAX)
		return "the cost of a bcrypt hash must be from 4 to 16";
	return NULL;
}

CredentialKind credential_kind(const char *credential) {
	if (credential[0] != '$')
		return CREDENTIAL_CLEARTEXT;
	return after_prefix(credential, CREDENTIAL_SHA256_PREFIX) ? CREDENTIAL_SHA256 : CREDENTIAL_BCRYPT;
}

const char *credential_problem(char *line) {
	CredentialKind kind = credential_kind(line);

	if (kind == CREDENTIAL_CLEARTEXT)
		return *line ? NULL : "it is empty";
	line[strcspn(line, " \t\r\n#")] = '\0';
	return kind == CREDENTIAL_SHA256 ? sha256_problem(line) : bcrypt_problem(line);
}
