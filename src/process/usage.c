#include "process/usage.h"

#include <unistd.h>

#include "base/io.h"
#include "base/text.h"

/* A long list of groups comes before the sizes in `status`. */
#define TEXT_SIZE_MAX ((size_t)1024 * 1024)

void counters_clear(Counters *counters) {
	free(counters->items);
	*counters = (Counters){};
}

usec_t ticks_to_usec(uint64_t ticks) {
	return (usec_t)(ticks * (SECOND / sysconf(_SC_CLK_TCK)));
}

int usage_read_stat(ProcessHandle process, ProcessStat *ret) {
	ProcessStat stat;

	int r = proc_read_stat(process.pid, &stat);
	if (r < 0)
		return r;
	if (!handle_equals(stat.handle, process))
		return -ESRCH;
	*ret = stat;
	return 0;
}

/* Asked after a reading, whose outcome is `r`: was that of the process that was meant? */
static int confirm(ProcessHandle process, int r) {
	ProcessStat stat;

	int now = usage_read_stat(process, &stat);
	if (now < 0)
		return now;
	return stat.dead ? -ESRCH : r;
}

static int read_size(ProcessHandle process, const char *label, uint64_t *ret) {
	AUTO_FREE char *status = NULL;
	uint64_t kibibytes = 0;

	int r = confirm(process, proc_read_text(process.pid, "status", TEXT_SIZE_MAX, &status));
	if (r < 0)
		return r;
	/* One that is exiting has given up its memory, and these lines with it. */
	proc_find_number(status, label, &kibibytes);
	*ret = kibibytes * 1024;
	return 0;
}

int usage_resident_bytes(ProcessHandle process, uint64_t *ret) {
	return read_size(process, "VmRSS:", ret);
}

int usage_swapped_bytes(ProcessHandle process, uint64_t *ret) {
	return read_size(process, "VmSwap:", ret);
}

int usage_descriptors(ProcessHandle process, uint64_t *ret) {
	AUTO(strings_clear) Strings names = {};

	int r = confirm(process, proc_list(process.pid, "fd", &names));
	if (r >= 0)
		*ret = names.count;
	return r;
}

int usage_threads(ProcessHandle process, uint64_t *ret) {
	ProcessStat stat;

	int r = usage_read_stat(process, &stat);
	if (r >= 0)
		*ret = stat.n_threads;
	return r;
}

int usage_cpu(ProcessHandle process, Counters *counters) {
	ProcessStat stat;

	int r = usage_read_stat(process, &stat);
	if (r >= 0)
		*PUSH(*counters) = (Counter){ process, ticks_to_usec(stat.user_ticks + stat.system_ticks) };
	return r;
}

typedef int (*ThreadReader)(pid_t pid, const ProcessStat *thread, uint64_t *total);

static int read_thread(pid_t pid, const char *name, ThreadReader reader, Counters *counters) {
	ProcessStat thread;
	uint64_t total = 0;
	int64_t tid;

	if (parse_int(name, &tid) < 0)
		return -EBADMSG;
	int r = proc_read_thread_stat(pid, (pid_t)tid, &thread);
	if (r >= 0)
		r = reader(pid, &thread, &total);
	if (r >= 0)
		*PUSH(*counters) = (Counter){ thread.handle, total };
	return r == -ESRCH ? 0 : r;
}

static int read_threads(ProcessHandle process, ThreadReader reader, Counters *counters) {
	AUTO(strings_clear) Strings names = {};
	size_t before = counters->count;

	int r = proc_list(process.pid, "task", &names);
	for (size_t i = 0; r >= 0 && i < names.count; i++)
		r = read_thread(process.pid, names.items[i], reader, counters);
	/* If the process lives and no thread has the file, the kernel was built without it. */
	r = confirm(process, r >= 0 && counters->count == before ? -EOPNOTSUPP : r);
	if (r < 0)
		counters->count = before;
	return r;
}

static int read_thread_text(pid_t pid, const ProcessStat *thread, const char *name, char **ret) {
	AUTO_FREE char *path = xformat("task/%d/%s", thread->handle.pid, name);
	return proc_read_text(pid, path, TEXT_SIZE_MAX, ret);
}

static int thread_cpu(pid_t pid, const ProcessStat *thread, uint64_t *total) {
	*total = ticks_to_usec(thread->user_ticks + thread->system_ticks);
	return 0;
}

static int thread_io(pid_t pid, const ProcessStat *thread, bool reads, bool writes, uint64_t *total) {
	AUTO_FREE char *text = NULL;
	uint64_t read_bytes = 0;
	uint64_t written_bytes = 0;

	int r = read_thread_text(pid, thread, "io", &text);
	if (r >= 0 && reads)
		r = proc_find_number(text, "read_bytes:", &read_bytes);
	if (r >= 0 && writes)
		r = proc_find_number(text, "write_bytes:", &written_bytes);
	*total = read_bytes + written_bytes;
	return r;
}

static int thread_reads(pid_t pid, const ProcessStat *thread, uint64_t *total) {
	return thread_io(pid, thread, true, false, total);
}

static int thread_writes(pid_t pid, const ProcessStat *thread, uint64_t *total) {
	return thread_io(pid, thread, false, true, total);
}

static int thread_transfers(pid_t pid, const ProcessStat *thread, uint64_t *total) {
	return thread_io(pid, thread, true, true, total);
}

static int thread_children(pid_t pid, const ProcessStat *thread, uint64_t *total) {
	AUTO_FREE char *text = NULL;
	char *rest = NULL;

	int r = read_thread_text(pid, thread, "children", &text);
	if (r < 0)
		return r;
	for (const char *child = strtok_r(text, " \n", &rest); child; child = strtok_r(NULL, " \n", &rest))
		++*total;
	return 0;
}

int usage_cpu_by_thread(ProcessHandle process, Counters *counters) {
	return read_threads(process, thread_cpu, counters);
}

int usage_reads(ProcessHandle process, Counters *counters) {
	return read_threads(process, thread_reads, counters);
}

int usage_writes(ProcessHandle process, Counters *counters) {
	return read_threads(process, thread_writes, counters);
}

int usage_transfers(ProcessHandle process, Counters *counters) {
	return read_threads(process, thread_transfers, counters);
}

int usage_children(ProcessHandle process, uint64_t *ret) {
	AUTO(counters_clear) Counters threads = {};

	int r = read_threads(process, thread_children, &threads);
	if (r < 0)
		return r;
	*ret = 0;
	FOR_EACH (thread, threads)
		*ret += thread->total;
	return 0;
}
