#pragma once

/* Keeps the ledger, writes it to the store every minute, has that rolled up, and answers questions. */

#include "daemon/manager.h"
#include "store/ledger.h"

typedef struct History History;

/* Sets manager->history, or returns NULL if there is no store. */
History *history_new(Manager *manager);
/* Hands the store what is left. Every handle must have been cancelled. */
void history_free(History *history);
DEFINE_AUTO(History, history_free)

Ledger *history_ledger(History *history);
struct Meters *history_meters(History *history);
/* The wall clock for the ledger, which has been told of any step by then. */
usec_t history_now(History *history);

typedef void (*HistoryFn)(const char *failure, const HistoryQuery *answer, void *userdata);

/* Of every service if `service` is NULL, and of the service itself if `check` is. */
Pending *history_ask_windows(History *history, const char *service, const char *check, HistoryFn done,
			     void *userdata);
Pending *history_ask_points(History *history, const SeriesName *series, usec_t since, HistoryFn done,
			    void *userdata);
Pending *history_ask_report(History *history, const char *service, usec_t from, usec_t to, HistoryFn done,
			    void *userdata);

typedef void (*CompactedFn)(const char *failure, const Compaction *result, void *userdata);

/* Writes, rolls up and prunes, in small steps. The whole days before `before`, unless that is 0, go too. */
Pending *history_compact(History *history, usec_t before, CompactedFn done, void *userdata);
