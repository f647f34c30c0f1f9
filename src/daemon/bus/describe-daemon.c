#include <inttypes.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/quantity.h"
#include "build-info.h"
#include "daemon/bus/describe.h"
#include "init/init.h"
#include "process/host.h"

/* A shorter span says little about the processors, and a longer one is not about the present. */
#define CPU_SPAN_MIN (500 * MSEC)
#define CPU_SPAN_MAX (5 * MINUTE)

static void put_settings(Writer *writer, const Manager *manager) {
	const Settings *settings = &manager->generation->settings;
	const EngineSettings *engine = &settings->engine;
	AUTO_FREE char *max_parallel_checks = xformat("%" PRIi64, engine->max_parallel_checks);
	AUTO_FREE char *max_workers = xformat("%" PRIi64, engine->max_workers);
	const struct {
		const char *name;
		usec_t value;
	} durations[] = {
		{ "engine.interval", engine->interval },
		{ "engine.default_timeout", engine->default_timeout },
		{ "engine.operation_timeout", engine->operation_timeout },
		{ "engine.startup_delay", engine->startup_delay },
		{ "engine.retention_events", engine->retention_events },
	};
	const Pair texts[] = {
		{ "config", manager->load_options.path ?: SERMO_CONFIG_FILE },
		{ "paths.runtime", manager->site.runtime },
		{ "paths.state", settings->paths.state },
		{ "engine.max_parallel_checks", max_parallel_checks },
		{ "engine.max_workers", max_workers },
	};

	put_dictionary_open(writer, "settings");
	for (size_t i = 0; i < COUNT(texts); i++)
		put_text(writer, texts[i].name, texts[i].value);
	for (size_t i = 0; i < COUNT(durations); i++)
		put_text(writer, durations[i].name, format_duration(durations[i].value).text);
	put_nested_close(writer);
}

static void put_monitoring(Writer *writer, const Manager *manager) {
	int64_t n_enabled = 0;
	int64_t n_monitored = 0;

	LIST_FOR_EACH (Service, service, manager->services) {
		n_enabled += service->spec && service->spec->enabled;
		n_monitored += service_is_monitored(service);
	}
	put_dictionary_open(writer, "monitoring");
	put_number(writer, "total", 'u', n_enabled);
	put_number(writer, "monitored", 'u', n_monitored);
	put_number(writer, "paused", 'u', n_enabled - n_monitored);
	put_nested_close(writer);
}

void write_daemon_summary(Writer *writer, const Manager *manager) {
	const Store *store = manager->site.store;
	struct utsname system = {};

	uname(&system);
	write_open(writer, 'a', "{sv}");
	put_text(writer, "version", SERMO_VERSION);
	put_text(writer, "backend", init_name(manager->generation->backend));
	put_number(writer, "pid", 'u', getpid());
	put_text(writer, "hostname", system.nodename);
	put_number(writer, "generation", 't', (int64_t)manager->generation_number);
	put_number(writer, "started_at", 't', clock_to_wall(manager->started_at));
	put_number(writer, "time", 't', clock_wall());
	put_number(writer, "uptime_seconds", 't', (clock_now() - manager->started_at) / SECOND);
	put_boolean(writer, "ready", manager->ready && clock_now() >= manager->epoch);
	put_flag(writer, "stopping", manager->stopping);
	put_boolean(writer, "panic", manager->panic.on);
	put_text_if_any(writer, "panic_source", change_source_names[manager->panic.source]);
	put_time_if_any(writer, "panic_changed_at", manager->panic.changed_at);
	put_flag(writer, "last_valid_config", manager->runs_last_valid);
	put_text_if_any(writer, "store_error", store ? store_trouble(store) : "it is out of use");
	put_number(writer, "workers", 'u', (int64_t)pool_count_workers(manager->site.pool));
	put_number(writer, "services", 'u', (int64_t)manager->generation->services.count);
	put_number(writer, "watches", 'u', (int64_t)manager->generation->watches.count);
	put_monitoring(writer, manager);
	put_settings(writer, manager);
	write_close(writer);
}

/* Since the last time that anybody asked, so that nothing has to wake up for it. */
static void put_cpu(Writer *writer, CpuGauge *gauge) {
	usec_t span = clock_now() - gauge->read_at;
	HostCpu cpu;

	if (host_read_cpu(&cpu) < 0 || cpu.count == 0)
		return;
	if (span >= CPU_SPAN_MIN) {
		gauge->is_known = gauge->read_at > 0 && span <= CPU_SPAN_MAX;
		gauge->share = (double)(cpu.busy - gauge->busy) / (double)span / cpu.count;
		gauge->busy = cpu.busy;
		gauge->read_at = clock_now();
	}
	put_number(writer, "cpus", 'u', cpu.count);
	if (gauge->is_known)
		put_real(writer, "cpu", 100 * MIN(MAX(gauge->share, 0), 1));
}

static void put_load(Writer *writer, const char *key, unsigned position) {
	double load;

	if (host_read_load(position, &load) >= 0)
		put_real(writer, key, load);
}

void write_host_summary(Writer *writer, BusServer *server) {
	struct utsname system = {};
	Capacity capacity;

	uname(&system);
	write_open(writer, 'a', "{sv}");
	put_text(writer, "hostname", system.nodename);
	put_text(writer, "kernel", system.release);
	put_number(writer, "uptime_seconds", 't', clock_now() / SECOND);
	put_cpu(writer, &server->cpu_gauge);
	put_load(writer, "load1", 0);
	put_load(writer, "load5", 1);
	put_load(writer, "load15", 2);
	if (host_read_memory(&capacity) >= 0) {
		put_number(writer, "memory_total", 't', (int64_t)capacity.total);
		put_number(writer, "memory_used", 't', (int64_t)capacity.used);
	}
	if (host_read_swap(&capacity) >= 0) {
		put_number(writer, "swap_total", 't', (int64_t)capacity.total);
		put_number(writer, "swap_used", 't', (int64_t)capacity.used);
	}
	write_close(writer);
}
