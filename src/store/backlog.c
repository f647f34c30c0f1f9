#include "store/backlog.h"

#include "base/text.h"

#define BACKLOG_MAX 1000

Request *backlog_add(Backlog *backlog, Request *request) {
	List later = {};

	/* One that was under way when the trouble began comes back after its successors. */
	while (backlog->requests.last && LIST_LAST(Request, backlog->requests)->event.id > request->event.id)
		list_prepend(&later, backlog->requests.last);
	list_append(&backlog->requests, &request->link);
	requests_move(&later, &backlog->requests);

	if (backlog->requests.count <= BACKLOG_MAX)
		return NULL;
	backlog->n_dropped++;
	return LIST_FIRST(Request, backlog->requests);
}

static bool is_error(const Event *event) {
	return event->kind == EVENT_ERROR || event->kind == EVENT_ALERT || event->kind == EVENT_FIRING ||
	       ends_with(event_kind_names[event->kind], "-failed");
}

static bool is_among(const char *service, const char *names) {
	AUTO_FREE char *entry = xformat("/%s/", service ?: "");

	return service && strstr(names, entry);
}

/* As database_list_events() has it. */
static bool matches(const EventFilter *filter, const Event *event) {
	return (!filter->service || streq(filter->service, event->service)) &&
	       (!filter->watch || streq(filter->watch, event->watch)) &&
	       (!filter->kind || streq(filter->kind, event_kind_names[event->kind])) &&
	       (!filter->status || streq(filter->status, event->status)) &&
	       (!filter->services || is_among(event->service, filter->services)) &&
	       (!filter->only_errors || is_error(event)) && event->time >= filter->since &&
	       (!filter->until || event->time < filter->until) && event->id > filter->after_id &&
	       (!filter->before_id || event->id < filter->before_id);
}

static int oldest_first(const void *a, const void *b) {
	int64_t first = ((const Event *)a)->id;
	int64_t second = ((const Event *)b)->id;

	return (first > second) - (first < second);
}

static int newest_first(const void *a, const void *b) {
	return -oldest_first(a, b);
}

void backlog_complete(const Backlog *backlog, Request *listing) {
	Events *events = &listing->events;
	size_t n_stored = events->count;

	LIST_FOR_EACH (Request, request, backlog->requests)
		if (matches(&listing->filter, &request->event))
			*ARENA_PUSH(listing->arena, *events) = event_copy(listing->arena, &request->event);
	if (events->count == n_stored)
		return;
	qsort(events->items, events->count, sizeof(Event),
	      listing->filter.oldest_first ? oldest_first : newest_first);
	events->count = MIN(events->count, listing->filter.limit);
}
