#include "sandbox.h"

#include <err.h>
#include <ftw.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/macro.h"
#include "fakes/wrap.h"

WRAPPED(getpid);
WRAPPED(kill);

#define LOAD(member) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, member))
#define REFUSE BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM)
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define IF_IT_IS(value, verdict) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, 1), verdict
#define UNLESS_IT_IS(value, verdict) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 1, 0), verdict

static char root[] = "/tmp/sermo-simulation.XXXXXX";

static void forbid_signals(void) {
	pid_t self = __real_getpid();
	struct sock_filter rules[] = {
		LOAD(nr),
		IF_IT_IS(SYS_kill, REFUSE),
		IF_IT_IS(SYS_tkill, REFUSE),
		IF_IT_IS(SYS_rt_sigqueueinfo, REFUSE),
		IF_IT_IS(SYS_rt_tgsigqueueinfo, REFUSE),
		IF_IT_IS(SYS_pidfd_send_signal, REFUSE),
		IF_IT_IS(SYS_execve, REFUSE),
		IF_IT_IS(SYS_execveat, REFUSE),
		IF_IT_IS(SYS_socket, REFUSE),
		UNLESS_IT_IS(SYS_tgkill, ALLOW),
		/* abort() must still reach this process itself. */
		LOAD(args[0]),
		IF_IT_IS(self, ALLOW),
		REFUSE,
	};
	const struct sock_fprog program = { COUNT(rules), rules };

	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0 ||
	    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) < 0)
		err(EXIT_FAILURE, "cannot install the seccomp filter");
	if (__real_kill(self, 0) == 0)
		errx(EXIT_FAILURE, "the seccomp filter has no effect");
}

void sandbox_enter(void) {
	forbid_signals();

	if (!mkdtemp(root))
		err(EXIT_FAILURE, "cannot create %s", root);
}

const char *sandbox_directory(void) {
	return root;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *position) {
	return remove(path);
}

void sandbox_leave(void) {
	nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
