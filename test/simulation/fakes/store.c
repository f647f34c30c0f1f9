#include "fakes/store.h"

#include "base/list.h"
#include "base/text.h"
#include "chance.h"
#include "fakes/loop.h"
#include "oracle/oracle.h"
#include "trace.h"
#include "world/world.h"

struct Store {
	List queue;
	usec_t busy_until;
};

typedef struct Write {
	Pending pending;
	Link link;
	ServiceRecord record; /* without a name, this is a write of `panic` */
	Switch panic;
	struct Deed *cause;
	Timer *timer;
	StoreDoneFn done;
	void *userdata;
} Write;

static Snapshot disk;

void disk_erase(void) {
	snapshot_clear(&disk);
}

static ServiceRecord *find(const char *name) {
	FOR_EACH (record, disk.services)
		if (streq(record->name, name))
			return record;
	return NULL;
}

const ServiceRecord *disk_record(const char *name) {
	return find(name);
}

bool disk_panic(void) {
	return disk.panic.on;
}

int store_open(const char *directory, int64_t cache_size, Snapshot *snapshot, Store **ret, Error *error) {
	if (!world.store_opens)
		return error_set(error, -EIO, "the disk is broken");

	*snapshot = (Snapshot){ .panic = disk.panic };
	FOR_EACH (record, disk.services)
		*PUSH(snapshot->services) = service_record_copy(record);
	*ret = NEW(Store);
	return 0;
}

static void write_free(Write *write) {
	list_remove(&write->link);
	timer_free(write->timer);
	service_record_clear(&write->record);
	free(write);
}

static const char *commit(Write *write) {
	if (chance_percent(world.weather.store_failures)) {
		trace("store", "fails to write %s", write->record.name ?: "the panic switch");
		oracle_on_write_lost(&write->record);
		return "the disk is full";
	}
	if (!write->record.name) {
		disk.panic = write->panic;
		return NULL;
	}

	ServiceRecord *stored = find(write->record.name) ?: PUSH(disk.services);
	if (stored->intent.action != write->record.intent.action)
		trace("store", "%s now has the intent '%s'", write->record.name,
		      action_names[write->record.intent.action]);
	service_record_clear(stored);
	*stored = MOVE(write->record);
	oracle_on_stored(stored);
	return NULL;
}

static void on_written(void *userdata) {
	Write *write = userdata;
	const char *failure = commit(write);
	StoreDoneFn done = write->done;
	void *owner = write->userdata;

	write_free(write);
	if (done)
		done(failure, owner);
}

void store_close(Store *store) {
	if (!store)
		return;
	LIST_FOR_EACH (Write, write, store->queue) {
		loop_cause = write->cause;
		if (world.daemon_is_dead)
			oracle_on_write_lost(&write->record);
		else
			commit(write);
		write_free(write);
	}
	loop_cause = NULL;
	free(store);
}

static void silence(Pending *pending) {
	CONTAINER_OF(pending, Write, pending)->done = NULL;
}

static Write *enqueue(Store *store, StoreDoneFn done, void *userdata) {
	Write *write = NEW(Write);
	usec_t takes = chance_percent(world.weather.slowness) ? chance_spread(8 * SECOND) : 5 * MSEC;

	*write = (Write){
		.pending.cancel = silence,
		.cause = loop_cause,
		.timer = timer_new(on_written, write),
		.done = done,
		.userdata = userdata,
	};
	/* The writes that wait go to the disk together. */
	store->busy_until = MAX(store->busy_until, clock_now() + takes);
	timer_set(write->timer, store->busy_until);
	list_append(&store->queue, &write->link);
	return write;
}

Pending *store_save_service(Store *store, const ServiceRecord *record, StoreDoneFn done, void *userdata) {
	Write *write = enqueue(store, done, userdata);

	write->record = service_record_copy(record);
	if (!world.daemon_is_dead)
		oracle_on_storing(record);
	return &write->pending;
}

Pending *store_save_panic(Store *store, const Switch *panic, StoreDoneFn done, void *userdata) {
	Write *write = enqueue(store, done, userdata);

	write->panic = *panic;
	return &write->pending;
}

/* The oracle counts events in the journal, which a crash does not cut short. */
void store_add_event(Store *store, const Event *event) {
}

void store_watch_health(Store *store, StoreHealthFn changed, void *userdata) {
}

/* Its writes fail one by one, which is harder on the daemon than trouble that it knows of. */
const char *store_trouble(const Store *store) {
	return NULL;
}

void store_set_cache_size(Store *store, int64_t cache_size) {
}

/* Only the bus waits for that. */
Pending *store_flush(Store *store, StoreDoneFn done, void *userdata) {
	abort();
}

/* Only the bus and the Telegram bot read them. */
Pending *store_list_events(Store *store, const EventFilter *filter, StoreEventsFn done, void *userdata) {
	abort();
}

/* History and notifications are no part of the simulation. */
Pending *store_submit(Store *store, const StoreTask *task, Arena *arena, void *data, StoreTaskDoneFn done,
		      void *userdata) {
	abort();
}
