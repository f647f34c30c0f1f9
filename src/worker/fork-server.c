#include "worker/fork-server.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/io.h"
#include "base/log.h"
#include "base/loop.h"
#include "base/spawn.h"
#include "process/signal.h"
#include "sandbox/filter.h"
#include "worker/serve.h"

struct ForkServer {
	char *program;
	ProcessHandle handle;
	int socket;
	Reader *hangup;
};

int fork_server_main(const JobKind *const *kinds) {
	prctl(PR_SET_NAME, "sermo-forker");
	/* The kernel then reaps the workers. */
	signal(SIGCHLD, SIG_IGN);
	/* Once, for every worker and every probe that they confine. */
	filter_prepare(FILTER_NETWORK);

	for (;;) {
		Privilege privilege;
		int fds[2];

		ssize_t size =
			receive_with_fds(STDIN_FILENO, &privilege, sizeof privilege, fds, COUNT(fds), 0);
		if (size <= 0)
			return size == 0 ? EXIT_OK : EXIT_ERROR;

		if (size == sizeof privilege && fds[1] >= 0 && fork() == 0) {
			/* Through our socket, an unprivileged worker could take requests for privileged ones.
			 */
			if (dup2(STDOUT_FILENO, STDIN_FILENO) < 0)
				return EXIT_ERROR;
			return worker_serve(kinds, privilege, fds[0], fds[1]);
		}
		fd_close(&fds[0]);
		fd_close(&fds[1]);
	}
}

ForkServer *fork_server_new(const char *program) {
	ForkServer *server = NEW(ForkServer);

	server->program = xstrdup(program);
	server->socket = -1;
	return server;
}

void fork_server_replace(ForkServer *server) {
	if (server->handle.pid == 0)
		return;

	reader_free(MOVE(server->hangup));
	fd_close(&server->socket);
	/* It does nothing that could keep it in the kernel, so after the kill this wait is short. */
	int r = process_signal(&(SignalTarget){ .handle = server->handle, .pidfd = -1 }, SIGKILL, NULL);
	TEMP_FAILURE_RETRY(waitpid(server->handle.pid, NULL, r >= 0 ? 0 : WNOHANG));
	server->handle = (ProcessHandle){};
}

void fork_server_free(ForkServer *server) {
	if (!server)
		return;
	fork_server_replace(server);
	free(server->program);
	free(server);
}

static void on_hangup(void *userdata) {
	log_warning("The fork server died; another is started when a worker is needed.");
	fork_server_replace(userdata);
}

static int start(ForkServer *server, Error *error) {
	char name[] = "sermod";
	char verb[] = FORK_SERVER_VERB;
	int pair[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pair) < 0)
		return error_set_errno(error, -errno, "cannot start the fork server");
	AUTO_CLOSE int ours = pair[0];
	AUTO_CLOSE int theirs = pair[1];

	/* It and its workers must find libraries where the daemon does. */
	AUTO(strings_clear) Strings environment = {};
	const char *libraries = getenv("LD_LIBRARY_PATH");
	if (libraries)
		strings_take(&environment, xformat("LD_LIBRARY_PATH=%s", libraries));

	const SpawnRequest request = {
		.program = server->program,
		.argv = (char *const[]){ name, verb, NULL },
		.environment = &environment,
		.fds = { theirs, -1, STDERR_FILENO },
	};
	int r = spawn(&request, &server->handle.pid, error);
	if (r < 0)
		return r;
	server->socket = fd_move(&ours);

	ProcessStat stat;
	r = proc_read_stat(server->handle.pid, &stat);
	if (r >= 0) {
		server->handle = stat.handle;
		r = reader_new(server->socket, on_hangup, server, &server->hangup);
	}
	if (r < 0) {
		fork_server_replace(server);
		return error_set_errno(error, r, "cannot start the fork server");
	}
	return 0;
}

static int send_request(ForkServer *server, Privilege privilege, const int fds[2], Error *error) {
	int r = server->handle.pid == 0 ? start(server, error) : 0;
	if (r < 0)
		return r;
	r = send_with_fds(server->socket, &privilege, sizeof privilege, fds, 2, MSG_DONTWAIT);
	return r < 0 ? error_set_errno(error, r, "cannot reach the fork server") : 0;
}

int fork_server_request(ForkServer *server, Privilege privilege, int channel, int bell, Error *error) {
	const int fds[] = { channel, bell };

	int r = send_request(server, privilege, fds, error);
	if (r != -EPIPE && r != -ECONNRESET)
		return r;
	/* It died before the loop could tell us. */
	fork_server_replace(server);
	return send_request(server, privilege, fds, error);
}
