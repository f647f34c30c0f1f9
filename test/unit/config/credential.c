#include "config/credential.h"

#include "base/text.h"
#include "support.h"

#define BCRYPT_TAIL "CCCCCCCCCCCCCCCCCCCCC.E5YPO9kmyuRGyh0XouQYb4YMJKvyOeW"
#define DIGEST "ungWv48Bz+pBQUDeXa4iI7ADYaOWF3qctBD/YfIAFa0"

Test(credential, a_hash_loses_its_comment_and_cleartext_keeps_every_byte) {
	static const struct {
		const char *line;
		const char *kept;
		CredentialKind kind;
	} rows[] = {
		{ "a: b #c$d", "a: b #c$d", CREDENTIAL_CLEARTEXT },
		{ "$2a$04$" BCRYPT_TAIL, "$2a$04$" BCRYPT_TAIL, CREDENTIAL_BCRYPT },
		{ "$2b$16$" BCRYPT_TAIL "  # on call", "$2b$16$" BCRYPT_TAIL, CREDENTIAL_BCRYPT },
		{ "$2y$08$" BCRYPT_TAIL "\tlaptop", "$2y$08$" BCRYPT_TAIL, CREDENTIAL_BCRYPT },
		{ "$sha256$YQ$" DIGEST "#scraper", "$sha256$YQ$" DIGEST, CREDENTIAL_SHA256 },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		AUTO_FREE char *line = xstrdup(rows[i].line);

		cr_expect_null(credential_problem(line), "%s", rows[i].line);
		cr_expect_str_eq(line, rows[i].kept);
		cr_expect_eq(credential_kind(line), rows[i].kind, "%s", rows[i].line);
	}
}

Test(credential, what_starts_with_a_dollar_is_a_whole_hash_or_refused) {
	static const struct {
		const char *line;
		const char *why;
	} rows[] = {
		{ "$", "must be a hash" },
		{ "$ecret", "must be a hash" },
		{ "$2x$05$" BCRYPT_TAIL, "must be a hash" },
		{ "$2b$", "two digits" },
		{ "$2b$5$" BCRYPT_TAIL, "two digits" },
		{ "$2b$05$" BCRYPT_TAIL "C", "53 more" },
		{ "$2b$05$CCCC", "53 more" },
		{ "$2b$03$" BCRYPT_TAIL, "from 4 to 16" },
		{ "$2b$17$" BCRYPT_TAIL, "from 4 to 16" },
		{ "$sha256$", "SALT$DIGEST" },
		{ "$sha256$$" DIGEST, "SALT$DIGEST" },
		{ "$sha256$Y$" DIGEST, "SALT$DIGEST" },
		{ "$sha256$YQ==$" DIGEST, "without padding" },
		{ "$sha256$YQ$" DIGEST "=", "without padding" },
		{ "$sha256$YQ$ungW", "SALT$DIGEST" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		AUTO_FREE char *line = xstrdup(rows[i].line);

		cr_expect(strstr(credential_problem(line) ?: "", rows[i].why), "%s", rows[i].line);
		cr_expect_neq(credential_kind(line), CREDENTIAL_CLEARTEXT, "%s", rows[i].line);
	}
}
