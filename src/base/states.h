#pragma once

/* The states of services and watches, and their names on the bus. Each list of names ends with NULL. */

typedef enum ServiceState {
	STATE_STARTING,
	STATE_DISABLED,
	STATE_STARTED, /* paused, and the unit is active */
	STATE_STOPPED, /* paused, and it is not */
	STATE_FAILED,
	STATE_WARNING,
	STATE_MONITORED,
	STATE_ACTIVE,
	STATE_COLLECTING,
} ServiceState;

extern const char *const service_state_names[];

typedef enum WatchState {
	WATCH_DISABLED, /* also when it is paused */
	WATCH_STARTING,
	WATCH_OK,
	WATCH_WARNING,
	WATCH_FAILED,
	WATCH_STALE,
} WatchState;

extern const char *const watch_state_names[];
