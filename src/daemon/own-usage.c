#include "daemon/own-usage.h"

#include <sys/resource.h>
#include <unistd.h>

#include "check/service/rate.h"
#include "process/host.h"

#define RUSAGE_BLOCK_SIZE 512

static void record(Ledger *ledger, SeriesKind series, double value, usec_t wall) {
	ledger_measure(ledger, &(SeriesName){ series, OWN_USAGE_KEY }, value, wall);
}

static void record_amounts(Ledger *ledger, usec_t wall) {
	ProcessStat self;
	uint64_t amount;

	if (proc_read_stat(getpid(), &self) < 0)
		return;
	if (usage_resident_bytes(self.handle, &amount) >= 0)
		record(ledger, SERIES_MEMORY, (double)amount, wall);
	if (usage_descriptors(self.handle, &amount) >= 0)
		record(ledger, SERIES_FDS, (double)amount, wall);
}

static void record_rates(const OwnUsage *before, const OwnUsage *now, Ledger *ledger, usec_t wall) {
	double seconds = (double)(now->read_at - before->read_at) / SECOND;
	double cpu_rate = (double)(now->cpu_time - before->cpu_time) / seconds;
	double read = (double)(now->blocks_read - before->blocks_read) * RUSAGE_BLOCK_SIZE;
	double written = (double)(now->blocks_written - before->blocks_written) * RUSAGE_BLOCK_SIZE;
	HostCpu cpu;

	if (host_read_cpu(&cpu) >= 0)
		record(ledger, SERIES_CPU, MIN(rate_to_cpu_percent(cpu_rate, cpu.count), 100), wall);
	record(ledger, SERIES_IO_READ, read / seconds, wall);
	record(ledger, SERIES_IO_WRITE, written / seconds, wall);
}

static usec_t usec_of(struct timeval time) {
	return time.tv_sec * SECOND + time.tv_usec;
}

void own_usage_record(OwnUsage *previous, Ledger *ledger, usec_t wall) {
	struct rusage totals;

	record_amounts(ledger, wall);
	if (getrusage(RUSAGE_SELF, &totals) < 0)
		return;

	const OwnUsage now = { clock_now(), usec_of(totals.ru_utime) + usec_of(totals.ru_stime),
			       totals.ru_inblock, totals.ru_oublock };
	if (previous->read_at > 0 && now.read_at - previous->read_at >= RATE_SPAN_MIN)
		record_rates(previous, &now, ledger, wall);
	*previous = now;
}
