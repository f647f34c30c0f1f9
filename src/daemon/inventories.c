#include "daemon/inventories.h"

#include "base/bus-json.h"
#include "base/text.h"
#include "daemon/background.h"

#define KEPT_FOR (5 * MINUTE)
#define FAILURE_KEPT_FOR (10 * SECOND)
/* For the files and the commands together. A caller on the bus waits 25 seconds by default. */
#define RUN_TIMEOUT (20 * SECOND)
#define ERRORS_SHOWN 10

/* The thread's own, until it has ended. */
typedef struct Load {
	LoadOptions options;
	InventoryKind kind;
	Issues issues;
	Inventory *inventory;
} Load;

/* The list of one kind. */
typedef struct Shelf {
	const Manager *manager;
	InventoryKind kind;
	List waiting;
	Timer *attend;

	Listing listing;
	uint64_t generation_number; /* when the latest run began */
	usec_t expires_at;

	Load *load; /* NULL unless a run is under way */
	usec_t deadline;
	Background *loading;
	Pool *pool;
	Pending *gathering;
} Shelf;

struct Inventories {
	Shelf shelves[INVENTORY_PATTERNS];
};

typedef struct Waiter {
	Pending pending;
	Link link;
	ListingFn done;
	void *userdata;
} Waiter;

static void listing_clear(Listing *listing) {
	json_decref(listing->items);
	strings_clear(&listing->faulty);
	free(listing->details);
	*listing = (Listing){};
}

static Listing listing_of(const Inventory *inventory) {
	AUTO_JSON json_t *all = inventory_report(inventory);
	Listing listing = { .items = json_array() };

	for (size_t i = 0; i < inventory->count; i++) {
		json_t *item = json_array_get(all, i);

		/* One that could not be examined may well be installed. */
		if (!streq(get_text(item, "status"), "not installed"))
			json_array_append(listing.items, item);
		if (inventory->items[i].problem)
			strings_add(&listing.faulty, inventory->items[i].name);
	}
	return listing;
}

static void drop_run(Shelf *shelf) {
	Load *load = MOVE(shelf->load);

	pending_cancel(&shelf->gathering);
	if (shelf->pool)
		pool_free(MOVE(shelf->pool));
	if (!background_free(MOVE(shelf->loading), 0) || !load)
		return;
	issues_clear(&load->issues);
	inventory_free(load->inventory);
	free(load);
}

static void finish_run(Shelf *shelf, Listing listing) {
	drop_run(shelf);
	shelf->listing = listing;
	shelf->expires_at = clock_now() + (listing.failure ? FAILURE_KEPT_FOR : KEPT_FOR);
	timer_set(shelf->attend, 0);
}

static void on_gathered(void *userdata) {
	Shelf *shelf = userdata;

	shelf->gathering = NULL;
	finish_run(shelf, listing_of(shelf->load->inventory));
}

static void on_loaded(void *userdata) {
	Shelf *shelf = userdata;
	const Load *load = shelf->load;

	background_free(MOVE(shelf->loading), 0);
	if (!load->inventory) {
		finish_run(shelf,
			   (Listing){ .failure = "the configuration files are invalid",
				      .details = issues_describe_errors(&load->issues, ERRORS_SHOWN) });
		return;
	}
	shelf->pool = inventory_pool_new();
	shelf->gathering = inventory_gather(load->inventory, &(GatherRequest){ .pool = shelf->pool,
									       .deadline = shelf->deadline,
									       .done = on_gathered,
									       .userdata = shelf });
}

static void read_catalog(void *userdata) {
	Load *load = userdata;

	load->inventory = inventory_load(&load->options, load->kind, &load->issues);
}

static void begin_run(Shelf *shelf) {
	listing_clear(&shelf->listing);
	shelf->generation_number = shelf->manager->generation_number;
	shelf->deadline = clock_now() + RUN_TIMEOUT;
	timer_set(shelf->attend, shelf->deadline);

	shelf->load = NEW(Load);
	*shelf->load = (Load){ .options = shelf->manager->load_options, .kind = shelf->kind };
	shelf->loading = background_start(read_catalog, shelf->load, on_loaded, shelf);
	if (!shelf->loading)
		finish_run(shelf, (Listing){ .failure = "no thread can be started" });
}

static void answer(Shelf *shelf, const Listing *listing) {
	for (Waiter *waiter; (waiter = LIST_FIRST(Waiter, shelf->waiting));) {
		list_remove(&waiter->link);
		waiter->done(listing, waiter->userdata);
		free(waiter);
	}
}

static bool is_current(const Shelf *shelf) {
	return clock_now() < shelf->expires_at &&
	       shelf->generation_number == shelf->manager->generation_number;
}

static void attend(void *userdata) {
	Shelf *shelf = userdata;

	if (shelf->waiting.count == 0 || shelf->gathering)
		return;
	if (!shelf->loading && is_current(shelf))
		answer(shelf, &shelf->listing);
	else if (!shelf->loading)
		begin_run(shelf);
	else if (clock_now() < shelf->deadline)
		timer_set(shelf->attend, shelf->deadline);
	else /* The thread is stuck, on a dead mount say, and another would be too. */
		answer(shelf, &(Listing){ .failure = "reading the catalog takes too long" });
}

static void cancel(Pending *pending) {
	Waiter *waiter = CONTAINER_OF(pending, Waiter, pending);

	list_remove(&waiter->link);
	free(waiter);
}

Pending *inventories_ask(Inventories *inventories, InventoryKind kind, ListingFn done, void *userdata) {
	Shelf *shelf = &inventories->shelves[kind];
	Waiter *waiter = NEW(Waiter);

	*waiter = (Waiter){ .pending.cancel = cancel, .done = done, .userdata = userdata };
	list_append(&shelf->waiting, &waiter->link);
	timer_set(shelf->attend, 0);
	return &waiter->pending;
}

Inventories *inventories_new(const Manager *manager) {
	Inventories *inventories = NEW(Inventories);

	for (InventoryKind kind = 0; kind < COUNT(inventories->shelves); kind++) {
		Shelf *shelf = &inventories->shelves[kind];

		*shelf = (Shelf){ .manager = manager, .kind = kind, .attend = timer_new(attend, shelf) };
		timer_set_priority(shelf->attend, PRIORITY_CLIENT);
	}
	return inventories;
}

void inventories_free(Inventories *inventories) {
	for (size_t i = 0; i < COUNT(inventories->shelves); i++) {
		drop_run(&inventories->shelves[i]);
		listing_clear(&inventories->shelves[i].listing);
		timer_free(inventories->shelves[i].attend);
	}
	free(inventories);
}
