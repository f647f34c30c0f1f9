#include "base/loop.h"
#include "inventory/inventory.h"

typedef struct Gathering Gathering;

typedef struct Lane {
	Gathering *gathering;
	InventoryEntry *entry;
	Pending *running;
} Lane;

struct Gathering {
	Pending pending;
	Inventory *inventory;
	GatherRequest request;
	Lane lanes[INVENTORY_PARALLEL];
	Timer *end;
	size_t n_begun;
	size_t n_done;
};

static void advance(Lane *lane);

static void cancel(Pending *pending) {
	Gathering *gathering = CONTAINER_OF(pending, Gathering, pending);

	for (size_t i = 0; i < COUNT(gathering->lanes); i++)
		pending_cancel(&gathering->lanes[i].running);
	timer_free(gathering->end);
	free(gathering);
}

static void finish(void *userdata) {
	Gathering *gathering = userdata;
	const GatherRequest request = gathering->request;

	FOR_EACH (entry, *gathering->inventory)
		if (entry->probe && !entry->result.message)
			check_conclude(&entry->result, CHECK_UNAVAILABLE,
				       "the time for the whole list ran out");
	cancel(&gathering->pending);
	request.done(request.userdata);
}

static void on_result(CheckResult *result, Pace pace, void *userdata) {
	Lane *lane = userdata;
	Gathering *gathering = lane->gathering;

	lane->running = NULL;
	lane->entry->result = MOVE(*result);
	gathering->n_done++;
	advance(lane);
	if (gathering->request.progressed)
		gathering->request.progressed(gathering->n_done, gathering->inventory->count,
					      gathering->request.userdata);
}

static void advance(Lane *lane) {
	Gathering *gathering = lane->gathering;
	Inventory *inventory = gathering->inventory;

	while (!lane->running && gathering->n_begun < inventory->count) {
		lane->entry = &inventory->items[gathering->n_begun++];
		if (lane->entry->probe)
			lane->running = check_submit(gathering->request.pool, lane->entry->probe,
						     &(CheckContext){ .asked_at = clock_now() }, PACE_UNKNOWN,
						     on_result, lane);
		else
			gathering->n_done++;
	}
	if (gathering->n_done == inventory->count)
		timer_set(gathering->end, 0);
}

Pool *inventory_pool_new(void) {
	/* There are spare workers, in case some are stuck in the kernel. */
	const PoolLimits limits = { INVENTORY_PARALLEL, (size_t)4 * INVENTORY_PARALLEL, MINUTE };

	return pool_new("/proc/self/exe", limits);
}

Pending *inventory_gather(Inventory *inventory, const GatherRequest *request) {
	Gathering *gathering = NEW(Gathering);

	*gathering = (Gathering){ .pending.cancel = cancel,
				  .inventory = inventory,
				  .request = *request,
				  .end = timer_new(finish, gathering) };
	timer_set(gathering->end, request->deadline);
	FOR_EACH (entry, *inventory)
		check_result_clear(&entry->result);
	for (size_t i = 0; i < COUNT(gathering->lanes); i++) {
		gathering->lanes[i].gathering = gathering;
		advance(&gathering->lanes[i]);
	}
	return &gathering->pending;
}
