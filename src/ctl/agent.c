#include "ctl/agent.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <systemd/sd-login.h>
#include <unistd.h>

#include "base/io.h"
#include "base/spawn.h"
#include "process/signal.h"

#define AGENT_PATH "/usr/bin/pkttyagent"
#define REGISTER_MSEC 10000

/* A fallback gives way to a desktop's own prompt, but outside a login session polkit ignores it. */
static const char *fallback_flag(void) {
	AUTO_FREE char *session = NULL;

	if (sd_pid_get_session(0, &session) >= 0 || sd_uid_get_display(getuid(), &session) >= 0)
		return "--fallback";
	return NULL;
}

/* Not spawn(): the agent has to stay in our process group to read from the terminal. */
__attribute__((noreturn)) static void become_agent(pid_t parent, int notify_fd) {
	char number[16];

	signals_reset();
	if (prctl(PR_SET_PDEATHSIG, SIGTERM) < 0 || getppid() != parent)
		_exit(EXIT_ERROR);

	/* It prompts on /dev/tty, and must neither write into a pipe of ours nor hold one open. */
	int terminal = open("/dev/tty", O_WRONLY | O_CLOEXEC);
	if (terminal < 0 || dup2(terminal, STDOUT_FILENO) < 0 || dup2(terminal, STDERR_FILENO) < 0)
		_exit(EXIT_ERROR);

	fcntl(notify_fd, F_SETFD, 0);
	snprintf(number, sizeof number, "%d", notify_fd);
	execl(AGENT_PATH, AGENT_PATH, "--notify-fd", number, fallback_flag(), NULL);
	_exit(EXIT_ERROR);
}

ProcessHandle agent_start(void) {
	int fds[2];

	if (geteuid() == 0 || !isatty(STDIN_FILENO) || access(AGENT_PATH, X_OK) < 0)
		return (ProcessHandle){};
	if (pipe2(fds, O_CLOEXEC) < 0)
		return (ProcessHandle){};

	AUTO_CLOSE int registered = fds[0];
	pid_t parent = getpid();
	pid_t pid = fork();
	if (pid == 0)
		become_agent(parent, fds[1]);
	close(fds[1]);

	ProcessStat stat = {};
	if (pid < 0 || proc_read_stat(pid, &stat) < 0)
		return (ProcessHandle){};
	/* It closes its end once polkit knows it. */
	poll(&(struct pollfd){ .fd = registered, .events = POLLIN }, 1, REGISTER_MSEC);
	return stat.handle;
}

void agent_stop(ProcessHandle *agent) {
	const SignalTarget target = { .handle = MOVE(*agent), .pidfd = -1 };

	if (target.handle.pid == 0)
		return;
	/* Waited for, so that it has given the terminal back before anything else uses it. */
	int r = process_signal(&target, SIGTERM, NULL);
	waitpid(target.handle.pid, NULL, r < 0 ? WNOHANG : 0);
}
