/* The loop's side of the store. While it is in trouble, only probes and reads reach the thread. */

#include "store/store.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <time.h>

#include "base/io.h"
#include "base/log.h"
#include "base/loop.h"
#include "store/backlog.h"

#define QUEUE_MAX 16384
#define CLOSE_TIMEOUT_SECONDS 5
/* Counted in ticks rather than read from a clock, so that a suspended host is no stalled disk. */
#define STALL_SECONDS 4
#define STALLED "the disk does not answer"
#define PROBE_INTERVAL (2 * SECOND)

struct Store {
	StoreThread thread;
	Reader *finished_reader;
	size_t n_unanswered;

	Timer *watchdog;
	uint64_t progress_seen;
	unsigned idle_seconds;

	char *trouble;
	bool stalled;
	bool announced;
	bool loaded;
	char *damage; /* that nobody has heard of yet */
	Request *probe;
	Timer *next_probe;
	Backlog backlog;

	StoreHealthFn health_changed;
	void *health_userdata;
};

static void request_free(Request *request) {
	if (!request)
		return;
	list_remove(&request->link);
	service_record_clear(&request->record);
	snapshot_clear(&request->snapshot);
	arena_free(request->arena);
	free(request);
}

static void cancel(Pending *pending) {
	Request *request = CONTAINER_OF(pending, Request, pending);
	Store *store = request->store;

	request->done = NULL;
	request->listed = NULL;
	request->task_done = NULL;
	/* Or a client that asks and hangs up, again and again, could bury the writes under reads. */
	pthread_mutex_lock(&store->thread.mutex);
	if (!request->writes && request->link.list == &store->thread.queued) {
		request_free(request);
		store->n_unanswered--;
	}
	pthread_mutex_unlock(&store->thread.mutex);
}

static Request *request_new(void (*run)(Database *database, Request *request), bool writes) {
	Request *request = NEW(Request);

	*request = (Request){ .pending.cancel = cancel, .run = run, .writes = writes, .arena = arena_new() };
	return request;
}

static void run_add_event(Database *database, Request *request) {
	database_add_event(database, &request->event);
}

/* With the mutex held. */
static void turn_away(Store *store, Request *request, const char *why) {
	request->failure = arena_strdup(request->arena, why);
	list_append(&store->thread.finished, &request->link);
	eventfd_write(store->thread.finished_fd, 1);
}

static void expect_answers(Store *store, size_t count) {
	if (store->n_unanswered == 0 && count > 0) {
		store->idle_seconds = 0;
		timer_set(store->watchdog, clock_now() + SECOND);
	}
	store->n_unanswered += count;
}

static Pending *submit(Store *store, Request *request) {
	StoreThread *thread = &store->thread;
	bool is_probe = !request->run;

	request->store = store;
	expect_answers(store, 1);
	pthread_mutex_lock(&thread->mutex);
	if (!is_probe && store->trouble && (request->writes || store->stalled)) {
		turn_away(store, request, store->trouble);
	} else if (!is_probe && thread->queued.count >= QUEUE_MAX) {
		turn_away(store, request, "the database's queue is full");
	} else {
		list_append(&thread->queued, &request->link);
		pthread_cond_signal(&thread->has_work);
	}
	pthread_mutex_unlock(&thread->mutex);
	return &request->pending;
}

static void probe(void *userdata) {
	Store *store = userdata;

	if (store->probe)
		return;
	store->probe = request_new(NULL, false);
	store->probe->loads = !store->loaded;
	submit(store, store->probe);
}

static void tell(Store *store, const StoreHealth *health) {
	if (store->health_changed)
		store->health_changed(health, store->health_userdata);
}

static void announce_trouble(Store *store) {
	if (store->announced)
		return;
	store->announced = true;
	tell(store, &(StoreHealth){ .trouble = store->trouble });
}

static void begin_trouble(Store *store, const Request *request) {
	store->trouble = xstrdup(request->failure);
	/* Damage is told of together with its remedy, which takes a moment. */
	if (request->code == DATABASE_DAMAGED) {
		probe(store);
		return;
	}
	timer_set(store->next_probe, clock_now() + PROBE_INTERVAL);
	announce_trouble(store);
}

static void note_stall(Store *store) {
	StoreThread *thread = &store->thread;

	store->stalled = true;
	replace_string(&store->trouble, xstrdup(STALLED));
	pthread_mutex_lock(&thread->mutex);
	LIST_FOR_EACH (Request, request, thread->queued)
		if (request != store->probe)
			turn_away(store, request, STALLED);
	pthread_mutex_unlock(&thread->mutex);
	probe(store);
	announce_trouble(store);
}

static bool has_stalled(Store *store) {
	uint64_t progress = store->thread.database.progress;

	store->idle_seconds = progress == store->progress_seen ? store->idle_seconds + 1 : 0;
	store->progress_seen = progress;
	return store->idle_seconds >= STALL_SECONDS;
}

static void on_watchdog(void *userdata) {
	Store *store = userdata;

	if (store->n_unanswered == 0 || store->stalled)
		return;
	if (has_stalled(store))
		note_stall(store);
	else
		timer_set(store->watchdog, clock_now() + SECOND);
}

/* All in one batch, so that no reader sees a later event before an earlier one. */
static void write_backlog(Store *store) {
	expect_answers(store, store->backlog.requests.count);
	pthread_mutex_lock(&store->thread.mutex);
	requests_move(&store->backlog.requests, &store->thread.queued);
	pthread_cond_signal(&store->thread.has_work);
	pthread_mutex_unlock(&store->thread.mutex);
}

static void on_probed(Store *store, Request *request) {
	store->probe = NULL;
	if (MOVE(store->stalled))
		timer_set(store->watchdog, clock_now() + SECOND);
	store->damage = store->damage ?: MOVE(request->snapshot.damage);
	if (request->failure) {
		replace_string(&store->trouble, xstrdup(request->failure));
		timer_set(store->next_probe, clock_now() + PROBE_INTERVAL);
		announce_trouble(store);
		return;
	}

	store->loaded = true;
	store->announced = false;
	replace_string(&store->trouble, NULL);
	replace_string(&request->snapshot.damage, MOVE(store->damage));
	timer_stop(store->next_probe);
	write_backlog(store);
	tell(store, &(StoreHealth){
			    .damage = request->snapshot.damage,
			    .snapshot = request->loads ? &request->snapshot : NULL,
			    .n_events_dropped = MOVE(store->backlog.n_dropped),
		    });
}

static void hold_back(Store *store, Request *request) {
	request->store = store;
	request->code = 0;
	request->failure = NULL;
	request->file_at_fault = false;
	request_free(backlog_add(&store->backlog, request));
}

static void answer(Store *store, Request *request) {
	if (request->listed && !request->failure)
		backlog_complete(&store->backlog, request);

	if (!request->run)
		on_probed(store, request);
	else if (request->done)
		request->done(request->failure, request->userdata);
	else if (request->listed)
		request->listed(request->failure, &request->events, request->userdata);
	else if (request->task_done)
		request->task_done(request->failure, request->data, request->userdata);
	else if (request->code == DATABASE_REFUSED)
		log_warning("The state database refused a change: %s", request->failure);
}

static void on_finished(void *userdata) {
	Store *store = userdata;
	List finished = {};
	eventfd_t ignored;

	eventfd_read(store->thread.finished_fd, &ignored);
	pthread_mutex_lock(&store->thread.mutex);
	requests_move(&store->thread.finished, &finished);
	pthread_mutex_unlock(&store->thread.mutex);

	LIST_FOR_EACH (Request, request, finished) {
		store->n_unanswered--;
		if (request->file_at_fault && !store->trouble)
			begin_trouble(store, request);
		bool may_yet_work = request->file_at_fault || (request->failure && request->code == 0);
		if (request->run == run_add_event && may_yet_work) {
			hold_back(store, request);
			continue;
		}
		answer(store, request);
		request_free(request);
	}
	/* Also those that were turned away just before the trouble ended. */
	if (!store->trouble && store->backlog.requests.count > 0)
		write_backlog(store);
	if (store->n_unanswered == 0)
		timer_stop(store->watchdog);
}

static void run_task(Database *database, Request *request) {
	request->task->run(database, request->arena, request->data);
}

Pending *store_submit(Store *store, const StoreTask *task, Arena *arena, void *data, StoreTaskDoneFn done,
		      void *userdata) {
	Request *request = request_new(run_task, task->writes);

	arena_free(request->arena);
	request->arena = arena;
	request->task = task;
	request->data = data;
	request->task_done = done;
	request->userdata = userdata;
	return submit(store, request);
}

void store_add_event(Store *store, const Event *event) {
	Request *request = request_new(run_add_event, true);

	request->event = event_copy(request->arena, event);
	if (store->trouble)
		hold_back(store, request);
	else
		submit(store, request);
}

static Pending *submit_write(Store *store, Request *request, StoreDoneFn done, void *userdata) {
	request->done = done;
	request->userdata = userdata;
	return submit(store, request);
}

static void run_save_service(Database *database, Request *request) {
	database_save_service(database, &request->record, clock_now(), clock_wall());
}

Pending *store_save_service(Store *store, const ServiceRecord *record, StoreDoneFn done, void *userdata) {
	Request *request = request_new(run_save_service, true);

	request->record = service_record_copy(record);
	return submit_write(store, request, done, userdata);
}

static void run_save_panic(Database *database, Request *request) {
	database_save_panic(database, &request->panic);
}

Pending *store_save_panic(Store *store, const Switch *panic, StoreDoneFn done, void *userdata) {
	Request *request = request_new(run_save_panic, true);

	request->panic = *panic;
	return submit_write(store, request, done, userdata);
}

static void run_nothing(Database *database, Request *request) {
}

Pending *store_flush(Store *store, StoreDoneFn done, void *userdata) {
	return submit_write(store, request_new(run_nothing, true), done, userdata);
}

static void run_list_events(Database *database, Request *request) {
	request->events = database_list_events(database, request->arena, &request->filter);
}

Pending *store_list_events(Store *store, const EventFilter *filter, StoreEventsFn done, void *userdata) {
	Request *request = request_new(run_list_events, false);

	request->filter = *filter;
	request->filter.service = arena_strdup(request->arena, filter->service);
	request->filter.watch = arena_strdup(request->arena, filter->watch);
	request->filter.kind = arena_strdup(request->arena, filter->kind);
	request->filter.status = arena_strdup(request->arena, filter->status);
	request->filter.services = arena_strdup(request->arena, filter->services);
	request->listed = done;
	request->userdata = userdata;
	return submit(store, request);
}

void store_set_cache_size(Store *store, int64_t cache_size) {
	store->thread.cache_size = cache_size;
}

void store_watch_health(Store *store, StoreHealthFn changed, void *userdata) {
	store->health_changed = changed;
	store->health_userdata = userdata;
}

const char *store_trouble(const Store *store) {
	return store->trouble;
}

static void leave_loop(Store *store) {
	reader_free(MOVE(store->finished_reader));
	timer_free(MOVE(store->watchdog));
	timer_free(MOVE(store->next_probe));
}

/* Only while no thread runs. */
static void store_free(Store *store) {
	leave_loop(store);
	requests_move(&store->backlog.requests, &store->thread.finished);
	LIST_FOR_EACH (Request, request, store->thread.finished)
		request_free(request);
	fd_close(&store->thread.finished_fd);
	free(store->thread.directory);
	free(store->trouble);
	free(store->damage);
	free(store);
}

static int start_thread(Store *store) {
	StoreThread *thread = &store->thread;

	thread->finished_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (thread->finished_fd < 0)
		return -errno;
	int r = reader_new(thread->finished_fd, on_finished, store, &store->finished_reader);
	return r < 0 ? r : -pthread_create(&thread->id, NULL, store_thread_main, thread);
}

/* NULL if the disk stalls first. */
static Request *await_first_probe(Store *store) {
	struct pollfd finished = { store->thread.finished_fd, POLLIN };

	probe(store);
	while (poll(&finished, 1, SECOND / MSEC) <= 0)
		if (has_stalled(store))
			return NULL;

	pthread_mutex_lock(&store->thread.mutex);
	Request *request = LIST_FIRST(Request, store->thread.finished);
	pthread_mutex_unlock(&store->thread.mutex);
	return request;
}

int store_open(const char *directory, int64_t cache_size, Snapshot *snapshot, Store **ret, Error *error) {
	Store *store = NEW(Store);

	*store = (Store){
		.thread = { .directory = xstrdup(directory),
			    .cache_size = cache_size,
			    .mutex = PTHREAD_MUTEX_INITIALIZER,
			    .has_work = PTHREAD_COND_INITIALIZER },
		.watchdog = timer_new(on_watchdog, store),
		.next_probe = timer_new(probe, store),
	};
	int r = start_thread(store);
	if (r < 0) {
		store_free(store);
		return error_set_errno(error, r, "cannot start the database's thread");
	}

	Request *first = await_first_probe(store);
	if (first && first->code == DATABASE_FOREIGN) {
		r = error_set(error, first->code, "%s", first->failure);
		store_close(store);
		return r;
	}
	*snapshot = first && !first->failure ? MOVE(first->snapshot)
					     : (Snapshot){ .last_event_id = event_id_after_loss() };
	if (first)
		on_finished(store);
	else
		note_stall(store);
	*ret = store;
	return 0;
}

void store_close(Store *store) {
	struct timespec deadline = {};

	if (!store)
		return;
	pthread_mutex_lock(&store->thread.mutex);
	store->thread.closing = true;
	pthread_cond_signal(&store->thread.has_work);
	pthread_mutex_unlock(&store->thread.mutex);

	clock_gettime(CLOCK_MONOTONIC, &deadline);
	deadline.tv_sec += store->stalled ? 0 : CLOSE_TIMEOUT_SECONDS;
	/* A thread that is stuck on the disk keeps the store, and ends with the process. */
	if (pthread_clockjoin_np(store->thread.id, NULL, CLOCK_MONOTONIC, &deadline) == 0)
		store_free(store);
	else
		leave_loop(store);
}
