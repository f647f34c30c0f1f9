#include "daemon/meters.h"

#include "check/service/rate.h"
#include "daemon/history.h"
#include "daemon/inquiry.h"
#include "process/cgroup.h"
#include "process/host.h"

#define READ_TIMEOUT (10 * SECOND)
/* A reading is due after this many cycles, or after a minute if that is sooner. */
#define CYCLES_PER_READING 30
#define NO_VALUE (-1.0)

/* It is either a sum of amounts, or the rate of counters. */
typedef struct Resource {
	SeriesKind series;
	size_t offset; /* in Consumption */
	int (*amount)(ProcessHandle process, uint64_t *ret);
	int (*counters)(ProcessHandle process, Counters *counters);
} Resource;

static const Resource resources[] = {
	{ SERIES_CPU, offsetof(Consumption, cpu), .counters = usage_cpu },
	{ SERIES_MEMORY, offsetof(Consumption, memory), .amount = usage_resident_bytes },
	{ SERIES_IO_READ, offsetof(Consumption, io_read), .counters = usage_reads },
	{ SERIES_IO_WRITE, offsetof(Consumption, io_write), .counters = usage_writes },
	{ SERIES_FDS, offsetof(Consumption, fds), .amount = usage_descriptors },
};

typedef struct Meter {
	Link link;
	Service *service;
	Consumption latest;
	usec_t asked_at;
	unsigned n_readings; /* of the unit's present run */
	Pending *reading;
	Pace pace;
	Buffer baselines[COUNT(resources)];
} Meter;

struct Meters {
	List all;
	Hashmap by_service;
};

static bool is_among(const Pids *pids, pid_t pid) {
	FOR_EACH (member, *pids)
		if (*member == pid)
			return true;
	return false;
}

/* Only a process that does not descend from the main one can be a stray. */
static ProcessHandles find_processes(Arena *arena, const char *cgroup, pid_t main_pid,
				     bool *may_have_strays) {
	ProcessHandles processes = {};
	Pids pids = {};

	if (cgroup && cgroup_members(cgroup, &pids) < 0)
		pids.count = 0;
	if (pids.count == 0 && main_pid > 0)
		*PUSH(pids) = main_pid;
	FOR_EACH (pid, pids) {
		ProcessStat stat;
		if (proc_read_stat(*pid, &stat) < 0 || stat.dead)
			continue;
		*ARENA_PUSH(arena, processes) = stat.handle;
		*may_have_strays |= *pid != main_pid && !is_among(&pids, stat.ppid);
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
	bool may_have_strays = false;
	const ProcessHandles processes =
		find_processes(arena, cgroup, (pid_t)wire_get_int(request), &may_have_strays);

	wire_put_int(reply, (int64_t)processes.count);
	wire_put_int(reply, may_have_strays);
	for (size_t i = 0; i < COUNT(resources); i++) {
		AUTO(buffer_clear) Buffer baseline = {};
		AUTO(check_result_clear) CheckResult result = {};

		wire_get_bytes(request, &baseline);
		wire_put_real(reply, measure(&resources[i], &processes, &baseline, &result));
		wire_put_bytes(reply, &result.memory);
	}
}

const JobKind meter_job = { .name = "meter", .run = run_job };

static void on_strays(const ServiceSpec *spec, const Facts *facts, void *userdata) {
	Meter *meter = userdata;

	meter->reading = NULL;
	meter->latest.read_at = clock_now();
	meter->latest.n_strays = facts->roster_failure ? -1 : 0;
	for (size_t i = 0; !facts->roster_failure && i < facts->roster.count; i++)
		meter->latest.n_strays += facts->roster.items[i].stray;
}

static void on_read(JobResult *job, void *userdata) {
	Meter *meter = userdata;
	History *history = meter->service->manager->history;

	meter->reading = NULL;
	meter->pace = job->pace;
	if (job->failure)
		return;

	Consumption latest = { .read_at = clock_now(), .n_processes = wire_get_int(&job->reply) };
	bool may_have_strays = wire_get_int(&job->reply);
	for (size_t i = 0; i < COUNT(resources); i++) {
		const SeriesName name = { resources[i].series, meter->service->record.name };
		double value = wire_get_real(&job->reply);

		buffer_clear(&meter->baselines[i]);
		wire_get_bytes(&job->reply, &meter->baselines[i]);
		if (meter->baselines[i].size > CHECK_MEMORY_MAX)
			buffer_clear(&meter->baselines[i]);
		if (!job->reply.broken && value >= 0)
			ledger_measure(history_ledger(history), &name, value, history_now(history));
		*(double *)((char *)&latest + resources[i].offset) = value;
	}
	if (job->reply.broken)
		return;

	if (may_have_strays)
		latest.n_strays = meter->latest.read_at > 0 ? meter->latest.n_strays : -1;
	meter->latest = latest;
	if (may_have_strays && meter->service->spec)
		meter->reading =
			inquiry_start(meter->service, INQUIRE_PROCESSES_IN_PASSING, on_strays, meter);
}

static Meter *meter_of(Meters *meters, Service *service) {
	Meter *meter = hashmap_get(&meters->by_service, service->record.name);

	if (meter)
		return meter;
	meter = NEW(Meter);
	meter->service = service;
	list_append(&meters->all, &meter->link);
	hashmap_set(&meters->by_service, service->record.name, meter);
	return meter;
}

void meters_read(Meters *meters, Service *service) {
	Meter *meter = meter_of(meters, service);
	usec_t interval = MIN(service->spec->interval, MINUTE);
	pid_t main_pid = principal_live_pid(&service->principal);
	AUTO(buffer_clear) Buffer payload = {};

	if (meter->asked_at < service->unit.started_at)
		meter->n_readings = 0;
	/* A rate takes two readings, and a new run should not show none for minutes. */
	usec_t gap = meter->n_readings < 2 ? 0 : MIN(CYCLES_PER_READING * interval, MINUTE) - interval / 2;
	if (meter->reading || clock_now() < meter->asked_at + gap ||
	    (is_empty(service->unit.cgroup) && main_pid == 0))
		return;
	meter->asked_at = clock_now();
	meter->n_readings++;

	wire_put_text(&payload, is_empty(service->unit.cgroup) ? NULL : service->unit.cgroup);
	wire_put_int(&payload, main_pid);
	for (size_t i = 0; i < COUNT(resources); i++)
		wire_put_bytes(&payload, &meter->baselines[i]);

	/* Unlike the daemon's other looks, it has no claim to the last workers. */
	JobRequest request = job_request_for_daemon(&meter_job, &payload, READ_TIMEOUT, service->record.name);
	request.pace = meter->pace;
	meter->reading = pool_submit(service->manager->site.pool, &request, on_read, meter);
}

const Consumption *meters_latest(const Meters *meters, const Service *service) {
	const Meter *meter = hashmap_get(&meters->by_service, service->record.name);

	if (!meter || meter->latest.read_at <= MAX(service->unit.started_at, 0) ||
	    unit_is_down(&service->unit) || !service_is_monitored(service))
		return NULL;
	return &meter->latest;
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
