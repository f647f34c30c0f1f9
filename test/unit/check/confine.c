#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/io.h"
#include "check/confine.h"
#include "fixture.h"

#define LINE_FD 3

static unsigned n_releases;

static int open_nothing(const char *subject, usec_t deadline) {
	return -ENOTSUP;
}

static void count_release(const char *subject) {
	n_releases++;
}

static const GrantKind grant_counted = { open_nothing, count_release };

static void run_task(ConfinedTask task, const char *path, usec_t timeout, CheckResult *result) {
	Check check = {};

	check_ask_grant(test_parser(), &check, &grant_file, path);
	check_ask_grant(test_parser(), &check, &grant_counted, NULL);
	confine(task, path, &(CheckContext){ .deadline = clock_now() + timeout, .grants = &check.grants },
		result);
}

static void describe_self(const void *path, const CheckContext *context, CheckResult *result) {
	AUTO(buffer_clear) Buffer content = {};
	int64_t n_descriptors = 0;
	int death_signal = 0;
	struct stat status;

	for (int fd = 0; fd < 1024; fd++)
		n_descriptors += fstat(fd, &status) == 0 && !S_ISCHR(status.st_mode);
	prctl(PR_GET_PDEATHSIG, &death_signal);
	grant_read_file(context, path, &content);
	check_add_integer(result, "descriptors", n_descriptors);
	check_add_integer(result, "is_root", getuid() == 0 || geteuid() == 0);
	check_add_integer(result, "no_new_privs", prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0));
	check_add_integer(result, "dies_with_parent", death_signal == SIGKILL);
	check_add_text(result, "content", buffer_text(&content));
	check_add_text(result, "failing", errno_text(grant_take(context, &grant_counted, NULL)));
	check_add_text(result, "unlisted", errno_text(grant_take(context, &grant_stream, path)));
	check_remember(result, repeat("m", CHECK_MEMORY_MAX), CHECK_MEMORY_MAX);
	check_conclude(result, CHECK_OK, "fine");
}

Test(confine, leaves_the_child_nothing_but_its_grants) {
	AUTO(check_result_clear) CheckResult result = {};
	const char *path = test_write("key", "private");

	cr_assert_eq(chmod(path, 0600), 0);
	silent_port();
	run_task(describe_self, path, 20 * SECOND, &result);
	expect_result("confined", &result, CHECK_OK, "fine");
	expect_datum(&result, "descriptors", "1");
	expect_datum(&result, "is_root", "0");
	expect_datum(&result, "no_new_privs", "1");
	expect_datum(&result, "dies_with_parent", "1");
	expect_datum(&result, "content", "private");
	expect_datum(&result, "failing", errno_text(ENOTSUP));
	expect_datum(&result, "unlisted", errno_text(EPERM));
	cr_expect_eq(result.memory.size, CHECK_MEMORY_MAX);
	cr_expect_eq(n_releases, 1);
}

static bool tell_death_signal(const void *unused, const CheckContext *context, CheckResult *result) {
	int death_signal = 0;

	prctl(PR_GET_PDEATHSIG, &death_signal);
	check_conclude(result, death_signal == SIGKILL ? CHECK_OK : CHECK_NOT_OK, "asked");
	return false;
}

Test(confine, ties_the_child_to_its_parent_while_it_is_still_root) {
	AUTO(check_result_clear) CheckResult result = {};

	confine_after(tell_death_signal, describe_self, NULL,
		      &(CheckContext){ .deadline = clock_now() + 20 * SECOND }, &result);
	expect_result("opening", &result, CHECK_OK, "asked");
}

static void die(const void *path, const CheckContext *context, CheckResult *result) {
	_exit(1);
}

static void hang(const void *path, const CheckContext *context, CheckResult *result) {
	pause();
}

static void hang_up_and_stay(const void *path, const CheckContext *context, CheckResult *result) {
	close(LINE_FD);
	pause();
}

static void ask_beyond_the_list(const void *path, const CheckContext *context, CheckResult *result) {
	confined_ask(context->grants->count, context->deadline);
	check_conclude(result, CHECK_OK, "fine");
}

static void babble(const void *path, const CheckContext *context, CheckResult *result) {
	send(LINE_FD, "\xff\xff", 2, 0);
	check_conclude(result, CHECK_OK, "fine");
}

Test(confine, takes_a_broken_child_for_no_evidence) {
	static const struct {
		ConfinedTask task;
		usec_t timeout;
		const char *message;
	} rows[] = {
		{ die, 20 * SECOND, "crashed" },
		{ hang, 0, "overran its timeout" },
		{ hang_up_and_stay, 20 * SECOND, "crashed" },
		{ ask_beyond_the_list, 20 * SECOND, "crashed" },
		{ babble, 20 * SECOND, "crashed" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		AUTO(check_result_clear) CheckResult result = {};

		run_task(rows[i].task, test_path("key"), rows[i].timeout, &result);
		expect_result(FORMAT("row %zu", i), &result, CHECK_UNAVAILABLE, rows[i].message);
		cr_expect_eq(n_releases, i + 1);
		cr_expect_eq(waitpid(-1, NULL, WNOHANG), -1, "a child is left");
	}
}
