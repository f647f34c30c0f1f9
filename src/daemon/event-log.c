#include "daemon/event-log.h"

#include "base/text.h"
#include "daemon/archive.h"
#include "daemon/notify/herald.h"
#include "daemon/watch/watches.h"

#define MESSAGE_MAX 2048

/* The IDs are explained in catalog/journal/sermo.catalog. They are public, and never change. */
static const struct {
	const char *message_id;
	int priority;
} kinds[] = {
	[EVENT_ACTION] = { "50f4018de37b4f98a41bea94e6a88f5f", LOG_NOTICE },
	[EVENT_SUPPRESSED] = { "7d22da4093fb485c87659f3189e5adb3", LOG_WARNING },
	[EVENT_ERROR] = { "a61f8e76063f449ea847dbe0587e3b2a", LOG_ERR },
	[EVENT_ALERT] = { "753d996060144edba5c5db71c6b9f475", LOG_WARNING },
	[EVENT_FIRING] = { "69e948cf690f4ae1be357aa82e42ab93", LOG_WARNING },
	[EVENT_RECOVERED] = { "f0e43b128abc4f4991708e9cb6a30da4", LOG_INFO },
	[EVENT_DRY_RUN] = { "4c610e5b23cd42a1a15cca862b28fe66", LOG_NOTICE },
	[EVENT_RELOAD] = { "423b38069b8944dbb7345aaeb9cfa769", LOG_INFO },
	[EVENT_CASCADE] = { "c1d1f7a2b6d04d3f8f0b5e4a97c3e218", LOG_INFO },
	[EVENT_KILL] = { "5e8b0c47d29a4f61b3a7c90d14e6f852", LOG_NOTICE },
	[EVENT_NOTIFY] = { "e0f530ce9bfb4373be9283ff8f3b919e", LOG_INFO },
	[EVENT_NOTIFY_FAILED] = { "0aefb0c920774cdcb79248a7d3eed471", LOG_ERR },
	[EVENT_NOTIFY_SUPPRESSED] = { "78d91e961d2140e4b5263ea27bfe0b6b", LOG_INFO },
	[EVENT_WARNING] = { "c90e11e8dbf7468192b7018117e15ae5", LOG_WARNING },
	[EVENT_PANIC_SUPPRESSED] = { "67257b9dcfc345859a5bb80afdcc578e", LOG_WARNING },
	[EVENT_HOOK] = { "12e980bce1304fb385c4aed86e94ae94", LOG_INFO },
	[EVENT_HOOK_FAILED] = { "e7079b33344844eeaae6f10c945406ee", LOG_ERR },
	[EVENT_KILL_FAILED] = { "42986af194da42d0b1bcbe28da2999c3", LOG_ERR },
	[EVENT_EXPAND] = { "2fbed8c0d3ce4a27852067542a91c66f", LOG_NOTICE },
	[EVENT_EXPAND_FAILED] = { "39e1f3f1eb9f44749877333044440454", LOG_ERR },
	[EVENT_EXPAND_SKIPPED] = { "eab694f0c9424b40999f15640105a8c8", LOG_WARNING },
	[EVENT_MAKESTEP] = { "e1ab64cb0a494062bfb441902d5ced71", LOG_NOTICE },
	[EVENT_MAKESTEP_FAILED] = { "f3b79db215b7438ea319df6142365130", LOG_ERR },
	[EVENT_MAKESTEP_SKIPPED] = { "f04be294d0fd4848b7ac7f92e68a7721", LOG_WARNING },
};

static void add_field(Strings *fields, const char *name, const char *value) {
	AUTO_FREE char *field = value ? xformat("%s=%s", name, value) : NULL;

	if (field)
		strings_add(fields, field);
}

static void add_service_fields(Strings *fields, const Service *service) {
	const Site *site = &service->manager->site;

	add_field(fields, "SERMO_SERVICE", service->record.name);
	/* systemd's field is what makes `journalctl -u` show the entry among the unit's own. */
	if (site_has_backend(site, service->spec))
		add_field(fields,
			  site_runs(site, "openrc") || service->control_fingerprint ? "SERMO_UNIT"
										    : "OBJECT_SYSTEMD_UNIT",
			  service->unit_name);
}

/* Whole by itself, since syslog keeps no fields. */
static char *journal_text(const Event *event) {
	AUTO_FREE char *headline = event_headline(event);
	Buffer text = {};

	if (event_subject(event))
		buffer_printf(&text, "%s: ", event_subject(event));
	buffer_puts(&text, headline);
	if (event->output)
		buffer_printf(&text, "\n%s", event->output);
	while (text.size > 0 && text.data[text.size - 1] == '\n')
		buffer_truncate(&text, text.size - 1);
	return buffer_take(&text);
}

static void send_to_journal(const Manager *manager, const Event *event) {
	const Watch *watch = event->watch ? watches_find(manager, event->watch) : NULL;
	const char *name = watch ? watch->spec->service : event->service;
	const Service *service = name ? hashmap_get(&manager->services_by_name, name) : NULL;
	AUTO_FREE char *uid = event->has_caller ? xformat("%u", event->caller_uid) : NULL;
	AUTO_FREE char *text = journal_text(event);
	AUTO(strings_clear) Strings fields = {};

	add_field(&fields, "MESSAGE_ID", kinds[event->kind].message_id);
	add_field(&fields, "SERMO_EVENT", event_kind_names[event->kind]);
	add_field(&fields, "SERMO_WATCH", event->watch);
	add_field(&fields, "SERMO_ACTION", event->action);
	add_field(&fields, "SERMO_RESULT", event->status);
	add_field(&fields, "SERMO_RULE", event->rule);
	add_field(&fields, "SERMO_CHECK", event->check);
	add_field(&fields, "SERMO_CALLER_UID", uid);
	add_field(&fields, "SERMO_CALLER", *event->caller_name ? event->caller_name : NULL);
	if (service)
		add_service_fields(&fields, service);
	log_entry(kinds[event->kind].priority, text, &fields);
}

void event_log(Manager *manager, Event event, const char *format, ...) {
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *raw = xvformat(format, arguments);
	va_end(arguments);
	AUTO_FREE char *message = text_sanitize(raw, TEXT_LINE, MESSAGE_MAX);

	event.id = ++manager->last_event_id;
	event.time = clock_wall();
	event.message = message;
	send_to_journal(manager, &event);
	if (manager->site.store)
		store_add_event(manager->site.store, &event);
	archive_add(manager->archive, &event);
	recaps_note_event(manager, &event);
	NOTIFY_OBSERVER(manager, event, &event);
	herald_note_event(manager, &event);
}

void service_log(const Service *service, int priority, const char *format, ...) {
	AUTO(strings_clear) Strings fields = {};
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *raw = xvformat(format, arguments);
	va_end(arguments);
	AUTO_FREE char *message = text_sanitize(raw, TEXT_LINE, MESSAGE_MAX);
	AUTO_FREE char *text = xformat("%s: %s", service->record.name, message);

	add_service_fields(&fields, service);
	log_entry(priority, text, &fields);
}
