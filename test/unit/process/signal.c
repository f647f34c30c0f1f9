/*
 * A test here either uses the real /proc and signals a child of its own, or uses the simulated one and
 * has the system calls intercepted, so that nothing is sent at all.
 */

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/io.h"
#include "process/signal.h"
#include "simulated.h"

#define WEB "/fake/web"

static struct {
	bool intercepted;
	int open_errno; /* what pidfd_open() and the delivery fail with */
	int send_errno;
	void (*after_open)(void);
	unsigned n_sent;
	pid_t killed; /* what kill() was given */
} kernel;

/* The linker sends this program's calls here; see meson.build. */
long __real_syscall(long number, ...);
long __wrap_syscall(long number, ...);
int __real_kill(pid_t pid, int number);
int __wrap_kill(pid_t pid, int number);

static int pretend_to_send(void) {
	errno = kernel.send_errno;
	kernel.n_sent += errno == 0;
	return errno == 0 ? 0 : -1;
}

static int pretend_to_open(void) {
	if (kernel.after_open)
		kernel.after_open();
	errno = kernel.open_errno;
	return errno == 0 ? open("/dev/null", O_RDONLY | O_CLOEXEC) : -1;
}

long __wrap_syscall(long number, ...) {
	long values[5];
	va_list arguments;

	if (kernel.intercepted && number == SYS_pidfd_open)
		return pretend_to_open();
	if (kernel.intercepted && number == SYS_pidfd_send_signal)
		return pretend_to_send();

	va_start(arguments, number);
	for (size_t i = 0; i < COUNT(values); i++)
		values[i] = va_arg(arguments, long);
	va_end(arguments);
	return __real_syscall(number, values[0], values[1], values[2], values[3], values[4]);
}

int __wrap_kill(pid_t pid, int number) {
	if (!kernel.intercepted)
		return __real_kill(pid, number);
	kernel.killed = pid;
	return pretend_to_send();
}

/* Signal 0 to ourselves is harmless, and proves on both paths that the calls really are intercepted. */
static void intercept(void) {
	const SignalTarget self = { .handle = { getpid(), 1 }, .pidfd = -1 };

	kernel.intercepted = true;
	simulate_host();
	SIMULATE(.pid = getpid(), .start_ticks = 1);
	process_signal(&self, 0, NULL);
	kernel.open_errno = ENOSYS;
	process_signal(&self, 0, NULL);
	cr_assert_eq(kernel.n_sent, 2);
	simulate_exit(getpid());
	kernel = (__typeof__(kernel)){ .intercepted = true };
}

static void expect_skip(const SignalTarget *target, int number, int code, const char *why) {
	AUTO_FREE char *expected = xformat("skipped signal to pid %d: %s", target->handle.pid, why);
	Error error = {};

	cr_expect_eq(process_signal(target, number, &error), code, "%s", expected);
	cr_expect_str_eq(error.message, expected);
	cr_expect_eq(kernel.n_sent, 0, "%s", expected);
}

static SignalTarget web_target(void) {
	return (SignalTarget){ .handle = { 10, 10 }, .pidfd = -1, .exe = WEB, .uid = 100 };
}

/* With a new pidfd, with one held from before, on a kernel that has none, and to a whole group. */
static void expect_skip_on_every_path(int code, const char *why, bool groups_too) {
	AUTO_CLOSE int held = open("/dev/null", O_RDONLY | O_CLOEXEC);
	SignalTarget target = web_target();

	expect_skip(&target, SIGKILL, code, why);
	target.pidfd = held;
	expect_skip(&target, SIGKILL, code, why);
	target.pidfd = -1;
	kernel.open_errno = ENOSYS;
	expect_skip(&target, SIGKILL, code, why);
	kernel.open_errno = 0;
	target.whole_group = true;
	if (groups_too)
		expect_skip(&target, SIGKILL, code, why);
}

/* It waits for a signal, and does not outlive the test. */
static SignalTarget start_child(void) {
	AUTO(process_clear) Process child = {};
	pid_t parent = getpid();

	/* Under nohup it would be ignored. */
	signal(SIGHUP, SIG_DFL);
	pid_t pid = fork();
	if (pid == 0) {
		if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent)
			pause();
		_exit(0);
	}
	cr_assert_gt(pid, 0);
	cr_assert_eq(process_read(pid, &child), 0);
	return (SignalTarget){ child.stat.handle, -1, arena_strdup(test_arena(), child.exe), child.uid };
}

static void expect_death_by(const SignalTarget *child, int number) {
	int status;

	cr_assert_eq(waitpid(child->handle.pid, &status, 0), child->handle.pid);
	cr_expect(WIFSIGNALED(status) && WTERMSIG(status) == number, "status %d", status);
}

Test(safety, a_real_childs_handle_is_captured_and_verifies) {
	SignalTarget child = start_child();

	cr_expect(child.exe && child.handle.start_ticks > 0);
	cr_assert_eq(process_signal(&child, SIGKILL, NULL), 0);
	expect_death_by(&child, SIGKILL);
}

Test(safety, a_real_child_with_another_start_time_gets_no_signal) {
	SignalTarget child = start_child();
	SignalTarget earlier = child;

	earlier.handle.start_ticks--;
	expect_skip(&earlier, SIGKILL, -ESTALE, "pid recycled");
	/* Had that been sent, it would be the cause of death. */
	cr_assert_eq(process_signal(&child, SIGHUP, NULL), 0);
	expect_death_by(&child, SIGHUP);
}

Test(safety, a_real_child_that_has_exited_gets_no_signal) {
	SignalTarget child = start_child();
	AUTO_CLOSE int held = pidfd_acquire(child.handle.pid);
	siginfo_t ignored;

	child.pidfd = held;
	cr_assert_eq(process_signal(&child, SIGKILL, NULL), 0);
	cr_assert_eq(waitid(P_PID, child.handle.pid, &ignored, WEXITED | WNOWAIT), 0);
	expect_skip(&child, SIGKILL, -ESRCH, "already exited");
	expect_death_by(&child, SIGKILL);
}

Test(safety, an_exited_process_gets_no_signal_on_any_path, .init = intercept) {
	SignalTarget target = web_target();

	expect_skip_on_every_path(-ESRCH, "already exited", true);
	SIMULATE(.pid = 10, .state = 'Z', .uid = 100);
	expect_skip_on_every_path(-ESRCH, "already exited", false);
	kernel.open_errno = ESRCH;
	expect_skip(&target, SIGTERM, -ESRCH, "already exited");
}

Test(safety, a_recycled_pid_gets_no_signal_on_any_path, .init = intercept) {
	SIMULATE(.pid = 10, .ppid = getpid(), .exe = WEB, .uid = 100, .start_ticks = 11);
	expect_skip_on_every_path(-ESTALE, "pid recycled", true);
}

static void recycle(void) {
	SIMULATE(.pid = 10, .exe = WEB, .uid = 100, .start_ticks = 11);
}

Test(safety, identity_is_proven_after_the_pidfd_is_held, .init = intercept) {
	SignalTarget target = web_target();

	SIMULATE(.pid = 10, .exe = WEB, .uid = 100);
	kernel.after_open = recycle;
	expect_skip(&target, SIGKILL, -ESTALE, "pid recycled");
}

Test(safety, a_held_pidfd_exposes_a_pid_recycled_within_one_tick, .init = intercept) {
	AUTO_CLOSE int held = open("/dev/null", O_RDONLY | O_CLOEXEC);
	SignalTarget target = web_target();

	SIMULATE(.pid = 10, .exe = WEB, .uid = 100);
	target.pidfd = held;
	kernel.send_errno = ESRCH;
	expect_skip(&target, SIGKILL, -ESTALE, "pid recycled");
	cr_expect_eq(kernel.killed, 0);
}

Test(safety, an_unproven_identity_gets_no_signal, .init = intercept) {
	static const Simulated rows[] = {
		{ .pid = 10, .exe = "/fake/other", .uid = 100, .arguments = WEB },
		{ .pid = 10, .exe = WEB " (deleted)", .uid = 100 },
		{ .pid = 10, .exe = UNREADABLE, .uid = 100 },
		{ .pid = 10, .exe = WEB, .uid = 200 },
	};
	SignalTarget target = web_target();

	for (size_t i = 0; i < COUNT(rows); i++) {
		simulate(&rows[i]);
		expect_skip_on_every_path(-ESTALE, "identity unproven", true);
	}

	SIMULATE(.pid = 10, .exe = WEB, .uid = 100);
	kernel.open_errno = EMFILE;
	expect_skip(&target, SIGKILL, -ESTALE, "identity unproven");
	kernel.open_errno = 0;
	simulate_file(10, "stat", "garbled");
	expect_skip_on_every_path(-ESTALE, "identity unproven", true);
}

Test(safety, groups_init_and_kernel_threads_are_refused, .init = intercept) {
	static const int deadly[] = { SIGTERM, SIGKILL, SIGINT, SIGQUIT };

	SIMULATE(.pid = 2, .kernel_thread = true);
	SIMULATE(.pid = 3, .ppid = 2, .kernel_thread = true);
	for (size_t i = 0; i < COUNT(deadly); i++) {
		expect_skip(&(SignalTarget){ { 1, 1 }, -1, "/fake/init" }, deadly[i], -EDOM,
			    "it is the init system");
		for (pid_t pid = 2; pid <= 3; pid++)
			expect_skip(&(SignalTarget){ { pid, pid }, -1 }, deadly[i], -EDOM,
				    "it is a kernel thread");
	}
	for (pid_t pid = -3; pid <= 0; pid++)
		expect_skip(&(SignalTarget){ { pid }, -1 }, SIGHUP, -EDOM, "that is no process");
	expect_skip(&(SignalTarget){ { 1, 1 }, -1, .whole_group = true }, SIGHUP, -EDOM,
		    "it is the init system");
}

Test(signal, a_proven_process_is_signalled_once, .init = intercept) {
	SignalTarget target = web_target();

	SIMULATE(.pid = 10, .ppid = getpid(), .exe = WEB, .uid = 100);
	cr_expect(process_signal(&target, SIGTERM, NULL) == 0 && kernel.n_sent == 1 && kernel.killed == 0);
	kernel.open_errno = ENOSYS;
	cr_expect(process_signal(&target, SIGTERM, NULL) == 0 && kernel.n_sent == 2 && kernel.killed == 10);
	target.whole_group = true;
	cr_expect(process_signal(&target, SIGTERM, NULL) == 0 && kernel.n_sent == 3 && kernel.killed == -10);
}

Test(signal, a_failed_delivery_is_no_skip, .init = intercept) {
	SignalTarget target = web_target();
	Error error = {};

	SIMULATE(.pid = 10, .exe = WEB, .uid = 100);
	kernel.send_errno = EPERM;
	cr_expect_eq(process_signal(&target, SIGTERM, &error), -EPERM);
	expect_contains(error.message, "cannot signal pid 10");
}
