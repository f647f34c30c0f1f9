#include "store/store.h"

#include <inttypes.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <time.h>

#include "base/io.h"
#include "base/list.h"
#include "base/loop.h"
#include "store/database.h"

#define QUEUE_MAX 16384
#define CLOSE_TIMEOUT_SECONDS 5

typedef struct Request Request;

struct Request {
	Pending pending;
	Link link;
	Store *store;
	void (*run)(Database *database, Request *request); /* on the thread */
	bool writes;
	Arena *arena;
	const char *failure;

	Event event;
	ServiceRecord record;
	Switch panic;
	int64_t cache_size;
	EventFilter filter;
	Events events;
	const StoreTask *task;
	void *data;

	/* Only the loop touches these. */
	StoreDoneFn done;
	StoreEventsFn listed;
	StoreTaskDoneFn task_done;
	void *userdata;
};

struct Store {
	Database database;
	pthread_t thread;
	int finished_fd;
	Reader *finished_reader;
	bool failing;
	StoreDoneFn health_changed;
	void *health_userdata;

	pthread_mutex_t mutex; /* guards the rest */
	pthread_cond_t has_work;
	List queued;
	List finished;
	bool closing;
};

static void request_free(Request *request) {
	list_remove(&request->link);
	service_record_clear(&request->record);
	arena_free(request->arena);
	free(request);
}

static void move_all(List *from, List *to) {
	LIST_FOR_EACH (Request, request, *from)
		list_append(to, &request->link);
}

static void note_outcome(Database *database, Request *request) {
	if (database->failure < 0)
		request->failure = arena_strdup(request->arena, database->error.message);
}

/* The writes of a batch share one transaction, and so one sync. Reads come after, and see them. */
static void run_batch(Database *database, List *batch) {
	database_run(database, "BEGIN", "");
	LIST_FOR_EACH (Request, request, *batch)
		if (request->writes)
			request->run(database, request);
	database_run(database, "COMMIT", "");
	LIST_FOR_EACH (Request, request, *batch)
		if (request->writes)
			note_outcome(database, request);
	if (MOVE(database->failure) < 0)
		sqlite3_exec(database->sqlite, "ROLLBACK", NULL, NULL, NULL);

	LIST_FOR_EACH (Request, request, *batch) {
		if (request->writes)
			continue;
		request->run(database, request);
		note_outcome(database, request);
		database->failure = 0;
	}
}

static void *serve(void *userdata) {
	Store *store = userdata;
	List batch = {};

	pthread_mutex_lock(&store->mutex);
	while (store->queued.count > 0 || !store->closing) {
		if (store->queued.count == 0) {
			pthread_cond_wait(&store->has_work, &store->mutex);
			continue;
		}
		move_all(&store->queued, &batch);
		pthread_mutex_unlock(&store->mutex);

		run_batch(&store->database, &batch);

		pthread_mutex_lock(&store->mutex);
		move_all(&batch, &store->finished);
		eventfd_write(store->finished_fd, 1);
	}
	pthread_mutex_unlock(&store->mutex);
	database_close(&store->database);
	return NULL;
}

static void on_finished(void *userdata) {
	Store *store = userdata;
	List finished = {};
	eventfd_t ignored;

	eventfd_read(store->finished_fd, &ignored);
	pthread_mutex_lock(&store->mutex);
	move_all(&store->finished, &finished);
	pthread_mutex_unlock(&store->mutex);

	LIST_FOR_EACH (Request, request, finished) {
		if (request->writes && store->failing != (request->failure != NULL)) {
			store->failing = request->failure;
			if (store->health_changed)
				store->health_changed(request->failure, store->health_userdata);
		}
		if (request->done)
			request->done(request->failure, request->userdata);
		else if (request->listed)
			request->listed(request->failure, &request->events, request->userdata);
		else if (request->task_done)
			request->task_done(request->failure, request->data, request->userdata);
		request_free(request);
	}
}

static void cancel(Pending *pending) {
	Request *request = CONTAINER_OF(pending, Request, pending);
	Store *store = request->store;

	request->done = NULL;
	request->listed = NULL;
	request->task_done = NULL;
	/* Or a client that asks and hangs up, again and again, could bury the writes under reads. */
	pthread_mutex_lock(&store->mutex);
	if (!request->writes && request->link.list == &store->queued)
		request_free(request);
	pthread_mutex_unlock(&store->mutex);
}

static Request *request_new(void (*run)(Database *database, Request *request), bool writes) {
	Request *request = NEW(Request);

	*request = (Request){ .pending.cancel = cancel, .run = run, .writes = writes, .arena = arena_new() };
	return request;
}

static Pending *submit(Store *store, Request *request) {
	request->store = store;
	pthread_mutex_lock(&store->mutex);
	if (store->queued.count < QUEUE_MAX) {
		list_append(&store->queued, &request->link);
		pthread_cond_signal(&store->has_work);
	} else {
		request->failure = "the database has stalled, and its queue is full";
		list_append(&store->finished, &request->link);
		eventfd_write(store->finished_fd, 1);
	}
	pthread_mutex_unlock(&store->mutex);
	return &request->pending;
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

static void run_add_event(Database *database, Request *request) {
	database_add_event(database, &request->event);
}

void store_add_event(Store *store, const Event *event) {
	Request *request = request_new(run_add_event, true);
	Event *copy = &request->event;
	const char **strings[] = {
		&copy->service, &copy->rule,    &copy->check,  &copy->action,
		&copy->status,  &copy->message, &copy->output,
	};

	*copy = *event;
	for (size_t i = 0; i < COUNT(strings); i++)
		*strings[i] = arena_strdup(request->arena, *strings[i]);
	submit(store, request);
}

static void run_save_service(Database *database, Request *request) {
	database_save_service(database, &request->record, clock_now(), clock_wall());
}

Pending *store_save_service(Store *store, const ServiceRecord *record, StoreDoneFn done, void *userdata) {
	Request *request = request_new(run_save_service, true);

	request->record = service_record_copy(record);
	request->done = done;
	request->userdata = userdata;
	return submit(store, request);
}

static void run_save_panic(Database *database, Request *request) {
	database_save_panic(database, &request->panic);
}

Pending *store_save_panic(Store *store, const Switch *panic, StoreDoneFn done, void *userdata) {
	Request *request = request_new(run_save_panic, true);

	request->panic = *panic;
	request->done = done;
	request->userdata = userdata;
	return submit(store, request);
}

static void run_list_events(Database *database, Request *request) {
	request->events = database_list_events(database, request->arena, &request->filter);
}

Pending *store_list_events(Store *store, const EventFilter *filter, StoreEventsFn done, void *userdata) {
	Request *request = request_new(run_list_events, false);

	request->filter = (EventFilter){ arena_strdup(request->arena, filter->service), filter->limit };
	request->listed = done;
	request->userdata = userdata;
	return submit(store, request);
}

static void run_set_cache_size(Database *database, Request *request) {
	AUTO_FREE char *sql = xformat("PRAGMA cache_size = -%" PRIi64, MAX(request->cache_size / 1024, 1));
	database_run(database, sql, "");
}

void store_set_cache_size(Store *store, int64_t cache_size) {
	Request *request = request_new(run_set_cache_size, false);

	request->cache_size = cache_size;
	submit(store, request);
}

void store_watch_health(Store *store, StoreDoneFn changed, void *userdata) {
	store->health_changed = changed;
	store->health_userdata = userdata;
}

/* Only while no thread runs. */
static void store_free(Store *store) {
	LIST_FOR_EACH (Request, request, store->finished)
		request_free(request);
	database_close(&store->database);
	reader_free(store->finished_reader);
	fd_close(&store->finished_fd);
	free(store);
}
DEFINE_AUTO(Store, store_free)

int store_open(const char *directory, int64_t cache_size, Snapshot *snapshot, Store **ret, Error *error) {
	AUTO(snapshot_clear) Snapshot loaded = {};
	AUTO(store_free) Store *store = NEW(Store);

	*store = (Store){ .finished_fd = -1,
			  .mutex = PTHREAD_MUTEX_INITIALIZER,
			  .has_work = PTHREAD_COND_INITIALIZER };
	int r = database_open(&store->database, directory, cache_size, error);
	if (r < 0)
		return r;
	database_load(&store->database, &loaded, clock_now(), clock_wall());
	if (store->database.failure < 0)
		return error_set(error, store->database.failure, "cannot read %s/" DATABASE_FILE ": %s",
				 directory, store->database.error.message);

	store->finished_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	r = store->finished_fd < 0
		    ? -errno
		    : reader_new(store->finished_fd, on_finished, store, &store->finished_reader);
	if (r >= 0)
		r = -pthread_create(&store->thread, NULL, serve, store);
	if (r < 0)
		return error_set_errno(error, r, "cannot start the database's thread");

	*snapshot = MOVE(loaded);
	*ret = MOVE(store);
	return 0;
}

void store_close(Store *store) {
	struct timespec deadline = {};

	if (!store)
		return;
	pthread_mutex_lock(&store->mutex);
	store->closing = true;
	pthread_cond_signal(&store->has_work);
	pthread_mutex_unlock(&store->mutex);

	clock_gettime(CLOCK_MONOTONIC, &deadline);
	deadline.tv_sec += CLOSE_TIMEOUT_SECONDS;
	/* A thread that is stuck on the disk keeps the store, and ends with the process. */
	if (pthread_clockjoin_np(store->thread, NULL, CLOCK_MONOTONIC, &deadline) == 0)
		store_free(store);
}
