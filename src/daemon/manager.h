#pragma once

/* The daemon's state: the configuration in force, its services and watches, and what they share. */

#include "base/hashmap.h"
#include "base/list.h"
#include "daemon/metronome.h"
#include "operation/engine.h"

typedef struct Service Service;
typedef struct Watch Watch;

/* Who asked for a change. NULL stands for the daemon itself. */
typedef struct Caller {
	uid_t uid;
	char name[CALLER_NAME_SIZE]; /* for people: "alice", or "web admin at 192.0.2.7" */
	bool is_web;
	const char *bus_name; /* NULL unless it is on the system bus */
} Caller;

/* One that can outlive the call. */
static inline Caller caller_copy(const Caller *caller) {
	Caller copy = *caller;

	copy.bus_name = NULL;
	return copy;
}

static inline ChangeSource caller_source(const Caller *caller) {
	return caller && caller->is_web ? CHANGED_BY_WEB : CHANGED_BY_CLI;
}

typedef enum ServiceChange {
	CHANGED_CONFIG = 1 << 0,
	CHANGED_STATE = 1 << 1,
	CHANGED_UNIT = 1 << 2,
	CHANGED_MONITORING = 1 << 3,
	CHANGED_OPERATION = 1 << 4,
	CHANGED_CHECKS = 1 << 5,
	CHANGED_LOCKS = 1 << 6,
} ServiceChange;

/* How the bus learns what happens, without the core knowing of the bus. */
typedef struct ManagerObserver {
	void (*manager_changed)(void *userdata);
	void (*event)(const Event *event, void *userdata);
	void (*service_added)(const Service *service, void *userdata);
	void (*service_removing)(const Service *service, void *userdata);
	void (*service_changed)(const Service *service, unsigned changes, void *userdata);
	void (*operation_step)(const Service *service, Action action, const StepReport *report,
			       const char *bus_name, void *userdata);
	void (*operation_finished)(const Service *service, const Outcome *outcome, void *userdata);
	void (*watch_added)(const Watch *watch, void *userdata);
	void (*watch_removing)(const Watch *watch, void *userdata);
	void (*watch_changed)(const Watch *watch, void *userdata);
} ManagerObserver;

typedef struct Manager {
	LoadOptions load_options;
	Generation *generation;
	uint64_t generation_number;
	Site site;

	/* Every service ever configured or stored. One that leaves keeps its record, in case it returns. */
	List services;
	Hashmap services_by_name;
	List watches; /* likewise */
	Hashmap watches_by_name;
	List heartbeats;
	List tasks; /* running operations */
	Metronome *metronome;
	struct Reloader *reloader;
	struct Archive *archive; /* may be NULL */
	struct History *history; /* may be NULL */
	struct Herald *herald;   /* may be NULL */
	struct Bot *bot;         /* may be NULL */
	struct Keeper *keeper;   /* may be NULL, as may the next two */
	struct AccessLog *access_log;
	struct Diagnostics *diagnostics;
	Strings missing_dropins; /* the generator's files, as of the last reload of ours or systemd's */

	char *store_news; /* the latest, which may be from before there was a herald */

	Switch panic;
	int64_t last_event_id;
	uint64_t n_operations; /* that have begun */
	Pending *loading_recaps;
	usec_t started_at;     /* on clock_now() */
	usec_t epoch;          /* no cycle starts before it, and every grid counts from it */
	size_t n_unobserved;   /* monitored services and watches still waiting for a first cycle */
	size_t n_held_replies; /* that wait for the store */
	bool runs_last_valid;  /* the files were invalid at start, and no reload has succeeded since */
	bool ready;
	bool stopping;
	Timer *stop_deadline;

	const ManagerObserver *observer;
	void *observer_data;
} Manager;

#define NOTIFY_OBSERVER(manager, what, ...)                                                                  \
	do {                                                                                                 \
		if ((manager)->observer)                                                                     \
			(manager)->observer->what(__VA_ARGS__, (manager)->observer_data);                    \
	} while (0)

/* Starts supervising. A store that cannot be opened is an event, not a failure. Takes the archive. */
Manager *manager_new(const LoadOptions *options, Generation *generation, struct Archive *archive);
/* Only once manager_has_stopped(). */
void manager_free(Manager *manager);

/* Moves the record into a new service, which is not configured yet. */
Service *manager_add_service(Manager *manager, ServiceRecord *record);
/* Tells the observer. */
void manager_changed(Manager *manager);

/* NULL unless it is configured now. */
Service *manager_find(const Manager *manager, const char *name);

/* Sets it to the next cycle of the target at that position among so many. */
void manager_set_tick(const Manager *manager, Tick *tick, usec_t interval, size_t position, size_t count);

/* Puts a valid configuration in force. */
void manager_apply(Manager *manager, Generation *generation);
void manager_check_readiness(Manager *manager);

/* Takes effect at once. The callback, if there is a store, says when it is durable. */
Pending *manager_set_panic(Manager *manager, bool on, const Caller *caller, StoreDoneFn done, void *userdata);

/* Ends all cycles and cancels the operations. It touches no unit, except to finish a restart. */
void manager_stop(Manager *manager);
bool manager_has_stopped(const Manager *manager);
