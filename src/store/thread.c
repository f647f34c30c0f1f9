/* The store's thread: it carries out batches of requests, and mends what can be mended. */

#include <sys/eventfd.h>
#include <sys/statvfs.h>

#include "store/request.h"

/* With less than this free, a disk that has filled up would do so again with the next few writes. */
#define ROOM_TO_RESUME ((uint64_t)2 * 1024 * 1024)
/* A disk that ruins every file must not be filled with them. */
#define SET_ASIDE_MAX 3

static void fail(Request *request, int code, const Error *error) {
	request->code = code;
	request->failure = arena_strdup(request->arena, error->message);
}

static void fail_with_fault(StoreThread *thread, Request *request) {
	fail(request, thread->fault, &thread->fault_text);
	request->file_at_fault = true;
}

static void take_fault(StoreThread *thread) {
	Database *database = &thread->database;

	thread->fault_text = database->error;
	thread->fault = MOVE(database->failure);
	if (database->sqlite && !sqlite3_get_autocommit(database->sqlite))
		sqlite3_exec(database->sqlite, "ROLLBACK", NULL, NULL, NULL);
}

/* A mistake in one request's SQL must not cost the others their writes. */
static void run_write(Database *database, Request *request) {
	database_run(database, "SAVEPOINT request", "");
	request->run(database, request);
	if (database->failure == DATABASE_REFUSED) {
		fail(request, MOVE(database->failure), &database->error);
		database_run(database, "ROLLBACK TO request", "");
	}
	database_run(database, "RELEASE request", "");
}

/* They share one transaction, and so one sync. */
static void run_writes(StoreThread *thread) {
	Database *database = &thread->database;

	if (thread->fault == 0) {
		database_run(database, "BEGIN", "");
		LIST_FOR_EACH (Request, request, thread->running)
			if (request->writes)
				run_write(database, request);
		database_run(database, "COMMIT", "");
		if (database->failure < 0)
			take_fault(thread);
	}
	LIST_FOR_EACH (Request, request, thread->running)
		if (request->writes && thread->fault < 0)
			fail_with_fault(thread, request);
}

static void run_read(StoreThread *thread, Request *request) {
	Database *database = &thread->database;

	if (!database->sqlite || thread->fault == DATABASE_DAMAGED) {
		fail_with_fault(thread, request);
		return;
	}
	request->run(database, request);
	if (database->failure == DATABASE_DAMAGED) {
		take_fault(thread);
		fail_with_fault(thread, request);
	} else if (database->failure < 0) {
		fail(request, MOVE(database->failure), &database->error);
	}
}

static bool has_room(const char *directory) {
	struct statvfs disk;

	/* A file system that tells no size gets the benefit of the doubt. */
	return statvfs(directory, &disk) < 0 || disk.f_blocks == 0 ||
	       (uint64_t)disk.f_bfree * disk.f_frsize >= ROOM_TO_RESUME;
}

/* Opening anew also gets over a file system that was read-only, or was mounted again. */
static void reopen(StoreThread *thread, Request *probe) {
	Database *database = &thread->database;

	database_abandon(database);
	thread->cache_size_in_force = thread->cache_size;
	/* A file that has vanished may be on a disk that comes back. */
	if (thread->has_opened)
		thread->fault = database_find(thread->directory, &thread->fault_text);
	else
		thread->fault = 0;
	if (thread->fault == 0)
		thread->fault = database_open(database, thread->directory, thread->cache_size_in_force,
					      &thread->fault_text);
	if (thread->fault < 0)
		return;

	thread->has_opened = true;
	AUTO_FREE char *damage = database_make_safe(database, thread->directory);
	if (damage)
		replace_string(&probe->snapshot.damage, MOVE(damage));
	if (probe->loads)
		database_load(database, &probe->snapshot, clock_now(), clock_wall());
	database_run(database, "REPLACE INTO counters VALUES ('opened_wall', ?)", "i", clock_wall());
	if (database->failure < 0)
		take_fault(thread);
}

static void replace(StoreThread *thread, Request *probe) {
	AUTO_FREE char *damage = NULL;
	Error error;

	database_abandon(&thread->database);
	if (database_set_aside(thread->directory, thread->fault_text.message, &damage, &error) < 0) {
		fail(probe, thread->fault, &error);
		return;
	}
	thread->n_set_aside++;
	thread->has_opened = false;
	snapshot_clear(&probe->snapshot);
	reopen(thread, probe);
	replace_string(&probe->snapshot.damage, MOVE(damage));
}

static void run_probe(StoreThread *thread, Request *probe) {
	bool is_still_full = thread->fault == -ENOSPC && !has_room(thread->directory);

	if (thread->fault != DATABASE_DAMAGED && !is_still_full)
		reopen(thread, probe);
	if (thread->fault == DATABASE_DAMAGED && thread->n_set_aside < SET_ASIDE_MAX)
		replace(thread, probe);
	if (thread->fault < 0 && !probe->failure)
		fail_with_fault(thread, probe);
}

/* Reads come after the writes, and see them. */
static void run_batch(StoreThread *thread) {
	LIST_FOR_EACH (Request, request, thread->running)
		if (!request->run)
			run_probe(thread, request);
	if (thread->fault == 0 && thread->cache_size_in_force != thread->cache_size) {
		thread->cache_size_in_force = thread->cache_size;
		database_set_cache_size(&thread->database, thread->cache_size_in_force);
	}
	run_writes(thread);
	LIST_FOR_EACH (Request, request, thread->running)
		if (request->run && !request->writes)
			run_read(thread, request);
}

/* One read at a time, so that a crowd of readers delays an operation's intent by one query at most. */
static void take_batch(StoreThread *thread) {
	bool has_read = false;

	LIST_FOR_EACH (Request, request, thread->queued) {
		bool reads = request->run && !request->writes;

		if (!reads || !has_read)
			list_append(&thread->running, &request->link);
		has_read |= reads;
	}
}

void *store_thread_main(void *userdata) {
	StoreThread *thread = userdata;

	pthread_mutex_lock(&thread->mutex);
	while (thread->queued.count > 0 || !thread->closing) {
		if (thread->queued.count == 0) {
			pthread_cond_wait(&thread->has_work, &thread->mutex);
			continue;
		}
		take_batch(thread);
		pthread_mutex_unlock(&thread->mutex);

		run_batch(thread);

		pthread_mutex_lock(&thread->mutex);
		thread->database.progress++;
		requests_move(&thread->running, &thread->finished);
		eventfd_write(thread->finished_fd, 1);
	}
	pthread_mutex_unlock(&thread->mutex);
	if (thread->fault < 0)
		database_abandon(&thread->database);
	database_close(&thread->database);
	return NULL;
}
