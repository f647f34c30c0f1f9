/* For ctl/web.c, which has judged the password: prints the hash of all that is on stdin. */

#include <stdio.h>
#include <unistd.h>

#include "base/io.h"
#include "base/text.h"
#include "daemon/verbs.h"
#include "daemon/web/password.h"

int verb_hash_password(const Arguments *arguments) {
	const char *method = arguments->operand;
	const char *cost_text = after_prefix(method, "bcrypt:");
	AUTO(buffer_clear) Buffer password = {};
	AUTO_FREE char *hash = NULL;
	int64_t cost = 0;
	Error error;

	if (cost_text ? parse_int(cost_text, &cost) < 0 || cost != (int)cost : !streq(method, "sha256"))
		return EXIT_USAGE;

	int r = read_fd(STDIN_FILENO, PASSWORD_SIZE_MAX, &password);
	if (r < 0)
		error_set_errno(&error, r, "cannot read the password");
	else if (cost_text)
		r = password_hash_bcrypt(buffer_text(&password), (int)cost, &hash, &error);
	else
		r = password_hash_sha256(buffer_text(&password), &hash, &error);
	puts(r < 0 ? error.message : hash);
	return r < 0 ? EXIT_ERROR : EXIT_OK;
}
