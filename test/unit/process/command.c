#include "process/command.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "support.h"

static CommandResult run(const char *script, Command command) {
	CommandResult result;
	Strings argv = {};
	Error error = {};

	strings_add_in(test_arena(), &argv, "sh");
	strings_add_in(test_arena(), &argv, "-c");
	strings_add_in(test_arena(), &argv, script);
	command.argv = &argv;
	command.deadline = command.deadline ?: clock_now() + HOUR;
	cr_assert_eq(command_run(&command, &result, &error), 0, "%s", error.message);
	return result;
}

Test(command, reports_how_it_ended_and_what_it_printed) {
	AUTO(command_result_clear)
	CommandResult exited = run("printf out; printf err >&2; exit 3", (Command){});
	AUTO(command_result_clear) CommandResult killed = run("kill $$", (Command){});

	cr_expect(exited.end == COMMAND_EXITED && exited.code == 3);
	cr_expect_str_eq(exited.output.data, "out");
	cr_expect_str_eq(exited.errors.data, "err");
	cr_expect(killed.end == COMMAND_SIGNALLED && killed.code == SIGTERM);
}

Test(command, its_environment_is_clean_and_env_wins) {
	const Pairs context = { (Pair[]){ { "SERMO_A", "context" }, { "SERMO_AB", "context" } }, 2 };
	const Pairs env = { (Pair[]){ { "SERMO_A", "a: b #c$d" }, { "LANG", "C" } }, 2 };

	setenv("OURS", "leaked", true);
	AUTO(command_result_clear)
	CommandResult result = run("printf %s \"$OURS|$SERMO_A|$SERMO_AB|$LANG|${HOME:+home}\"",
				   (Command){ .context = &context, .env = &env });
	cr_expect_str_eq(result.output.data, "|a: b #c$d|context|C|home");
}

Test(command, a_flood_is_cut_without_stalling_the_program) {
	AUTO(command_result_clear)
	CommandResult result = run("head -c 3000000 /dev/zero >&2 && head -c 3000000 /dev/zero", (Command){});

	cr_expect(result.end == COMMAND_EXITED && result.code == 0);
	cr_expect(result.output.size == COMMAND_OUTPUT_MAX && result.errors.size == COMMAND_OUTPUT_MAX);
}

Test(command, the_deadline_kills_its_whole_group) {
	int status;

	cr_assert_eq(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
	AUTO(command_result_clear)
	CommandResult result =
		run("trap '' TERM; sleep 100 & wait", (Command){ .deadline = clock_now() + 300 * MSEC });
	cr_expect_eq(result.end, COMMAND_TIMED_OUT);
	while (wait(&status) > 0)
		cr_expect(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

Test(command, a_child_that_keeps_the_pipes_open_does_not_hold_it_up) {
	cr_assert_eq(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
	AUTO(command_result_clear) CommandResult result = run("sleep 100 & echo $!", (Command){});
	pid_t orphan = (pid_t)strtol(buffer_text(&result.output), NULL, 10);

	cr_expect_eq(result.end, COMMAND_EXITED);
	cr_assert(orphan > 1 && waitpid(orphan, NULL, WNOHANG) == 0);
	kill(orphan, SIGKILL);
	waitpid(orphan, NULL, 0);
}

Test(command, does_not_run_as_us_when_its_user_is_unknown) {
	const Command command = { &(Strings){ (char *[]){ FORMAT("true"), NULL }, 1 }, "sermo-no-such-user" };
	CommandResult result;
	Error error = {};

	cr_expect_lt(command_run(&command, &result, &error), 0);
	expect_contains(error.message, "cannot become user sermo-no-such-user");
}
