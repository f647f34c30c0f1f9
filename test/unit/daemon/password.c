#include "daemon/web/password.h"

#include "base/text.h"
#include "support.h"

#define LONGEST "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
#define DIGEST_OF_ABC "ungWv48Bz+pBQUDeXa4iI7ADYaOWF3qctBD/YfIAFa0"

/* From Openwall's crypt_blowfish, and FIPS 180-2 with the message split into salt and password. */
Test(password, matches_the_published_vectors_and_nothing_near_them) {
	static const struct {
		const char *credential;
		const char *password;
	} rows[] = {
		{ "$2a$05$CCCCCCCCCCCCCCCCCCCCC.E5YPO9kmyuRGyh0XouQYb4YMJKvyOeW", "U*U" },
		{ "$2a$05$XXXXXXXXXXXXXXXXXXXXXOAcXxm9kjPGEMsLznoKqmqw7tc8WCx4a", "U*U*U" },
		{ "$2a$05$abcdefghijklmnopqrstuu5s2v8.iXieOjg/.AySBTTZIIVFJeBui", LONGEST },
		{ "$2y$05$/OK.fbVrR/bpIqNJ5ianF.Sa7shbm4.OzKpvFnX1pQLmQW96oUlCq", "\xa3" },
		{ "$2b$05$/OK.fbVrR/bpIqNJ5ianF.CE5elHaaO4EbggVDjb8P19RukzXSM3e", "\xff\xff\xa3" },
		{ "$sha256$YQ$" DIGEST_OF_ABC, "bc" },
		{ "$sha256$YWI$" DIGEST_OF_ABC, "c" },
		{ "$sha256$YWJj$JI1qYdIGOLjlwCaTDD5gOaM85Flk/yFn9uzt1BnbBsE",
		  "dbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq" },
		{ "a: b #c$d", "a: b #c$d" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		AUTO_FREE char *shorter = xstrndup(rows[i].password, strlen(rows[i].password) - 1);
		AUTO_FREE char *other = xformat("%s!", shorter);

		cr_expect(password_matches(rows[i].credential, rows[i].password), "%s", rows[i].credential);
		cr_expect_not(password_matches(rows[i].credential, shorter), "%s", rows[i].credential);
		cr_expect_not(password_matches(rows[i].credential, other), "%s", rows[i].credential);
	}
}

Test(password, no_hash_and_no_empty_credential_is_its_own_password) {
	static const char *const credentials[] = { "",         "$",       "$ecret",
						   "$sha256$", "$2b$05$", ("$sha256$YQ$" DIGEST_OF_ABC) };

	for (size_t i = 0; i < COUNT(credentials); i++)
		cr_expect_not(password_matches(credentials[i], credentials[i]), "%s", credentials[i]);
}

Test(password, a_new_hash_is_salted_and_matches) {
	AUTO(strings_clear) Strings made = {};

	for (int i = 0; i < 4; i++) {
		char *hash = NULL;

		cr_assert_eq(i % 2 ? password_hash_sha256(LONGEST, &hash, NULL)
				   : password_hash_bcrypt(LONGEST, BCRYPT_COST_MIN, &hash, NULL),
			     0);
		cr_expect_eq(credential_kind(hash), i % 2 ? CREDENTIAL_SHA256 : CREDENTIAL_BCRYPT);
		cr_expect(password_matches(hash, LONGEST));
		cr_expect_not(strings_contains(&made, hash));
		strings_take(&made, hash);
	}
}

Test(password, bcrypt_refuses_what_it_would_cut_short_or_take_too_long_for) {
	char *hash = NULL;

	cr_expect_eq(password_hash_bcrypt(LONGEST "!", BCRYPT_COST_MIN, &hash, NULL), -EINVAL);
	cr_expect_eq(password_hash_bcrypt("a", BCRYPT_COST_MAX + 1, &hash, NULL), -EINVAL);
	cr_expect_null(hash);
}
