/* The manager's methods that read and delete what is stored. */

#include "base/text.h"
#include "daemon/archive.h"
#include "daemon/bus/call.h"
#include "daemon/bus/options.h"

#define EVENTS_DEFAULT 50
#define EVENTS_MAX 10000
#define EVENTS_FOR_ANYONE_MAX 1000
/* Far below what the bus lets one message weigh. */
#define EVENTS_BYTES_MAX ((size_t)8 * 1024 * 1024)

static int refuse_kind(sd_bus_error *error) {
	AUTO(buffer_clear) Buffer kinds = {};

	for (const char *const *name = event_kind_names; *name; name++) {
		buffer_separate(&kinds, ", ");
		buffer_puts(&kinds, *name);
	}
	return sd_bus_error_setf(error, SD_BUS_ERROR_INVALID_ARGS, "Unknown kind of event; there are %s",
				 buffer_text(&kinds));
}

typedef struct EventRequest {
	EventFilter filter;
	const char *app;
} EventRequest;

static int read_request(sd_bus_message *message, EventRequest *request, sd_bus_error *error) {
	static const Option options[] = {
		{ "service", 's', offsetof(EventRequest, filter.service) },
		{ "watch", 's', offsetof(EventRequest, filter.watch) },
		{ "limit", 'u', offsetof(EventRequest, filter.limit) },
		{ "kind", 's', offsetof(EventRequest, filter.kind) },
		{ "since", 't', offsetof(EventRequest, filter.since) },
		{ "until", 't', offsetof(EventRequest, filter.until) },
		{ "after_id", 't', offsetof(EventRequest, filter.after_id) },
		{ "before_id", 't', offsetof(EventRequest, filter.before_id) },
		{ "oldest_first", 'b', offsetof(EventRequest, filter.oldest_first) },
		{ "status", 's', offsetof(EventRequest, filter.status) },
		{ "only_errors", 'b', offsetof(EventRequest, filter.only_errors) },
		{ "app", 's', offsetof(EventRequest, app) },
		{},
	};
	EventFilter *filter = &request->filter;
	int64_t *const bounds[] = { &filter->since, &filter->until, &filter->after_id, &filter->before_id };

	*request = (EventRequest){ .filter.limit = EVENTS_DEFAULT };
	int r = options_read(message, options, request, error);
	if (r < 0)
		return r;

	filter->limit = MIN(filter->limit, EVENTS_MAX);
	for (size_t i = 0; i < COUNT(bounds); i++)
		*bounds[i] = (int64_t)MIN((uint64_t)*bounds[i], INT64_MAX);
	if (filter->service && name_problem(filter->service))
		return sd_bus_error_setf(error, SD_BUS_ERROR_INVALID_ARGS, "Invalid service: %s",
					 name_problem(filter->service));
	return filter->kind && table_index(event_kind_names, filter->kind) < 0 ? refuse_kind(error) : 0;
}

static void on_events(const char *failure, const Events *events, void *userdata) {
	Call *call = userdata;
	size_t bytes = 0;

	if (failure) {
		call_fail(call, SD_BUS_ERROR_FAILED,
			  "The state database cannot be read (%s); the events are in the system log",
			  failure);
		return;
	}
	Writer reply = call_writer(call);
	write_open(&reply, 'a', "a{sv}");
	for (size_t i = 0; i < events->count && bytes < EVENTS_BYTES_MAX; i++) {
		write_event(&reply, &events->items[i], call->audience);
		bytes += strlen(events->items[i].message ?: "") + strlen(events->items[i].output ?: "");
	}
	write_close(&reply);
	call_reply(call, &reply);
}

static char *list_services_of_app(const Generation *generation, const char *app) {
	Buffer names = {};

	FOR_EACH (spec, generation->services)
		if (strings_contains(&spec->apps, app))
			buffer_printf(&names, "/%s/", spec->name);
	return buffer_take(&names);
}

static void get_events(Call *call) {
	Store *store = call->server->manager->site.store;
	EventRequest request;

	read_request(call->message, &request, NULL);
	AUTO_FREE char *services =
		request.app ? list_services_of_app(call->server->manager->generation, request.app) : NULL;
	EventFilter filter = request.filter;
	filter.services = services;
	if (call->audience == FOR_ANYONE)
		filter.limit = MIN(filter.limit, EVENTS_FOR_ANYONE_MAX);
	if (store)
		call->work = store_list_events(store, &filter, on_events, call);
	else
		call_fail(call, SD_BUS_ERROR_FAILED,
			  "The state database is out of use; the events are in the system log");
}

int method_get_events(sd_bus_message *message, void *server, sd_bus_error *error) {
	EventRequest request;

	int r = read_request(message, &request, error);
	if (r < 0)
		return r;
	const Access access = { MANAGE_SERVICES, "inspect", request.filter.service, .optional = true };
	return call_begin(server, message, NULL, access, get_events, error);
}

typedef struct CleanupOptions {
	uint64_t before;
} CleanupOptions;

/* `before` keeps its value if the option is not given. */
static int read_before(sd_bus_message *message, usec_t *before, sd_bus_error *error) {
	static const Option options[] = { { "before", 't', offsetof(CleanupOptions, before) }, {} };
	CleanupOptions given = { *before };

	int r = options_read(message, options, &given, error);
	*before = (usec_t)MIN(given.before, INT64_MAX);
	return r;
}

static bool refuse_without_store(Call *call) {
	const Store *store = call->server->manager->site.store;
	const char *trouble = store ? store_trouble(store) : "it is out of use";

	if (trouble)
		call_fail(call, SD_BUS_ERROR_FAILED, "The state database cannot be written: %s", trouble);
	return trouble;
}

static void on_cleared(const char *failure, const Cleanup *cleanup, void *userdata) {
	Call *call = userdata;

	if (failure) {
		call_fail(call, SD_BUS_ERROR_FAILED, "Not all of the events could be deleted: %s", failure);
		return;
	}
	Writer reply = call_writer(call);
	write_number(&reply, 't', cleanup->n_events);
	call_reply_when_stored(call, &reply);
}

static void clear_events(Call *call) {
	usec_t before = INT64_MAX;

	read_before(call->message, &before, NULL);
	if (!refuse_without_store(call))
		call->work = archive_clear_events(call->server->manager->archive, before, &call->caller,
						  on_cleared, call);
}

int method_clear_events(sd_bus_message *message, void *server, sd_bus_error *error) {
	usec_t before = 0;

	int r = read_before(message, &before, error);
	if (r < 0)
		return r;
	return call_begin(server, message, NULL, (Access){ ADMINISTER, "clear-events" }, clear_events, error);
}

static void on_compacted(const char *failure, const Cleanup *cleanup, void *userdata) {
	Call *call = userdata;

	if (failure) {
		call_fail(call, SD_BUS_ERROR_FAILED, "The compaction could not be finished: %s", failure);
		return;
	}
	Writer reply = call_writer(call);
	write_open(&reply, 'a', "{sv}");
	put_number(&reply, "pruned", 't', cleanup->history.pruned + cleanup->n_events);
	put_number(&reply, "rolled", 't', cleanup->history.rolled);
	put_number(&reply, "archives", 't', cleanup->history.archives);
	put_number(&reply, "events", 't', cleanup->n_events);
	put_number(&reply, "vacuum", 't', cleanup->bytes_freed);
	write_close(&reply);
	call_reply_when_stored(call, &reply);
}

static void compact(Call *call) {
	usec_t before = 0;

	read_before(call->message, &before, NULL);
	if (!refuse_without_store(call))
		call->work = archive_compact(call->server->manager->archive, before, &call->caller,
					     on_compacted, call);
}

int method_compact(sd_bus_message *message, void *server, sd_bus_error *error) {
	usec_t before = 0;

	int r = read_before(message, &before, error);
	if (r < 0)
		return r;
	if (before > clock_wall())
		return sd_bus_error_set(error, SD_BUS_ERROR_INVALID_ARGS,
					"The option 'before' is in the future");
	return call_begin(server, message, NULL, (Access){ ADMINISTER, "compact" }, compact, error);
}
