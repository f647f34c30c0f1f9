#include "ctl/details.h"

#include "base/text.h"
#include "ctl/render.h"

#define RECENT_EVENTS 5

static int compare_names(const void *a, const void *b) {
	return strcmp(get_text(*(const json_t *const *)a, "Name"),
		      get_text(*(const json_t *const *)b, "Name"));
}

int objects_fetch(Client *client, const Invocation *invocation, json_t **ret) {
	const Call get_objects = { "GetManagedObjects", "org.freedesktop.DBus.ObjectManager" };
	AUTO_JSON json_t *reply = NULL;

	int r = client_open(client, invocation);
	if (r >= 0)
		r = client_call(client, &get_objects, &reply, "");
	if (r >= 0)
		*ret = json_incref(json_array_get(reply, 0));
	return r;
}

Objects objects_among(json_t *managed, const char *interface) {
	Objects objects = {};

	for (void *entry = json_object_iter(managed); entry; entry = json_object_iter_next(managed, entry)) {
		const json_t *properties = json_object_get(json_object_iter_value(entry), interface);
		if (properties)
			*PUSH(objects) = properties;
	}
	if (objects.count > 1)
		qsort(objects.items, objects.count, sizeof *objects.items, compare_names);
	return objects;
}

void objects_clear(Objects *objects) {
	free(objects->items);
}

void add_fact(Table *table, const char *label, Style style, const char *text) {
	if (is_empty(text))
		return;
	table_row(table);
	table_cell(table, STYLE_PLAIN, "%s:", label);
	table_cell(table, style, "%s", text);
}

char *describe_moment(const char *timestamp) {
	if (!*timestamp)
		return NULL;
	return xformat("%s (%s)", render_time(timestamp).text, render_distance(timestamp, clock_wall()).text);
}

bool begin_section(const char *heading, const json_t *items) {
	if (json_array_size(items) == 0)
		return false;
	print(STYLE_PLAIN, "\n");
	print(STYLE_BOLD, "%s:\n", heading);
	return true;
}

void print_latest_events(Client *client) {
	AUTO_JSON json_t *reply = NULL;

	int r = client_call(client, &(Call){ "GetEvents" }, &reply, "a{sv}", 2,
			    client->is_watch ? "watch" : "service", "s", client_service_name(client), "limit",
			    "u", RECENT_EVENTS);
	if (r < 0)
		warning("cannot read its events: %s", client->failure);
	else if (begin_section("Latest events", json_array_get(reply, 0)))
		print_events(json_array_get(reply, 0), EVENTS_BRIEF);
}

void report_monitoring(const Invocation *invocation, json_t *document, bool monitored, bool changed) {
	const char *name = get_text(document, json_object_get(document, "watch") ? "watch" : "service");
	const char *outcome = !monitored ? "paused" : changed ? "resumed" : "not-paused";

	set_text(document, "monitoring", outcome);
	if (invocation->json)
		print_json(document);
	else if (!invocation->quiet && changed)
		print(STYLE_PLAIN, "monitoring %s for %s\n", outcome, name);
	else if (!invocation->quiet)
		print(STYLE_PLAIN, "monitoring was %s paused for %s\n", monitored ? "not" : "already", name);
}
