#pragma once

/* Events: each goes to the journal, the store and the bus. */

#include "base/log.h"
#include "base/text.h"
#include "daemon/manager.h"

/* Fills in the id, the time and the message. */
void event_log(Manager *manager, Event event, const char *format, ...) PRINTF_LIKE(3, 4);

/* A line that is no event, yet belongs among a service's in `journalctl -u`. */
void service_log(const Service *service, int priority, const char *format, ...) PRINTF_LIKE(3, 4);

static inline Event event_by(Event event, const Caller *caller) {
	event.has_caller = caller;
	event.caller_uid = caller ? caller->uid : 0;
	text_copy(event.caller_name, sizeof event.caller_name, caller ? caller->name : "");
	return event;
}
