#include "daemon/principal.h"

#include "base/io.h"

void principal_init(Principal *principal, LoopFn exited, void *userdata) {
	*principal = (Principal){ .pidfd = -1, .on_exit = exited, .userdata = userdata };
}

static void let_go(Principal *principal) {
	reader_free(MOVE(principal->reader));
	fd_close(&principal->pidfd);
}

static void on_readable(void *userdata) {
	Principal *principal = userdata;

	let_go(principal);
	principal->exited = true;
	principal->on_exit(principal->userdata);
}

void principal_follow(Principal *principal, pid_t pid) {
	if (pid == principal->pid)
		return;

	let_go(principal);
	principal->pid = pid;
	principal->pidfd = pid > 0 ? pidfd_acquire(pid) : -1;
	principal->exited = principal->pidfd == -ESRCH;
	/* Without a pidfd, the init system's signal still comes, a little later. */
	if (principal->pidfd >= 0 &&
	    reader_new(principal->pidfd, on_readable, principal, &principal->reader) < 0)
		let_go(principal);
}
