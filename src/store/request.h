#pragma once

/* What the loop's side of the store (store.c) and its thread (thread.c) share. */

#include <pthread.h>

#include "base/list.h"
#include "store/database.h"
#include "store/store.h"

typedef struct Request Request;

struct Request {
	Pending pending;
	Link link;
	Store *store;
	void (*run)(Database *database, Request *request); /* on the thread; NULL for a probe */
	bool writes;
	Arena *arena;

	int code;            /* why it failed */
	const char *failure; /* the same in words */
	bool file_at_fault;  /* rather than this request, so that no write works until a probe does */

	Event event;
	ServiceRecord record;
	Switch panic;
	EventFilter filter;
	Events events;
	const StoreTask *task;
	void *data;
	bool loads;        /* a probe that reads the snapshot */
	Snapshot snapshot; /* any probe fills in `damage` */

	/* Only the loop touches these. */
	StoreDoneFn done;
	StoreEventsFn listed;
	StoreTaskDoneFn task_done;
	void *userdata;
};

typedef struct StoreThread {
	pthread_t id;
	int finished_fd;
	_Atomic int64_t cache_size;

	/* The thread's own, but for `database.progress`. */
	Database database;
	char *directory;
	bool has_opened;
	int64_t cache_size_in_force;
	int fault; /* while it is set, only a probe writes */
	Error fault_text;
	unsigned n_set_aside;

	pthread_mutex_t mutex; /* guards the rest */
	pthread_cond_t has_work;
	List queued;
	List running;
	List finished;
	bool closing;
} StoreThread;

/*
 * A probe opens the file if need be, replaces a damaged one, and tries a write. The first request must
 * be one.
 */
void *store_thread_main(void *userdata);

static inline void requests_move(List *from, List *to) {
	LIST_FOR_EACH (Request, request, *from)
		list_append(to, &request->link);
}
