#include "base/spawn.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/io.h"
#include "support.h"

/* What the script prints. */
static const char *run(const char *script) {
	AUTO(buffer_clear) Buffer output = {};
	int ends[2];
	pid_t pid;

	cr_assert_eq(pipe(ends), 0);
	const SpawnRequest request = {
		.program = "sh",
		.argv = (char *[]){ FORMAT("sh"), FORMAT("-c"), FORMAT("%s", script), NULL },
		.environment = &(Strings){ (char *[]){ FORMAT("GIVEN=yes"), NULL }, 1 },
		.fds = { -1, ends[1], -1 },
	};
	cr_assert_eq(spawn(&request, &pid, NULL), 0);
	close(ends[1]);
	cr_assert_eq(read_fd(ends[0], 4096, &output), 0);
	close(ends[0]);
	cr_assert_eq(waitpid(pid, NULL, 0), pid);
	return FORMAT("%s", buffer_text(&output));
}

Test(spawn, the_child_inherits_only_what_it_is_given) {
	static const char *const rows[][2] = {
		{ "echo \"$GIVEN,$OURS\"", "yes,\n" },
		{ "pwd", "/\n" },
		{ "readlink /proc/self/fd/0", "/dev/null\n" },
		{ "test -e /proc/self/fd/50 || echo closed", "closed\n" },
		{ "read -r pid _ _ _ group _ </proc/self/stat; echo $((pid - group))", "0\n" },
		{ "kill -USR1 $$; echo still blocked", "" },
		{ "kill -USR2 $$; echo still ignored", "" },
	};
	sigset_t blocked;

	setenv("OURS", "leaked", true);
	cr_assert_eq(dup2(STDERR_FILENO, 50), 50);
	sigemptyset(&blocked);
	sigaddset(&blocked, SIGUSR1);
	sigprocmask(SIG_BLOCK, &blocked, NULL);
	signal(SIGUSR2, SIG_IGN);

	for (size_t i = 0; i < COUNT(rows); i++)
		cr_expect_str_eq(run(rows[i][0]), rows[i][1], "%s", rows[i][0]);
}

Test(spawn, a_failure_names_its_cause_and_leaves_no_child) {
	const struct {
		const char *program;
		int code;
		const char *message;
	} rows[] = {
		{ "sh", -ENOENT, "not found in PATH" },
		{ test_path("missing"), -ENOENT, "No such file" },
		{ test_write("plain", "#!/bin/sh\n"), -EACCES, "Permission denied" },
	};

	/* A relative directory in PATH is never searched. */
	cr_assert_eq(chdir("/"), 0);
	for (size_t i = 0; i < COUNT(rows); i++) {
		const SpawnRequest request = {
			.program = rows[i].program,
			.argv = (char *[]){ FORMAT("name"), NULL },
			.environment = &(Strings){ (char *[]){ FORMAT("PATH=bin"), NULL }, 1 },
			.fds = { -1, -1, -1 },
		};
		Error error = {};
		pid_t pid;
		cr_expect_eq(spawn(&request, &pid, &error), rows[i].code, "%s", rows[i].program);
		expect_contains(error.message, rows[i].message);
	}
	cr_expect(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
}
