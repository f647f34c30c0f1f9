#include "ctl/sermod.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <unistd.h>

#include "base/io.h"
#include "build-info.h"

/* One beside us comes first, so that a build tree validates with its own. */
static char *find_sermod(void) {
	AUTO_FREE char *self = realpath("/proc/self/exe", NULL);

	if (self) {
		AUTO_FREE char *directory = path_directory(self);
		AUTO_FREE char *beside = xformat("%s/sermod", directory);
		if (access(beside, X_OK) == 0)
			return MOVE(beside);
	}
	return xstrdup(SERMO_SBIN_DIR "/sermod");
}

Strings sermod_command(const Invocation *invocation, const char *verb) {
	Strings argv = {};

	strings_take(&argv, find_sermod());
	strings_add(&argv, verb);
	if (invocation->config) {
		strings_add(&argv, "--config");
		strings_add(&argv, invocation->config);
	}
	if (invocation->backend) {
		strings_add(&argv, "--backend");
		strings_add(&argv, invocation->backend);
	}
	return argv;
}

int sermod_start(const Strings *argv, int input, pid_t *pid) {
	posix_spawn_file_actions_t actions;
	int fds[2];

	if (pipe2(fds, O_CLOEXEC) < 0)
		return -errno;
	/* If our caller ignores SIGCHLD, so do we, and the kernel would throw the exit status away. */
	signal(SIGCHLD, SIG_DFL);
	posix_spawn_file_actions_init(&actions);
	if (input >= 0)
		posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, fds[1], STDOUT_FILENO);
	int code = posix_spawn(pid, argv->items[0], &actions, NULL, argv->items, environ);
	posix_spawn_file_actions_destroy(&actions);
	close(fds[1]);
	if (code == 0)
		return fds[0];
	close(fds[0]);
	return -code;
}
