#pragma once

/* Decides what people are told. Each of these hooks does nothing while the manager has no herald. */

#include "daemon/notify/outbox.h"
#include "daemon/service.h"

typedef struct Herald Herald;

/* Joins the manager, and must be freed before it. */
Herald *herald_new(Manager *manager);
void herald_free(Herald *herald);
DEFINE_AUTO(Herald, herald_free)

/* When the failure began that the service has not yet got over, on clock_now(). Returns whether there is one.
 */
bool herald_find_failure(const Service *service, usec_t *ret_since);
Unsent herald_unsent(const Manager *manager, const char *notifier);

/* When the store works again, having missed writes. */
void herald_meet_store(Manager *manager);
/* Sends the event to the default notifiers. */
void herald_tell_of_host(Manager *manager, const Event *event);
/* Sends the manager's `store_news` to the default notifiers. */
void herald_tell_store_news(Manager *manager, EventKind kind);
/* After any change of the service, its removal included. */
void herald_follow(Service *service, bool is_reconfigured);
/* After a cycle that the rules have seen. */
void herald_note_cycle(Service *service, CycleKind kind);
/* In each cycle in which an alert rule fires. `alert` has its message. */
void herald_note_alert(Service *service, const Rule *rule, const Event *alert);
/* In each cycle in which max_actions holds a rule back. */
void herald_note_spent_budget(Service *service);
/* For every event that is logged. */
void herald_note_event(Manager *manager, const Event *event);

/* watches.c. After any change of the watch, its removal included. */
void herald_follow_watch(Watch *watch, bool is_reconfigured);
/* In each cycle in which it fires, and in each in which it cannot probe. */
void herald_note_firing_watch(Watch *watch, const Event *trouble);
void herald_note_blind_watch(Watch *watch);
/* What it did or declined to do, for the next message about its episode to mention. */
void herald_note_deed_of_watch(Watch *watch, const Event *event);
void herald_announce_for_watch(Watch *watch, const Event *event);
