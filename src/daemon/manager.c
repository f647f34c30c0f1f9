#include "daemon/manager.h"

#include <inttypes.h>
#include <systemd/sd-daemon.h>

#include "daemon/access-log.h"
#include "daemon/archive.h"
#include "daemon/bot/bot.h"
#include "daemon/cycle.h"
#include "daemon/diagnostics.h"
#include "daemon/dropins.h"
#include "daemon/event-log.h"
#include "daemon/heartbeats.h"
#include "daemon/reload.h"
#include "daemon/service.h"
#include "daemon/store-health.h"
#include "daemon/task.h"
#include "daemon/watch/watches.h"

/* Longer than the usual interval, so that a quiet host keeps one worker rather than forking anew. */
#define WORKER_IDLE_TIMEOUT (2 * MINUTE)
#define EXPAND_PATIENCE (10 * MINUTE)
#define STOP_TIMEOUT (5 * SECOND)
/* Targets share a few ticks: enough to even the load out, few enough to let the host sleep. */
#define TARGETS_PER_TICK 32
#define TICKS_MAX 8

static PoolLimits pool_limits(const Generation *generation) {
	const EngineSettings *engine = &generation->settings.engine;
	return (PoolLimits){ engine->max_parallel_checks, engine->max_workers, WORKER_IDLE_TIMEOUT,
			     engine->user_lookup };
}

void manager_changed(Manager *manager) {
	if (manager->observer)
		manager->observer->manager_changed(manager->observer_data);
}

Service *manager_add_service(Manager *manager, ServiceRecord *record) {
	Service *service = service_new(manager, record);

	list_append(&manager->services, &service->link);
	hashmap_set(&manager->services_by_name, service->record.name, service);
	return service;
}

static void on_stop_deadline(void *userdata) {
	tasks_abort(userdata);
}

static void on_init_reloaded(void *userdata) {
	Manager *manager = userdata;

	/* Otherwise the files may be those of a generation that is about to be applied. */
	if (!reloader_is_busy(manager->reloader))
		dropins_verify(manager);
}

Manager *manager_new(const LoadOptions *options, Generation *generation, Archive *archive) {
	Manager *manager = NEW(Manager);

	*manager = (Manager){
		.load_options = *options,
		.archive = archive,
		.metronome = metronome_new(),
		.site.pool = pool_new("/proc/self/exe", pool_limits(generation)),
		.site.backend = generation->backend ? generation->backend->open() : NULL,
		.site.runtime = xstrdup(generation->settings.paths.runtime),
		.started_at = clock_now(),
		.epoch = clock_now() + generation->settings.engine.startup_delay,
		.stop_deadline = timer_new(on_stop_deadline, manager),
	};
	manager->site.controller = controller_new(manager->site.pool);
	manager->reloader = reloader_new(manager);
	if (manager->site.backend) {
		manager->site.backend->reloaded = on_init_reloaded;
		manager->site.backend->userdata = manager;
	}
	manager_open_store(manager, &generation->settings);
	manager_apply(manager, generation);
	return manager;
}

void manager_free(Manager *manager) {
	if (!manager)
		return;
	reloader_free(manager->reloader);
	pending_cancel(&manager->loading_recaps);
	watches_free(manager);
	heartbeats_free(manager);
	hashmap_clear(&manager->services_by_name);
	LIST_FOR_EACH (Service, service, manager->services)
		service_free(service);
	if (manager->site.backend)
		manager->site.backend->type->close(manager->site.backend);
	metronome_free(manager->metronome);
	controller_free(manager->site.controller);
	pool_free(manager->site.pool);
	archive_free(manager->archive);
	store_close(manager->site.store);
	free((char *)manager->site.runtime);
	timer_free(manager->stop_deadline);
	strings_clear(&manager->missing_dropins);
	free(manager->store_news);
	generation_unref(manager->generation);
	free(manager);
}

Service *manager_find(const Manager *manager, const char *name) {
	Service *service = hashmap_get(&manager->services_by_name, name);
	return service && service->spec ? service : NULL;
}

static usec_t next_tick(const Manager *manager, usec_t interval, size_t position, size_t count) {
	int64_t n_ticks = MIN(TICKS_MAX, (int64_t)count / TARGETS_PER_TICK + 1);
	usec_t spread = MIN(interval, manager->generation->settings.engine.interval);
	usec_t origin = manager->epoch + spread * ((int64_t)position % n_ticks) / n_ticks;
	usec_t now = clock_now();

	if (now < manager->epoch)
		return manager->epoch;
	/* Ticks that were missed, in a suspend say, are not made up for. */
	return origin + (MAX(now - origin, 0) / interval + 1) * interval;
}

void manager_set_tick(const Manager *manager, Tick *tick, usec_t interval, size_t position, size_t count) {
	tick_set(tick, manager->metronome, next_tick(manager, interval, position, count));
}

void manager_apply(Manager *manager, Generation *generation) {
	/* The services point into the old one until each has been moved over. */
	AUTO(generation_unref) Generation *old = manager->generation;
	bool was_ready = manager->ready;

	LIST_FOR_EACH (Service, service, manager->services)
		if (service->spec && !generation_find(generation, service->record.name))
			service_retire(service);

	watches_retire(manager, generation);

	manager->generation = generation_ref(generation);
	manager->generation_number++;
	dropins_verify(manager);
	pool_set_limits(manager->site.pool, pool_limits(generation));
	archive_configure(manager->archive, generation);
	if (old && manager->site.store)
		store_set_cache_size(manager->site.store, generation->settings.engine.state_cache_size);

	heartbeats_configure(manager);

	/* Half a set of services must not pass for ready. */
	manager->n_unobserved++;
	FOR_EACH (spec, generation->services) {
		Service *service =
			hashmap_get(&manager->services_by_name, spec->name)
				?: manager_add_service(manager,
						       &(ServiceRecord){ .name = xstrdup(spec->name) });
		service_configure(service, spec);
	}
	watches_configure(manager);
	manager->n_unobserved--;
	bot_configure(manager->bot);
	access_log_configure(manager->access_log);
	diagnostics_configure(manager->diagnostics);

	AUTO_FREE char *targets = generation_describe(generation);
	sd_notifyf(false, "STATUS=Supervising %s", targets);
	manager_check_readiness(manager);
	if (was_ready == manager->ready)
		manager_changed(manager);
}

void manager_check_readiness(Manager *manager) {
	if (manager->ready || manager->n_unobserved > 0)
		return;
	manager->ready = true;
	manager_changed(manager);
}

Pending *manager_set_panic(Manager *manager, bool on, const Caller *caller, StoreDoneFn done,
			   void *userdata) {
	if (manager->panic.on != on) {
		manager->panic = (Switch){ on, caller_source(caller), clock_wall() };
		Event event = { .kind = EVENT_ACTION,
				.action = on ? "panic-on" : "panic-off",
				.status = "ok" };
		event_log(manager, event_by(event, caller), "%s",
			  on ? "no automatic action is taken on any service"
			     : "automatic actions are allowed again");
		manager_changed(manager);
	}
	return manager->site.store ? store_save_panic(manager->site.store, &manager->panic, done, userdata)
				   : NULL;
}

void manager_stop(Manager *manager) {
	if (manager->stopping)
		return;
	manager->stopping = true;
	LIST_FOR_EACH (Service, service, manager->services)
		cycle_stop(service);
	watches_stop(manager);
	if (watches_are_expanding(manager))
		sd_notifyf(false, "STATUS=Waiting for a volume to grow\nEXTEND_TIMEOUT_USEC=%" PRIi64,
			   EXPAND_PATIENCE);
	tasks_cancel(manager);
	archive_stop(manager->archive);
	timer_set(manager->stop_deadline, clock_now() + STOP_TIMEOUT);
}

bool manager_has_stopped(const Manager *manager) {
	return manager->stopping && manager->tasks.count == 0 && manager->n_held_replies == 0 &&
	       !watches_are_expanding(manager);
}
