/* The manager's methods that tell of many things at once. Anyone may call them, and they answer at once. */

#include <inttypes.h>

#include "base/text.h"
#include "daemon/bus/describe.h"
#include "daemon/bus/options.h"
#include "daemon/notify/herald.h"
#include "notify/type.h"

int method_describe_daemon(sd_bus_message *message, void *userdata, sd_bus_error *error) {
	const BusServer *server = userdata;
	Writer reply = reply_begin(message);

	write_daemon_summary(&reply, server->manager);
	return reply_send(&reply);
}

int method_describe_host(sd_bus_message *message, void *server, sd_bus_error *error) {
	Writer reply = reply_begin(message);

	write_host_summary(&reply, server);
	return reply_send(&reply);
}

static void put_figures(Writer *writer, const Service *service) {
	put_open(writer, "checks", "aa{sv}");
	write_checks(writer, service->spec, &service->findings, SECTION_BIT(SECTION_CHECKS), FOR_ANYONE);
	put_close(writer);
	put_list_open(writer, "operations");
	FOR_EACH (counter, service->recap.operations) {
		write_open(writer, 'a', "{sv}");
		put_text(writer, "action", action_names[counter->action]);
		put_text(writer, "status", status_names[counter->status]);
		put_number(writer, "count", 't', counter->count);
		write_close(writer);
	}
	put_nested_close(writer);
}

typedef struct Selection {
	bool figures;
	usec_t changed_since;
} Selection;

static void write_service_summaries(Writer *writer, const Manager *manager, const Selection *selection) {
	write_open(writer, 'a', "a{sv}");
	FOR_EACH (spec, manager->generation->services) {
		const Service *service = manager_find(manager, spec->name);

		if (service->recap.changed_at < selection->changed_since)
			continue;
		write_open(writer, 'a', "{sv}");
		put_service_summary(writer, service);
		if (selection->figures)
			put_figures(writer, service);
		write_close(writer);
	}
	write_close(writer);
}

int method_describe_services(sd_bus_message *message, void *userdata, sd_bus_error *error) {
	static const Option options[] = { { "figures", 'b', offsetof(Selection, figures) }, {} };
	const BusServer *server = userdata;
	Selection selection = {};

	int r = options_read(message, options, &selection, error);
	if (r < 0)
		return r;
	Writer reply = reply_begin(message);
	write_service_summaries(&reply, server->manager, &selection);
	return reply_send(&reply);
}

int method_describe_watches(sd_bus_message *message, void *userdata, sd_bus_error *error) {
	const BusServer *server = userdata;
	Writer reply = reply_begin(message);

	write_watch_summaries(&reply, server->manager, 0);
	return reply_send(&reply);
}

static void put_new_readings(Writer *writer, const Manager *manager, usec_t since) {
	put_list_open(writer, "usage");
	LIST_FOR_EACH (Service, service, manager->services) {
		const Consumption *consumption = service->spec ? consumption_of(service) : NULL;

		if (!consumption || consumption->read_at < since || service->recap.changed_at >= since)
			continue;
		write_open(writer, 'a', "{sv}");
		put_text(writer, "name", service->record.name);
		put_consumption(writer, consumption);
		write_close(writer);
	}
	put_nested_close(writer);
}

/* A cursor is an era and a moment. A new era begins with each change that a list of rows cannot tell. */
static char *describe_era(const BusServer *server) {
	const Manager *manager = server->manager;

	return xformat("%.8s.%" PRIi64 ".%" PRIu64 ".%" PRIi64 ".%" PRIu64 ".", clock_boot_id(),
		       manager->started_at, manager->generation_number, manager->panic.changed_at,
		       server->n_watches_removed);
}

int method_get_changes(sd_bus_message *message, void *userdata, sd_bus_error *error) {
	BusServer *server = userdata;
	const Manager *manager = server->manager;
	AUTO_FREE char *era = describe_era(server);
	AUTO_FREE char *next = xformat("%s%" PRIi64, era, clock_now());
	const char *cursor;
	usec_t since = 0;

	int r = sd_bus_message_read(message, "s", &cursor);
	if (r < 0)
		return r;
	if (parse_int(after_prefix(cursor, era) ?: "", &since) < 0)
		since = 0;

	Writer reply = reply_begin(message);
	write_open(&reply, 'a', "{sv}");
	put_text(&reply, "cursor", next);
	put_boolean(&reply, "full", since <= 0);
	put_open(&reply, "services", "aa{sv}");
	write_service_summaries(&reply, manager, &(Selection){ .changed_since = since });
	put_close(&reply);
	put_new_readings(&reply, manager, since);
	put_open(&reply, "watches", "aa{sv}");
	write_watch_summaries(&reply, manager, since);
	put_close(&reply);
	put_number(&reply, "last_event_id", 't', manager->last_event_id);
	put_open(&reply, "daemon", "a{sv}");
	write_daemon_summary(&reply, manager);
	put_close(&reply);
	put_open(&reply, "host", "a{sv}");
	write_host_summary(&reply, server);
	put_close(&reply);
	write_close(&reply);
	return reply_send(&reply);
}

int method_list_notifiers(sd_bus_message *message, void *userdata, sd_bus_error *error) {
	const Manager *manager = ((BusServer *)userdata)->manager;
	Writer reply = reply_begin(message);

	write_open(&reply, 'a', "a{sv}");
	FOR_EACH (notifier, manager->generation->notifiers) {
		Unsent unsent = herald_unsent(manager, notifier->name);

		write_open(&reply, 'a', "{sv}");
		put_text(&reply, "name", notifier->name);
		put_text(&reply, "type", notifier->type ? notifier->type->name : "");
		put_boolean(&reply, "active", notifier->is_active);
		put_text_if_any(&reply, "reason",
				notifier->is_active ? NULL : notifier_why_inactive(notifier));
		put_flag(&reply, "default",
			 strings_contains(&manager->generation->notifying.by_default, notifier->name));
		put_number(&reply, "pending", 'u', (int64_t)unsent.count);
		put_text_if_any(&reply, "error", unsent.failure);
		write_close(&reply);
	}
	write_close(&reply);
	return reply_send(&reply);
}

int method_list_locks(sd_bus_message *message, void *userdata, sd_bus_error *error) {
	const Manager *manager = ((BusServer *)userdata)->manager;
	Writer reply = reply_begin(message);

	write_open(&reply, 'a', "a{sv}");
	FOR_EACH (spec, manager->generation->services) {
		AUTO(locks_clear) Locks locks = {};

		if (manager_find(manager, spec->name)->published.locks_digest == 0)
			continue;
		int r = locks_list(manager->site.runtime, spec->name, &locks, NULL);
		if (r < 0)
			reply.error = r;
		FOR_EACH (lock, locks)
			write_lock(&reply, lock);
	}
	write_close(&reply);
	return reply_send(&reply);
}
