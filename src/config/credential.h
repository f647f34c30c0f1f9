#pragma once

/* The forms in which the configuration gives a web password. daemon/web/password.h compares them. */

#define CREDENTIAL_SHA256_PREFIX "$sha256$"

enum {
	PASSWORD_SIZE_MAX = 1024, /* of one that is to be hashed */
	BCRYPT_COST_MIN = 4,
	BCRYPT_COST_DEFAULT = 12,
	BCRYPT_COST_MAX = 16,     /* each step doubles the time, and this one takes seconds */
	BCRYPT_PASSWORD_MAX = 72, /* bytes; it ignores the rest */
	BCRYPT_SALT_DIGITS = 22,
	BCRYPT_DIGEST_DIGITS = 31,
};

typedef enum CredentialKind {
	CREDENTIAL_CLEARTEXT,
	CREDENTIAL_SHA256,
	CREDENTIAL_BCRYPT,
} CredentialKind;

/* Whatever starts with "$" is a hash, even a malformed one: it must never serve as the password. */
CredentialKind credential_kind(const char *credential);

/* Cuts off the comment after a hash. Returns why the line is no credential, without quoting it, or NULL. */
const char *credential_problem(char *line);
