#pragma once

/* How the daemon's records read as text, wherever they turn up. */

#include "base/bus-json.h"
#include "base/quantity.h"
#include "terminal/table.h"

/* The colour of a state, a status or a kind of event. */
Style style_of(const char *word);

/* These take RFC 3339. A terminal gets local time, as in journalctl; a pipe gets it unchanged. */
Formatted render_time(const char *timestamp);
/* "5m ago" or "in 2h". */
Formatted render_distance(const char *timestamp, usec_t now);

/* A failed check is followed by its output. */
void print_checks(const json_t *checks, bool only_failed);

/* "SERVICE" or "SERVICE.NAME". */
char *lock_label(const char *service, const char *name);
void print_locks(const json_t *locks, int indent);

/* The path, with a mark if the file is gone, or "unknown". */
char *process_executable(const json_t *process);

typedef enum EventsForm {
	EVENTS_OF_ALL,
	EVENTS_OF_ONE,
	EVENTS_BRIEF, /* of one service, indented, without headings or output */
} EventsForm;

/* Unless the form is brief, IDs are shown if the events have them. */
void print_events(const json_t *events, EventsForm form);
/* For a list that has no end, and so no table. */
void print_event_line(const json_t *event, EventsForm form);
