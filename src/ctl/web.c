/* `web hash-password`. The functions that return an exit status have reported why, unless it is 0. */

#include <fcntl.h>
#include <inttypes.h>
#include <sys/random.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/bus-json.h"
#include "base/io.h"
#include "base/text.h"
#include "config/credential.h"
#include "ctl/prompt.h"
#include "ctl/sermod.h"
#include "ctl/verbs.h"
#include "terminal/output.h"

#define GENERATED_BYTES 24
#define ANSWER_SIZE_MAX 1024

static bool wants_bcrypt(const Invocation *invocation) {
	return invocation->hash ? streq(invocation->hash, "bcrypt") : !invocation->generate;
}

int check_hash_password(const Invocation *invocation, Error *error) {
	if (invocation->reads_stdin && invocation->generate)
		return error_set(error, -EINVAL, "--stdin and --generate exclude each other");
	if (invocation->cost && !wants_bcrypt(invocation))
		return error_set(error, -EINVAL, "--cost applies only to --hash bcrypt");
	return 0;
}

static int generate(Buffer *password) {
	uint8_t bytes[GENERATED_BYTES];

	if (getentropy(bytes, sizeof bytes) < 0)
		return fail(EXIT_ERROR, "cannot get random bytes: %s", errno_text(errno));
	for (size_t i = 0; i < sizeof bytes; i++)
		buffer_printf(password, "%02x", bytes[i]);
	return EXIT_OK;
}

static int judge(const Invocation *invocation, const Buffer *password) {
	if (password->size == 0)
		return fail(EXIT_ERROR, "the password is empty");
	if (strcspn(buffer_text(password), "\r\n") != password->size)
		return fail(EXIT_ERROR, "the password must be one line of text");
	if (password->size > PASSWORD_SIZE_MAX)
		return fail(EXIT_ERROR, "the password is longer than %d bytes", PASSWORD_SIZE_MAX);
	if (wants_bcrypt(invocation) && password->size > BCRYPT_PASSWORD_MAX)
		return fail(EXIT_ERROR, "the password is longer than the %d bytes that bcrypt looks at",
			    BCRYPT_PASSWORD_MAX);
	return EXIT_OK;
}

static int read_piped(const Invocation *invocation, Buffer *password) {
	int r = read_fd(STDIN_FILENO, PASSWORD_SIZE_MAX + sizeof "\r\n", password);

	if (r < 0 && r != -EFBIG)
		return fail(EXIT_ERROR, "cannot read the password: %s", errno_text(r));
	if (password->size > 0 && password->data[password->size - 1] == '\n')
		buffer_truncate(password, password->size - 1);
	if (password->size > 0 && password->data[password->size - 1] == '\r')
		buffer_truncate(password, password->size - 1);
	return judge(invocation, password);
}

static int ask(const char *question, Buffer *answer) {
	int r = prompt_secretly(question, answer);

	if (r == -ENODATA)
		return fail(EXIT_ERROR, "no password was given");
	return r < 0 ? fail(EXIT_ERROR, "cannot read the password: %s", errno_text(r)) : EXIT_OK;
}

static int ask_twice(const Invocation *invocation, Buffer *password) {
	AUTO(buffer_clear) Buffer again = {};

	int status = ask("Password: ", password) ?: judge(invocation, password) ?: ask("Again: ", &again);
	if (status == EXIT_OK && !streq(buffer_text(password), buffer_text(&again)))
		return fail(EXIT_ERROR, "the passwords differ");
	return status;
}

static int obtain(const Invocation *invocation, Buffer *password) {
	if (invocation->generate)
		return generate(password);
	if (isatty(STDIN_FILENO))
		return ask_twice(invocation, password);
	if (invocation->reads_stdin)
		return read_piped(invocation, password);
	return fail(EXIT_USAGE, "there is no terminal to ask on; use --stdin or --generate");
}

/* Returns a descriptor from which it can be read. A password fits into a pipe. */
static int pipe_with(const Buffer *password) {
	int fds[2];

	if (pipe2(fds, O_CLOEXEC) < 0)
		return -errno;
	AUTO_CLOSE int reading = fds[0];
	AUTO_CLOSE int writing = fds[1];
	int r = write_all(writing, password->data, password->size);
	return r < 0 ? r : fd_move(&reading);
}

static int make_hash(const Invocation *invocation, const Buffer *password, Buffer *hash) {
	AUTO(strings_clear) Strings argv = sermod_command(invocation, "hash-password");
	AUTO_CLOSE int input = pipe_with(password);
	int status = -1;
	pid_t pid = 0;

	if (wants_bcrypt(invocation))
		strings_take(&argv, xformat("bcrypt:%" PRIi64, invocation->cost ?: BCRYPT_COST_DEFAULT));
	else
		strings_add(&argv, "sha256");

	AUTO_CLOSE int output = input < 0 ? input : sermod_start(&argv, input, &pid);
	if (output < 0)
		return fail(EXIT_ERROR, "cannot run %s, which makes the hash: %s", argv.items[0],
			    errno_text(output));
	int r = read_fd(output, ANSWER_SIZE_MAX, hash);
	fd_close(&output);
	TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
	buffer_truncate(hash, strcspn(buffer_text(hash), "\n"));
	if (r < 0 || status != 0 || hash->size == 0)
		return fail(EXIT_ERROR, "%s made no hash%s%s", argv.items[0], hash->size ? ": " : "",
			    buffer_text(hash));
	return EXIT_OK;
}

int run_hash_password(const Invocation *invocation) {
	AUTO(buffer_clear) Buffer password = {};
	AUTO(buffer_clear) Buffer line = {};

	int status = obtain(invocation, &password) ?: make_hash(invocation, &password, &line);
	if (status != EXIT_OK)
		return status;
	if (invocation->name)
		buffer_printf(&line, " # %s", invocation->name);
	if (!invocation->generate && !wants_bcrypt(invocation))
		hint("sha256 is quick to guess at, so it suits only a long random password");

	if (invocation->json) {
		AUTO_JSON json_t *document = json_pack("{ssss*}", "credential", line.data, "password",
						       invocation->generate ? password.data : NULL);
		print_json(document);
		return EXIT_OK;
	}
	/* Not on stdout, which is often appended to the password file. */
	if (invocation->generate)
		fprintf(stderr, "The password, which is shown only now: %s\n", password.data);
	print(STYLE_PLAIN, "%s\n", line.data);
	return EXIT_OK;
}
