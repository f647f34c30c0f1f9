#pragma once

/*
 * What the host has of the catalog, for the bus. A list is made when it is asked for: a thread reads the
 * catalog, and workers apart from those of the checks run its commands. Those who ask meanwhile share that
 * run, and its result, a failure too, is kept for five minutes or until a reload.
 */

#include "daemon/manager.h"
#include "inventory/inventory.h"

typedef struct Inventories Inventories;

typedef struct Listing {
	json_t *items;       /* as from inventory_report(), less what is not installed; NULL on failure */
	Strings faulty;      /* the names of those whose status quotes their document */
	const char *failure; /* for anyone to read */
	char *details;       /* of the failure, which quote the files; may be NULL */
} Listing;

typedef void (*ListingFn)(const Listing *listing, void *userdata);

Inventories *inventories_new(const Manager *manager);
/* Every request must have ended or been cancelled. */
void inventories_free(Inventories *inventories);

/* Not of the patterns. */
Pending *inventories_ask(Inventories *inventories, InventoryKind kind, ListingFn done, void *userdata);
