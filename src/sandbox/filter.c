/*
 * The kernel caches a verdict that depends on no argument, and then does not run the filter. So only rare
 * calls have a Condition. ENOSYS is the refusal on which a library falls back to an older call, as from
 * clone3, whose flags a filter cannot read, to clone.
 */

#include "sandbox/filter.h"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <seccomp.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/io.h"

#define REFUSAL SCMP_ACT_ERRNO(ENOSYS)
#define AS_BINARY_TREE 2
#define PROGRAM_SIZE_MAX (BPF_MAXINSNS * sizeof(struct sock_filter))

#define ALL_BITS UINT32_MAX
#define IOCTL_FAMILY 0xffffff00
#define SOCKET_IOCTLS 0x8900
#define CLONE_KIND                                                                                           \
	(CLONE_THREAD | CLONE_UNTRACED | CLONE_NEWCGROUP | CLONE_NEWIPC | CLONE_NEWNET | CLONE_NEWNS |       \
	 CLONE_NEWPID | CLONE_NEWUSER | CLONE_NEWUTS)
#ifdef __s390__
#define CLONE_FLAGS_ARGUMENT 1
#else
#define CLONE_FLAGS_ARGUMENT 0
#endif

#ifdef __SANITIZE_ADDRESS__
#define IS_SANITIZED true
#elif defined(__has_feature)
#define IS_SANITIZED __has_feature(address_sanitizer)
#else
#define IS_SANITIZED false
#endif

/* The bits of `mask` in that argument equal `value`. With no mask, it always holds. */
typedef struct Condition {
	unsigned argument;
	uint32_t mask;
	uint32_t value;
} Condition;

typedef struct Allowance {
	const char *calls; /* separated by spaces, under the names of every architecture */
	Condition condition;
} Allowance;

static const Allowance for_all[] = {
	{ "brk madvise mmap mmap2 mprotect mremap munmap" },
	{ "exit exit_group futex futex_time64 restart_syscall sched_yield" },
	{ "getegid getegid32 geteuid geteuid32 getgid getgid32 getpid gettid getuid getuid32" },
	{ "getrandom uname" },
	{ "clock_getres clock_getres_time64 clock_gettime clock_gettime64 gettimeofday time" },
	{ "clock_nanosleep clock_nanosleep_time64 nanosleep" },
	/* abort() needs tgkill. */
	{ "rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack sigreturn tgkill" },
	{ "close fcntl fcntl64 fstat fstat64 fstatat64 newfstatat statx read readv write writev" },
	{ "epoll_ctl epoll_pwait epoll_pwait2 epoll_wait poll ppoll ppoll_time64" },
	{ "timerfd_create timerfd_settime timerfd_settime64" },
	{ "accept accept4 getpeername getsockname getsockopt setsockopt shutdown" },
	{ "recv recvfrom recvmsg send sendmsg sendto" },
	{},
};

static const Allowance for_network[] = {
	{ "bind connect listen recvmmsg recvmmsg_time64 sendmmsg socket socketpair" },
	{ "_newselect epoll_create epoll_create1 eventfd eventfd2 pselect6 pselect6_time64 select" },
	{ "close_range dup dup2 dup3 pipe pipe2" },
	{ "access faccessat faccessat2 getcwd getdents getdents64 open openat readlink readlinkat" },
	{ "fstatfs fstatfs64 lstat lstat64 stat stat64 statfs statfs64" },
	{ "_llseek fadvise64 fadvise64_64 flock lseek pread64 preadv" },
	/* SQLite sorts in temporary files, and Kerberos keeps its tickets in one. */
	{ "fchmod fdatasync fsync ftruncate ftruncate64 mkdir mkdirat pwrite64 pwritev umask" },
	{ "rename renameat renameat2 unlink unlinkat" },
	{ "get_mempolicy membarrier mincore mlock mlock2 msync munlock" },
	{ "cacheflush riscv_flush_icache riscv_hwprobe" },
	{ "rseq set_robust_list set_thread_area set_tid_address set_tls" },
	{ "getcpu getpriority sched_get_priority_max sched_get_priority_min sched_getaffinity" },
	{ "sched_getparam sched_getscheduler" },
	{ "capget getgroups getgroups32 getpgid getpgrp getppid getsid" },
	{ "getresgid getresgid32 getresuid getresuid32" },
	{ "getrlimit getrusage prctl sysinfo times ugetrlimit" },
	{ "alarm getitimer pause setitimer" },
	{ "rt_sigpending rt_sigsuspend rt_sigtimedwait rt_sigtimedwait_time64 tkill" },
	/* Threads only: a child would outlive the worker that the daemon kills. */
	{ "clone", { CLONE_FLAGS_ARGUMENT, CLONE_KIND, CLONE_THREAD } },
	/* Its own limits, and not those of another worker. */
	{ "prlimit64", { 0, ALL_BITS, 0 } },
	/* None for terminals: standard error may be root's. */
	{ "ioctl", { 1, ALL_BITS, FIONBIO } },
	{ "ioctl", { 1, ALL_BITS, FIONREAD } },
	{ "ioctl", { 1, IOCTL_FAMILY, SOCKET_IOCTLS } },
	{},
};

/* A report reads the program's symbols, and LeakSanitizer stops the process from a tracer of its own. */
static const Allowance for_sanitizers[] = {
	{ "getdents getdents64 getppid getrlimit lseek pipe pipe2 prctl ptrace readlink readlinkat wait4" },
	{ "clone", { CLONE_FLAGS_ARGUMENT, CLONE_KIND, CLONE_UNTRACED } },
	{ "open", { 1, O_ACCMODE | O_CREAT | O_TRUNC, O_RDONLY } },
	{ "openat", { 2, O_ACCMODE | O_CREAT | O_TRUNC, O_RDONLY } },
	{ "prlimit64", { 0, ALL_BITS, 0 } },
	{},
};

static Buffer programs[N_FILTERS];

bool filter_is_available(void) {
	/* Only a kernel that has filters goes on to read this one. */
	return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, NULL, 0, 0) < 0 && errno == EFAULT;
}

static int allow_call(scmp_filter_ctx rules, const char *name, Condition condition) {
	const struct scmp_arg_cmp comparison = { condition.argument, SCMP_CMP_MASKED_EQ, condition.mask,
						 condition.value };
	int number = seccomp_syscall_resolve_name(name);

	/* It is newer than libseccomp. One that this architecture lacks, libseccomp leaves out itself. */
	if (number == __NR_SCMP_ERROR)
		return 0;
	return seccomp_rule_add_array(rules, SCMP_ACT_ALLOW, number, condition.mask ? 1 : 0, &comparison);
}

static int allow(scmp_filter_ctx rules, const Allowance *allowances) {
	for (const Allowance *allowance = allowances; allowance->calls; allowance++) {
		AUTO_FREE char *calls = xstrdup(allowance->calls);
		char *rest = calls;

		for (const char *name; (name = strsep(&rest, " "));) {
			int r = allow_call(rules, name, allowance->condition);
			if (r < 0)
				return r;
		}
	}
	return 0;
}

static int describe(Filter filter, scmp_filter_ctx rules) {
	/* A tree shortens the loading too, in which the kernel tries every call to fill its cache. */
	int r = seccomp_attr_set(rules, SCMP_FLTATR_CTL_OPTIMIZE, AS_BINARY_TREE);
	if (r >= 0)
		r = seccomp_attr_set(rules, SCMP_FLTATR_ACT_BADARCH, REFUSAL);
	if (r >= 0)
		r = allow(rules, for_all);
	if (r >= 0 && filter == FILTER_NETWORK)
		r = allow(rules, for_network);
	if (r >= 0 && IS_SANITIZED)
		r = allow(rules, for_sanitizers);
	return r;
}

/* seccomp_load() would compile it anew in every child. */
static int compile(scmp_filter_ctx rules, Buffer *ret) {
	AUTO(buffer_clear) Buffer program = {};
	AUTO_CLOSE int fd = memfd_create("filter", MFD_CLOEXEC);

	int r = fd < 0 ? -errno : seccomp_export_bpf(rules, fd);
	if (r >= 0)
		r = lseek(fd, 0, SEEK_SET) < 0 ? -errno : read_fd(fd, PROGRAM_SIZE_MAX, &program);
	if (r >= 0)
		*ret = MOVE(program);
	return r;
}

int filter_prepare(Filter filter) {
	if (programs[filter].size > 0 || !filter_is_available())
		return 0;

	scmp_filter_ctx rules = seccomp_init(REFUSAL);
	if (!rules)
		return -ENOMEM;
	int r = describe(filter, rules) ?: compile(rules, &programs[filter]);
	seccomp_release(rules);
	return r;
}

int filter_enter(Filter filter) {
	int r = filter_prepare(filter);
	if (r < 0 || programs[filter].size == 0)
		return r;

	const struct sock_fprog program = {
		.len = programs[filter].size / sizeof(struct sock_filter),
		.filter = (struct sock_filter *)programs[filter].data,
	};
	return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program, 0, 0) < 0 ? -errno : 0;
}
