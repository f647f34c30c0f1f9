#include "daemon/meters.h"

#include "check/service/rate.h"
#include "daemon/history.h"
#include "process/cgroup.h"
#include "process/host.h"

#define READ_TIMEOUT (10 * SECOND)
/* A reading is due after this many cycles, or after a minute if that is sooner. */
#define CYCLES_PER_READING 10
#define NO_VALUE (-1.0)

/* It is either a sum of amounts, or the rate of counters. */
typedef struct Resource {
	SeriesKind series;
	int (*amount)(ProcessHandle process, uint64_t *ret);
	int (*counters)(ProcessHandle process, Counters *counters);
} Resource;

static const Resource resources[] = {
	{ SERIES_CPU, .counters = usage_cpu },       { SERIES_MEMORY, .amount = usage_resident_bytes },
	{ SERIES_IO_READ, .counters = usage_reads }, { SERIES_IO_WRITE, .counters = usage_writes },
	{ SERIES_FDS, .amount = usage_descriptors },
};

typedef struct Meter {
	Link link;
	const Service *service;
	usec_t due_at;
	Pending *reading;
	Pace pace;
	Buffer baselines[COUNT(resources)];
} Meter;

struct Meters {
	List all;
	Hashmap by_service;
};

static ProcessHandles find_processes(Arena *arena, const char *cgroup, pid_t main_pid) {
	ProcessHandles processes = {};
	Pids pids = {};

	if (cgroup && cgroup_members(cgroup, &pids) < 0)
		pids.count = 0;
	if (pids.count == 0 && main_pid > 0)
		*PUSH(pids) = main_pid;
	FOR_EACH (pid, pids) {
		ProcessStat stat;
		if (proc_read_stat(*pid, &stat) >= 0 && !stat.dead)
			*ARENA_PUSH(arena, processes) = stat.handle;
	}
	free(pids.items);
	return processes;
}

/* It leaves the next baseline in the result's memory. */
static double measure(const Resource *resource, const ProcessHandles *processes, const Buffer *baseline,
		      CheckResult *result) {
	AUTO(counters_clear) Counters counters = {};
	double value = 0;
	bool any = false;
	HostCpu cpu;

	FOR_EACH (process, *processes) {
		uint64_t amount = 0;
		int r = resource->amount ? resource->amount(*process, &amount)
					 : resource->counters(*process, &counters);
		if (r < 0 && r != -ESRCH)
			return NO_VALUE;
		any |= r >= 0;
		value += (double)amount;
	}
	if (!any)
		return NO_VALUE;
	if (resource->counters &&
	    !rate_measure(&(RateSample){ counters }, &(CheckContext){ .memory = baseline }, result, &value))
		return NO_VALUE;
	if (resource->series != SERIES_CPU)
		return value;
	return host_read_cpu(&cpu) < 0 ? NO_VALUE : MIN(rate_to_cpu_percent(value, cpu.count), 100);
}

static void run_job(Wire *request, Buffer *reply) {
	AUTO(arena_free) Arena *arena = arena_new();
	const char *cgroup = wire_get_text(request);
	const ProcessHandles processes = find_processes(arena, cgroup, (pid_t)wire_get_int(request));

	for (size_t i = 0; i < COUNT(resources); i++) {
		AUTO(buffer_clear) Buffer baseline = {};
		AUTO(check_result_clear) CheckResult result = {};

		wire_get_bytes(request, &baseline);
		wire_put_real(reply, measure(&resources[i], &processes, &baseline, &result));
		wire_put_bytes(reply, &result.memory);
	}
}

const JobKind meter_job = { .name = "meter", .run = run_job };

static void on_read(JobResult *job, void *userdata) {
	Meter *meter = userdata;
	History *history = meter->service->manager->history;

	meter->reading = NULL;
	meter->pace = job->pace;
	for (size_t i = 0; !job->failure && i < COUNT(resources); i++) {
		const SeriesName name = { resources[i].series, meter->service->record.name };
		double value = wire_get_real(&job->reply);

		buffer_clear(&meter->baselines[i]);
		wire_get_bytes(&job->reply, &meter->baselines[i]);
		if (meter->baselines[i].size > CHECK_MEMORY_MAX)
			buffer_clear(&meter->baselines[i]);
		if (!job->reply.broken && value >= 0)
			ledger_measure(history_ledger(history), &name, value, history_now(history));
	}
}

static Meter *meter_of(Meters *meters, const Service *service) {
	Meter *meter = hashmap_get(&meters->by_service, service->record.name);

	if (meter)
		return meter;
	meter = NEW(Meter);
	meter->service = service;
	list_append(&meters->all, &meter->link);
	hashmap_set(&meters->by_service, service->record.name, meter);
	return meter;
}

void meters_read(Meters *meters, const Service *service) {
	Meter *meter = meter_of(meters, service);
	usec_t interval = MIN(service->spec->interval, MINUTE);
	pid_t main_pid = principal_live_pid(&service->principal);
	AUTO(buffer_clear) Buffer payload = {};

	if (meter->reading || clock_now() < meter->due_at ||
	    (is_empty(service->unit.cgroup) && main_pid == 0))
		return;
	meter->due_at = clock_now() + MIN(CYCLES_PER_READING * interval, MINUTE) - interval / 2;

	wire_put_text(&payload, is_empty(service->unit.cgroup) ? NULL : service->unit.cgroup);
	wire_put_int(&payload, main_pid);
	for (size_t i = 0; i < COUNT(resources); i++)
		wire_put_bytes(&payload, &meter->baselines[i]);

	/* Unlike the daemon's other looks, it has no claim to the last workers. */
	JobRequest request = job_request_for_daemon(&meter_job, &payload, READ_TIMEOUT, service->record.name);
	request.pace = meter->pace;
	meter->reading = pool_submit(service->manager->site.pool, &request, on_read, meter);
}

Meters *meters_new(void) {
	return NEW(Meters);
}

void meters_free(Meters *meters) {
	hashmap_clear(&meters->by_service);
	LIST_FOR_EACH (Meter, meter, meters->all) {
		pending_cancel(&meter->reading);
		for (size_t i = 0; i < COUNT(resources); i++)
			buffer_clear(&meter->baselines[i]);
		free(meter);
	}
	free(meters);
}
