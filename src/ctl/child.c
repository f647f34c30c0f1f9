#include "ctl/child.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/io.h"
#include "process/signal.h"
#include "terminal/output.h"

enum {
	EXIT_CANNOT_RUN = 126,
	EXIT_NOT_FOUND = 127,
	EXIT_SIGNALLED = 128,
};

static const int forwarded[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH };

__attribute__((noreturn)) static void become_command(char **command, int gate) {
	char byte;

	if (TEMP_FAILURE_RETRY(read(gate, &byte, 1)) != 1)
		_exit(EXIT_ERROR);
	execvp(command[0], command);

	int code = errno;
	int status = fail(code == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "cannot run '%s': %s",
			  command[0], errno_text(code));
	_exit(status);
}

static void close_gate(Child *child) {
	fd_close(&child->gate[0]);
	fd_close(&child->gate[1]);
}

int child_prepare(char **command, Child *ret, Error *error) {
	AUTO(child_clear) Child child = {};

	if (pipe2(child.gate, O_CLOEXEC) < 0)
		return error_set_errno(error, -errno, "cannot create a pipe");

	/* If our caller ignores SIGCHLD, so do we, and the kernel would throw the exit status away. */
	sighandler_t inherited = signal(SIGCHLD, SIG_DFL);
	pid_t pid = fork();
	if (pid == 0) {
		signal(SIGCHLD, inherited);
		close(child.gate[1]);
		become_command(command, child.gate[0]);
	}
	if (pid < 0) {
		int r = error_set_errno(error, -errno, "cannot start '%s'", command[0]);
		close_gate(&child);
		return r;
	}

	ProcessStat stat;
	child.handle.pid = pid;
	int r = proc_read_stat(pid, &stat);
	if (r < 0)
		return error_set_errno(error, r, "cannot read /proc/%d/stat", pid);
	child.handle = stat.handle;
	*ret = MOVE(child);
	return 0;
}

void child_clear(Child *child) {
	if (child->handle.pid == 0)
		return;
	close_gate(child);
	waitpid(MOVE(child->handle).pid, NULL, 0);
}

/* What the terminal sends reaches the whole group, so the command has it already. */
static bool was_meant_for_us(const siginfo_t *info, pid_t child) {
	/* The exception: of a hangup only the leader of the session is told. */
	if (info->si_code == SI_KERNEL)
		return info->si_signo == SIGHUP && getsid(0) == getpid();
	return info->si_pid != child;
}

static void forward(const Child *child, int number) {
	const SignalTarget target = { .handle = child->handle, .pidfd = -1 };
	Error error;

	int r = process_signal(&target, number, &error);
	if (r < 0 && r != -ESRCH)
		warning("%s", error.message);
}

int child_run(Child *child) {
	sigset_t awaited;

	/* They stay blocked afterwards, so that a late one costs neither the release nor the status. */
	sigemptyset(&awaited);
	sigaddset(&awaited, SIGCHLD);
	for (size_t i = 0; i < COUNT(forwarded); i++)
		sigaddset(&awaited, forwarded[i]);
	sigprocmask(SIG_BLOCK, &awaited, NULL);

	/* We still hold the reading end, so this cannot raise SIGPIPE even if the child was killed. */
	write_all(child->gate[1], "", 1);
	close_gate(child);

	int status = 0;
	pid_t ended;
	while ((ended = waitpid(child->handle.pid, &status, WNOHANG)) == 0) {
		siginfo_t info;
		int number = sigwaitinfo(&awaited, &info);

		if (number > 0 && number != SIGCHLD && was_meant_for_us(&info, child->handle.pid))
			forward(child, number);
	}
	child->handle = (ProcessHandle){};
	if (ended < 0)
		return fail(EXIT_ERROR, "cannot wait for the command: %s", errno_text(errno));
	return WIFSIGNALED(status) ? EXIT_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
}
