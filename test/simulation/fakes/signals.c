/* pidfds and signals. Nothing here calls the real kernel, and sandbox.c sees to it that nothing can. */

#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/io.h"
#include "chance.h"
#include "fakes/kernel.h"
#include "fakes/loop.h"
#include "fakes/wrap.h"
#include "oracle/oracle.h"

WRAPPED(fd_close);
WRAPPED(getpid);
WRAPPED(kill);
WRAPPED(syscall);

static Procs pidfds; /* NULL once closed */

void kernel_reset(void) {
	free(pidfds.items);
	pidfds = (Procs){};
}

void kernel_on_exit(const Proc *proc) {
	for (size_t i = 0; i < pidfds.count; i++)
		if (pidfds.items[i] == proc)
			loop_make_readable(FIRST_PIDFD + (int)i);
}

/* The worst moments for a PID to change hands are just before each of the two system calls. */
static void race(Proc *proc) {
	if (proc && proc->alive && proc->unit && oracle_is_acting() &&
	    chance_percent(world.weather.pid_races))
		proc_recycle(proc);
}

static int open_pidfd(pid_t pid) {
	race(proc_find(pid));

	Proc *proc = proc_find(pid);
	if (!proc)
		return kernel_fail(ESRCH);
	*PUSH(pidfds) = proc;
	return FIRST_PIDFD + (int)pidfds.count - 1;
}

static int deliver(Proc *proc, int number) {
	if (!proc || !proc->alive)
		return kernel_fail(ESRCH);
	if (world.daemon_is_dead)
		return 0;
	oracle_on_signal(proc, number);
	proc_receive(proc, number);
	return 0;
}

static int send_through_pidfd(int fd, int number) {
	Proc *proc = pidfds.items[fd - FIRST_PIDFD];

	assert(proc);
	race(proc);
	return deliver(proc, number);
}

long __wrap_syscall(long number, ...) {
	va_list arguments;

	va_start(arguments, number);
	int first = va_arg(arguments, int);
	int second = va_arg(arguments, int);
	va_end(arguments);

	if (number == SYS_pidfd_open)
		return open_pidfd(first);
	if (number == SYS_pidfd_send_signal)
		return send_through_pidfd(first, second);
	return kernel_fail(ENOSYS);
}

int __wrap_kill(pid_t pid, int number) {
	race(proc_find(pid));
	return deliver(proc_find(pid), number);
}

void __wrap_fd_close(int *fd) {
	if (*fd >= FIRST_PIDFD)
		pidfds.items[*fd - FIRST_PIDFD] = NULL;
	if (*fd >= RUNTIME_FD)
		*fd = -1;
	__real_fd_close(fd);
}

pid_t __wrap_getpid(void) {
	return world.daemon ? world.daemon->pid : __real_getpid();
}
