#pragma once

/* What the views of services and of watches share. */

#include "ctl/client.h"
#include "terminal/table.h"

/* The properties of several objects. */
typedef struct Objects {
	const json_t **items;
	size_t count;
} Objects;

/* Opens the client, and asks for every object with its properties. */
int objects_fetch(Client *client, const Invocation *invocation, json_t **ret);
/* Those of them with that interface, in the order of their names. */
Objects objects_among(json_t *managed, const char *interface);
void objects_clear(Objects *objects);
DEFINE_AUTO_CLEAR(Objects, objects_clear)

/* Leaves out a fact that is empty. */
void add_fact(Table *table, const char *label, Style style, const char *text);
/* NULL for an empty timestamp. */
char *describe_moment(const char *timestamp);
/* Prints the heading and returns true, unless there is nothing to put beneath it. */
bool begin_section(const char *heading, const json_t *items);
/* Of the service or watch that the client has opened. */
void print_latest_events(Client *client);

/* After monitoring was paused or resumed for the `service` or `watch` of the document, which it completes. */
void report_monitoring(const Invocation *invocation, json_t *document, bool monitored, bool changed);
