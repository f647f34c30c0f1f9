#include "sandbox/filter.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <netdb.h>
#include <pthread.h>
#include <pwd.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/io.h"
#include "base/privilege.h"
#include "support.h"

typedef bool (*Attempt)(const void *argument);

/* In a child, since Criterion could not report from behind the filter. */
static bool holds_behind(Filter filter, Attempt attempt, const void *argument) {
	int status;

	cr_assert_eq(filter_prepare(filter), 0);
	pid_t pid = fork();
	if (pid == 0)
		_exit(privileges_drop("nobody") < 0 || filter_enter(filter) < 0 ? 2 : !attempt(argument));
	cr_assert_eq(waitpid(pid, &status, 0), pid);
	cr_assert(WIFEXITED(status) && WEXITSTATUS(status) < 2, "the child ended with %#x", status);
	return WEXITSTATUS(status) == 0;
}

static void need_filters(void) {
	if (!filter_is_available())
		cr_skip_test("this kernel has no seccomp filters");
}

TestSuite(filter, .init = need_filters);

/* The arguments are such that a call which gets through does nothing. */
typedef struct Call {
	const char *name;
	long number;
	long arguments[3];
	bool network_may;
	bool web_may;
} Call;

#define CALL(name) #name, SYS_##name

static const Call calls[] = {
	{ CALL(write), { -1 }, .network_may = true, .web_may = true },
	{ CALL(accept4), { -1 }, .network_may = true, .web_may = true },
	{ CALL(socket), { -1 }, .network_may = true },
	{ CALL(connect), { -1 }, .network_may = true },
	{ CALL(openat), { -1, 0, O_WRONLY }, .network_may = true },
	{ CALL(unlinkat), { -1 }, .network_may = true },
	{ CALL(ioctl), { -1, FIONREAD }, .network_may = true },
	{ CALL(ioctl), { -1, SIOCGIFINDEX }, .network_may = true },
	{ CALL(ioctl), { -1, TIOCSTI } },
	{ CALL(clone), { CLONE_THREAD, CLONE_THREAD }, .network_may = true },
	{ CALL(clone), { CLONE_THREAD | CLONE_NEWUSER, CLONE_THREAD | CLONE_NEWUSER } },
	{ CALL(clone), { CLONE_SIGHAND, CLONE_SIGHAND } },
	{ CALL(clone3) },
	{ CALL(prlimit64), { -1 } },
	{ CALL(execve) },
	{ CALL(execveat), { -1 } },
	{ CALL(process_vm_readv) },
	{ CALL(process_vm_writev) },
	{ CALL(mount) },
	{ CALL(unshare) },
	{ CALL(setns), { -1 } },
	{ CALL(bpf), { -1 } },
	{ CALL(keyctl), { -1 } },
	{ CALL(add_key) },
	{ CALL(finit_module), { -1 } },
	{ CALL(io_uring_setup) },
	{ CALL(personality), { -1 } },
#ifndef __SANITIZE_ADDRESS__
	{ CALL(ptrace), { -1 } },
	{ CALL(openat), { -1, 0, O_RDONLY }, .network_may = true },
#endif
};

static bool gets_through(const void *argument) {
	const Call *call = argument;

	return syscall(call->number, call->arguments[0], call->arguments[1], call->arguments[2], 0, 0, 0) >=
		       0 ||
	       errno != ENOSYS;
}

Test(filter, refuses_without_killing) {
	for (size_t i = 0; i < COUNT(calls); i++) {
		const Call *call = &calls[i];

		cr_expect_eq(holds_behind(FILTER_NETWORK, gets_through, call), call->network_may,
			     "row %zu, %s, in a network worker", i, call->name);
		cr_expect_eq(holds_behind(FILTER_WEB, gets_through, call), call->web_may,
			     "row %zu, %s, in sermo-web", i, call->name);
	}
}

static void *do_nothing(void *unused) {
	return NULL;
}

static bool runs_a_thread(const void *unused) {
	pthread_t thread;

	return pthread_create(&thread, NULL, do_nothing, NULL) == 0 && pthread_join(thread, NULL) == 0;
}

static bool looks_names_up(const void *unused) {
	struct addrinfo *places;

	return getpwuid(0) && getaddrinfo("localhost", NULL, NULL, &places) == 0;
}

static bool loads(const void *library) {
	return dlopen(library, RTLD_NOW);
}

static bool reopens_through_proc(const void *path) {
	AUTO(strings_clear) Strings descriptors = {};

	return list_directory("/proc/self/fd", &descriptors) >= 0 && open_regular_file(path) >= 0;
}

static bool is_undumpable(const void *unused) {
	return prctl(PR_GET_DUMPABLE) == 0;
}

Test(filter, leaves_a_network_worker_what_it_needs) {
	cr_expect(holds_behind(FILTER_NETWORK, runs_a_thread, NULL));
	cr_expect(holds_behind(FILTER_NETWORK, looks_names_up, NULL));
	cr_expect(holds_behind(FILTER_NETWORK, loads, "libpq.so.5"));
	cr_expect(holds_behind(FILTER_NETWORK, is_undumpable, NULL));
	cr_expect(holds_behind(FILTER_NETWORK, reopens_through_proc, "/etc/passwd"));
}
