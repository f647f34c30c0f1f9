#pragma once

/* What /proc says about processes. One that is gone gives -ESRCH; any other error is doubt. */

#include <sys/types.h>

#include "base/clock.h"
#include "base/strings.h"

/* A PID alone can be recycled, so whatever remembers a process remembers this. */
typedef struct ProcessHandle {
	pid_t pid;
	uint64_t start_ticks;
} ProcessHandle;

typedef struct ProcessHandles {
	ProcessHandle *items;
	size_t count;
} ProcessHandles;

typedef struct ProcessStat {
	ProcessHandle handle;
	pid_t ppid;
	char state;
	bool dead; /* a zombie */
	bool kernel_thread;
	dev_t terminal; /* the controlling one, or 0 */
	uint64_t n_threads;
	uint64_t user_ticks; /* CPU time, without that of its children */
	uint64_t system_ticks;
} ProcessStat;

typedef struct Process {
	ProcessStat stat;
	uid_t uid; /* real */
	gid_t gid;
	char *exe;          /* NULL if unresolved: unreadable, or deleted since it started */
	char *exe_previous; /* where a deleted executable used to be */
	bool exe_denied;    /* unresolved because we may not look */
} Process;

typedef struct ProcessTable {
	Process *items;
	size_t count;
} ProcessTable;

/* Reads another tree in place of /proc from now on. */
void proc_set_root(const char *root);
char *proc_path(pid_t pid, const char *name);

static inline bool handle_equals(ProcessHandle a, ProcessHandle b) {
	return a.pid == b.pid && a.start_ticks == b.start_ticks;
}

bool handles_contain(const ProcessHandles *handles, ProcessHandle handle);

int proc_read_stat(pid_t pid, ProcessStat *ret);
/* The handle is then the thread's own. */
int proc_read_thread_stat(pid_t pid, pid_t tid, ProcessStat *ret);
/* A file under /proc/PID, cut off at `limit` bytes. */
int proc_read_text(pid_t pid, const char *name, size_t limit, char **ret);
/* The names in a directory under /proc/PID. */
int proc_list(pid_t pid, const char *name, Strings *ret);
/* The names in /proc itself. */
int proc_list_host(Strings *ret);
/* A file directly under /proc. */
int proc_read_host_text(const char *name, char **ret);
/* The number on the line that starts with `label`, or -EBADMSG. */
int proc_find_number(const char *text, const char *label, uint64_t *ret);
/* These three can block on a process that is stuck in the kernel. */
int proc_read_variable(pid_t pid, const char *name, char **ret); /* -ENOENT if it started without */
int proc_read_arguments(pid_t pid, Strings *ret);
int proc_read_link(pid_t pid, const char *name, char **ret);
/* Whether that link, such as "ns/mnt", reads the same for it as for us. */
bool proc_shares_link(pid_t pid, const char *link);

/* A descriptor that becomes readable when that very process exits, or a negative errno. */
int pidfd_acquire(pid_t pid);

int process_read(pid_t pid, Process *ret);
Process process_copy(const Process *process);
void process_clear(Process *process);
DEFINE_AUTO_CLEAR(Process, process_clear)

/* Every process, zombies included, in the order of their PIDs. */
int process_table_read(ProcessTable *ret);
/* A table that this process keeps, so that one scan answers everything asked before it began. */
int process_table_since(usec_t asked_at, const ProcessTable **ret);
void process_table_clear(ProcessTable *table);
DEFINE_AUTO_CLEAR(ProcessTable, process_table_clear)
const Process *process_table_find(const ProcessTable *table, pid_t pid);
/* Adds a process that was born since the table was read. The others may move. */
int process_table_include(ProcessTable *table, pid_t pid);

/* A configured path as /proc/PID/exe would show it: symbolic links resolved, as far as they exist. */
char *executable_resolve(const char *path);
