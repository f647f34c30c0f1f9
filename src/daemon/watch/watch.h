#pragma once

/* One watch: what is known about it now. Like a service, it lives as long as the manager. */

#include "base/states.h"
#include "daemon/service.h"

/* What can follow from a firing, in the order in which it does. */
typedef enum Deed {
	DEED_EXPAND,
	DEED_MAKESTEP,
	DEED_KILL,
	DEED_HOOK,
	DEED_RECOVER_HOOK,
} Deed;

#define N_DEEDS (DEED_RECOVER_HOOK + 1)

struct Watch {
	Link link;
	Manager *manager;
	const WatchSpec *spec; /* in the manager's generation; NULL while it is not configured */
	ServiceRecord record;  /* its pause, its policy, and one rule for its window */
	const char *name;      /* within the record's */

	Tick tick;
	Pending *sampling; /* a cycle, until it has its result */
	Pending *acting;   /* what that cycle called for; it outlasts a reload */
	struct Errand *errand;
	List mountings;

	Finding finding;
	usec_t sampled_at;
	bool has_reacted;           /* to a result, since monitoring began */
	bool is_blind;              /* it cannot probe, and that has had its event */
	bool has_seen_onset;        /* `notify_on` has had this fault, so its episode's start is no news */
	uint64_t reported[N_DEEDS]; /* what last went wrong with each, so that this is said once */

	WatchState state;
	usec_t state_changed_at; /* wall clock */
	bool was_firing;         /* when the bus was last told */
	bool is_listed;          /* on the bus */
	bool is_unobserved;
	Recap recap;
	struct Dossier *dossier; /* the herald's */
};

/* Takes the record. */
Watch *watch_new(Manager *manager, ServiceRecord *record);
void watch_free(Watch *watch);
/* Moves it to a new spec, keeping its window, and its baseline if the check is the same. */
void watch_configure(Watch *watch, const WatchSpec *spec);
void watch_retire(Watch *watch);
/* For a stored record that comes late: takes from it whatever holds Sermo back. */
void watch_recall(Watch *watch, ServiceRecord *stored);

/* Returns whether that was a change. It logs no event. */
bool watch_set_paused(Watch *watch, bool paused, ChangeSource source);
void watch_save(Watch *watch);
/* Decides its state anew. The bus hears of it if that has changed, or if `is_reconfigured`. */
void watch_publish(Watch *watch, bool is_reconfigured);

static inline bool watch_is_monitored(const Watch *watch) {
	return watch->spec && watch->spec->enabled && !watch->record.pause.on;
}

static inline Progress *watch_progress(const Watch *watch) {
	return &watch->record.rules.items[0].progress;
}

/* NULL for a host watch. */
static inline Service *watch_service(const Watch *watch) {
	return watch->spec && watch->spec->service ? manager_find(watch->manager, watch->spec->service)
						   : NULL;
}

/* A health check fires when it fails, and a condition when it holds, whatever `reports` says. */
bool watch_result_fires(const WatchSpec *spec, const CheckResult *result);
Severity watch_result_severity(const WatchSpec *spec, const CheckResult *result);
