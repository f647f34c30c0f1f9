#include "process/proc.h"

#include <limits.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/io.h"
#include "base/text.h"

#define DELETED_MARK " (deleted)"
#define KERNEL_THREAD_FLAG 0x00200000
#define ARGUMENTS_SIZE_MAX ((size_t)128 * 1024)
#define HOST_TEXT_SIZE_MAX ((size_t)1024 * 1024)

/* Field numbers in /proc/PID/stat, as proc(5) counts them. */
enum {
	STAT_STATE = 3,
	STAT_PPID = 4,
	STAT_TERMINAL = 7,
	STAT_FLAGS = 9,
	STAT_USER_TIME = 14,
	STAT_SYSTEM_TIME = 15,
	STAT_THREADS = 20,
	STAT_START_TIME = 22,
};

static const char *proc_root = "/proc";

void proc_set_root(const char *root) {
	proc_root = root;
}

char *proc_path(pid_t pid, const char *name) {
	return xformat("%s/%d/%s", proc_root, pid, name);
}

bool handles_contain(const ProcessHandles *handles, ProcessHandle handle) {
	FOR_EACH (candidate, *handles)
		if (handle_equals(*candidate, handle))
			return true;
	return false;
}

static int read_entry(pid_t pid, const char *name, size_t limit, Buffer *content) {
	AUTO_FREE char *path = proc_path(pid, name);

	int r = read_file(path, limit, content);
	if (r == -ENOENT)
		return -ESRCH;
	return r == -EFBIG ? 0 : r;
}

int proc_read_text(pid_t pid, const char *name, size_t limit, char **ret) {
	AUTO(buffer_clear) Buffer content = {};

	int r = read_entry(pid, name, limit, &content);
	if (r < 0)
		return r;
	*ret = buffer_take(&content);
	return 0;
}

int proc_list(pid_t pid, const char *name, Strings *ret) {
	AUTO_FREE char *path = proc_path(pid, name);

	int r = list_directory(path, ret);
	return r == -ENOENT ? -ESRCH : r;
}

int proc_list_host(Strings *ret) {
	return list_directory(proc_root, ret);
}

int proc_read_host_text(const char *name, char **ret) {
	AUTO_FREE char *path = xformat("%s/%s", proc_root, name);
	AUTO(buffer_clear) Buffer content = {};

	int r = read_file(path, HOST_TEXT_SIZE_MAX, &content);
	if (r < 0 && r != -EFBIG)
		return r;
	*ret = buffer_take(&content);
	return 0;
}

int proc_find_number(const char *text, const char *label, uint64_t *ret) {
	const char *found = strstr(text, label);
	char *end;

	while (found && found > text && found[-1] != '\n')
		found = strstr(found + 1, label);
	if (!found)
		return -EBADMSG;
	found += strlen(label);

	uint64_t number = strtoull(found, &end, 10);
	if (end == found)
		return -EBADMSG;
	*ret = number;
	return 0;
}

static int read_stat(pid_t pid, const char *name, pid_t subject, ProcessStat *ret) {
	AUTO_FREE char *text = NULL;
	const char *fields[STAT_START_TIME + 1] = {};

	int r = proc_read_text(pid, name, 4096, &text);
	if (r < 0)
		return r;

	/* The name in field 2 may itself hold blanks and parentheses. */
	char *rest = strrchr(text, ')');
	if (!rest || rest[1] != ' ')
		return -EBADMSG;
	rest += 2;
	for (int i = STAT_STATE; i <= STAT_START_TIME; i++)
		fields[i] = strsep(&rest, " \n") ?: "";

	int64_t ppid;
	int64_t flags;
	int64_t user_ticks;
	int64_t system_ticks;
	int64_t n_threads;
	int64_t start_ticks;
	if (parse_int(fields[STAT_PPID], &ppid) < 0 || parse_int(fields[STAT_FLAGS], &flags) < 0 ||
	    parse_int(fields[STAT_USER_TIME], &user_ticks) < 0 ||
	    parse_int(fields[STAT_SYSTEM_TIME], &system_ticks) < 0 ||
	    parse_int(fields[STAT_THREADS], &n_threads) < 0 ||
	    parse_int(fields[STAT_START_TIME], &start_ticks) < 0)
		return -EBADMSG;

	char state = fields[STAT_STATE][0];
	*ret = (ProcessStat){
		.handle = { .pid = subject, .start_ticks = start_ticks },
		.ppid = (pid_t)ppid,
		.state = state,
		/* A process whose first thread has ended shows as a zombie while the others work on. */
		.dead = state == 'X' || (state == 'Z' && n_threads <= 1),
		.kernel_thread = flags & KERNEL_THREAD_FLAG,
		.terminal = (uint32_t)strtol(fields[STAT_TERMINAL], NULL, 10),
		.n_threads = n_threads,
		.user_ticks = user_ticks,
		.system_ticks = system_ticks,
	};
	return 0;
}

int proc_read_stat(pid_t pid, ProcessStat *ret) {
	return read_stat(pid, "stat", pid, ret);
}

int proc_read_thread_stat(pid_t pid, pid_t tid, ProcessStat *ret) {
	AUTO_FREE char *name = xformat("task/%d/stat", tid);
	return read_stat(pid, name, tid, ret);
}

int proc_read_arguments(pid_t pid, Strings *ret) {
	AUTO(buffer_clear) Buffer content = {};
	Strings arguments = {};

	int r = read_entry(pid, "cmdline", ARGUMENTS_SIZE_MAX, &content);
	if (r < 0)
		return r;
	/* A server that rewrites its title pads it with NULs. */
	while (content.size > 0 && content.data[content.size - 1] == '\0')
		buffer_truncate(&content, content.size - 1);
	for (size_t i = 0; i < content.size; i += strlen(content.data + i) + 1)
		strings_add(&arguments, content.data + i);
	*ret = arguments;
	return 0;
}

int proc_read_variable(pid_t pid, const char *name, char **ret) {
	AUTO(buffer_clear) Buffer content = {};
	AUTO_FREE char *prefix = xformat("%s=", name);

	int r = read_entry(pid, "environ", ARGUMENTS_SIZE_MAX, &content);
	if (r < 0)
		return r;
	for (size_t i = 0; i < content.size; i += strlen(content.data + i) + 1) {
		const char *value = after_prefix(content.data + i, prefix);
		if (value) {
			*ret = xstrdup(value);
			return 0;
		}
	}
	return -ENOENT;
}

int proc_read_link(pid_t pid, const char *name, char **ret) {
	AUTO_FREE char *path = proc_path(pid, name);
	char target[PATH_MAX];

	ssize_t length = readlink(path, target, sizeof target);
	if (length < 0)
		return errno == ENOENT ? -ESRCH : -errno;
	if (length == sizeof target)
		return -ENAMETOOLONG;
	*ret = xstrndup(target, length);
	return 0;
}

bool proc_shares_link(pid_t pid, const char *link) {
	AUTO_FREE char *ours = NULL;
	AUTO_FREE char *theirs = NULL;

	return proc_read_link(getpid(), link, &ours) >= 0 && proc_read_link(pid, link, &theirs) >= 0 &&
	       streq(ours, theirs);
}

int pidfd_acquire(pid_t pid) {
	int fd = (int)syscall(SYS_pidfd_open, pid, 0);
	return fd < 0 ? -errno : fd;
}

static int parse_real_id(const char *status, const char *label, uint32_t *ret) {
	const char *line = strstr(status, label);
	char *end;

	if (!line)
		return -EBADMSG;
	line += strlen(label);
	*ret = (uint32_t)strtoul(line, &end, 10);
	return end == line ? -EBADMSG : 0;
}

int process_read(pid_t pid, Process *ret) {
	AUTO_FREE char *status = NULL;
	Process process = {};

	int r = proc_read_stat(pid, &process.stat);
	if (r >= 0)
		r = proc_read_text(pid, "status", 4096, &status);
	if (r >= 0)
		r = parse_real_id(status, "\nUid:", &process.uid);
	if (r >= 0)
		r = parse_real_id(status, "\nGid:", &process.gid);
	if (r < 0)
		return r;

	r = proc_read_link(pid, "exe", &process.exe);
	process.exe_denied = r < 0 && r != -ESRCH;
	if (process.exe && ends_with(process.exe, DELETED_MARK)) {
		process.exe[strlen(process.exe) - strlen(DELETED_MARK)] = '\0';
		process.exe_previous = MOVE(process.exe);
	}
	*ret = process;
	return 0;
}

Process process_copy(const Process *process) {
	Process copy = *process;

	copy.exe = xstrdup(process->exe);
	copy.exe_previous = xstrdup(process->exe_previous);
	return copy;
}

void process_clear(Process *process) {
	free(process->exe);
	free(process->exe_previous);
	*process = (Process){};
}

static int compare_pids(const void *a, const void *b) {
	return ((const Process *)a)->stat.handle.pid - ((const Process *)b)->stat.handle.pid;
}

int process_table_read(ProcessTable *ret) {
	AUTO(process_table_clear) ProcessTable table = {};
	AUTO(strings_clear) Strings names = {};

	int r = proc_list_host(&names);
	if (r < 0)
		return r;
	FOR_EACH (name, names) {
		int64_t pid;
		Process process;
		if (parse_int(*name, &pid) < 0)
			continue;
		r = process_read((pid_t)pid, &process);
		if (r >= 0)
			*PUSH(table) = process;
		else if (r != -ESRCH)
			return r;
	}
	/* We exist, so an empty directory is no /proc at all. */
	if (table.count == 0)
		return -ENODEV;
	qsort(table.items, table.count, sizeof(Process), compare_pids);
	*ret = MOVE(table);
	return 0;
}

int process_table_since(usec_t asked_at, const ProcessTable **ret) {
	static ProcessTable table;
	static usec_t taken_at;

	if (asked_at == 0 || taken_at <= asked_at) {
		usec_t started = clock_now();

		process_table_clear(&table);
		taken_at = 0;
		int r = process_table_read(&table);
		if (r < 0)
			return r;
		taken_at = started;
	}
	*ret = &table;
	return 0;
}

void process_table_clear(ProcessTable *table) {
	FOR_EACH (process, *table)
		process_clear(process);
	free(table->items);
	*table = (ProcessTable){};
}

const Process *process_table_find(const ProcessTable *table, pid_t pid) {
	const Process key = { .stat.handle.pid = pid };
	return table->count > 0 ? bsearch(&key, table->items, table->count, sizeof key, compare_pids) : NULL;
}

int process_table_include(ProcessTable *table, pid_t pid) {
	Process process;

	if (process_table_find(table, pid))
		return 0;
	int r = process_read(pid, &process);
	if (r < 0)
		return r;

	Process *slot = PUSH(*table);
	for (; slot > table->items && compare_pids(slot - 1, &process) > 0; slot--)
		*slot = slot[-1];
	*slot = process;
	return 0;
}

char *executable_resolve(const char *path) {
	char *resolved = realpath(path, NULL);
	if (resolved)
		return resolved;

	/* The file may be gone while its process runs; /sbin may still be a link to /usr/sbin. */
	AUTO_FREE char *directory = path_directory(path);
	AUTO_FREE char *real_directory = realpath(directory, NULL);
	if (path[0] != '/' || !real_directory || streq(real_directory, "/"))
		return xstrdup(path);
	return xformat("%s%s", real_directory, strrchr(path, '/'));
}
