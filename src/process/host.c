#include "process/host.h"

#include "base/text.h"
#include "process/usage.h"

/* Columns of a `cpu` line in /proc/stat. A guest's time is part of the first two already. */
enum {
	CPU_IDLE = 3,
	CPU_IOWAIT = 4,
	CPU_STEAL = 7,
};

static int read_capacity(const char *total_label, const char *free_label, Capacity *ret) {
	AUTO_FREE char *text = NULL;
	uint64_t total;
	uint64_t unused;

	int r = proc_read_host_text("meminfo", &text);
	if (r < 0)
		return r;
	if (proc_find_number(text, total_label, &total) < 0 ||
	    proc_find_number(text, free_label, &unused) < 0)
		return -EBADMSG;
	*ret = (Capacity){ .total = total * 1024, .used = (total - MIN(unused, total)) * 1024 };
	return 0;
}

int host_read_memory(Capacity *ret) {
	return read_capacity("MemTotal:", "MemAvailable:", ret);
}

int host_read_swap(Capacity *ret) {
	return read_capacity("SwapTotal:", "SwapFree:", ret);
}

int host_read_cpu(HostCpu *ret) {
	AUTO_FREE char *text = NULL;
	HostCpu cpu = {};

	int r = proc_read_host_text("stat", &text);
	if (r < 0)
		return r;
	for (const char *line = text; (line = strstr(line, "\ncpu")); line++)
		cpu.count++;

	const char *cursor = after_prefix(text, "cpu ");
	if (!cursor || cpu.count == 0)
		return -EBADMSG;
	for (int column = 0; column <= CPU_STEAL; column++) {
		char *end;
		uint64_t ticks = strtoull(cursor, &end, 10);
		if (end == cursor)
			return -EBADMSG;
		if (column != CPU_IDLE && column != CPU_IOWAIT)
			cpu.busy += ticks_to_usec(ticks);
		cursor = end;
	}
	*ret = cpu;
	return 0;
}

int host_read_load(unsigned position, double *ret) {
	AUTO_FREE char *text = NULL;

	int r = proc_read_host_text("loadavg", &text);
	if (r < 0)
		return r;

	char *rest = text;
	for (unsigned i = 0; i < position; i++)
		strsep(&rest, " ");
	return parse_number(strsep(&rest, " ") ?: "", ret) < 0 ? -EBADMSG : 0;
}
