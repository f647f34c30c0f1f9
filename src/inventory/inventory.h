#pragma once

/* One folder of the catalog, and what this host has of it. */

#include "base/json.h"
#include "check/run.h"
#include "model/generation.h"

typedef enum InventoryKind {
	INVENTORY_SERVICES,
	INVENTORY_APPS,
	INVENTORY_LIBS,
	INVENTORY_PATTERNS,
} InventoryKind;

extern const char *const inventory_kind_names[];

/* A text that does not apply is NULL. */
typedef struct InventoryEntry {
	const char *name;
	const char *display_name;
	const char *description;
	const char *category;
	const char *binary;
	const char *version_source; /* the app that tells its version, if that is another */
	const char *problem;        /* with its document; its commands are then not run */
	size_t n_rules;             /* of a set of patterns */
	const Check *probe;         /* NULL if it is known to be absent */
	CheckResult result;         /* once it is gathered */
} InventoryEntry;

/* In name order. */
typedef struct Inventory {
	InventoryKind kind;
	Arena *arena;
	InventoryEntry *items;
	size_t count;
} Inventory;

/* Of the warnings that concern the list itself, rather than the configuration. */
#define INVENTORY_SCOPE "inventory"

/*
 * Reads the global file and the catalog, but no service, and runs nothing. NULL if those have errors, which
 * are then in `issues`. It blocks, but touches no shared state, so any thread may call it.
 */
Inventory *inventory_load(const LoadOptions *options, InventoryKind kind, Issues *issues);
void inventory_free(Inventory *inventory);
DEFINE_AUTO(Inventory, inventory_free)

/* How many programs are asked at a time. */
#define INVENTORY_PARALLEL 8

/* Workers for that many. */
Pool *inventory_pool_new(void);

typedef struct GatherRequest {
	Pool *pool;
	usec_t deadline; /* on clock_now(); what has not answered by then counts as failed */
	void (*progressed)(size_t n_done, size_t n_all, void *userdata); /* may be NULL */
	void (*done)(void *userdata);
	void *userdata;
} GatherRequest;

/* Fills in the results, from the loop. The inventory must outlive it. */
Pending *inventory_gather(Inventory *inventory, const GatherRequest *request);

/* An array with an object for each entry, installed or not. What commands printed is in it. */
json_t *inventory_report(const Inventory *inventory);
