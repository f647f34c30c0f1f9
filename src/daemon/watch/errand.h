#pragma once

/*
 * What a person asks of a watch. It has one at a time, which outlives its caller. Panic mode, dry run and the
 * policy do not bind it, but its service's locks do.
 */

#include "daemon/watch/watch.h"

typedef enum ErrandKind {
	ERRAND_PROBE, /* no window, hook or baseline hears of its result */
	ERRAND_EXPAND,
	ERRAND_PAUSE_REBUILD,
	ERRAND_RESUME_REBUILD,
	ERRAND_START_REPLICATION,
} ErrandKind;

/* As events and polkit's `verb` call them. */
extern const char *const errand_names[];

typedef struct Errand Errand;
typedef void (*ErrandDoneFn)(const WatchSpec *spec, const CheckResult *result, void *userdata);

/* Whether its configuration allows it at all. */
bool errand_is_offered(const WatchSpec *spec, ErrandKind kind);
/* Why the watch cannot take it on now, or NULL. */
const char *errand_refusal(const Watch *watch, ErrandKind kind);
/* Cancelling the handle only silences the callback. */
Pending *errand_start(Watch *watch, ErrandKind kind, const Caller *caller, ErrandDoneFn done, void *userdata);
void errand_free(Errand *errand);

bool errand_expands(const Watch *watch);
