#include "daemon/bus/describe.h"
#include "daemon/watch/errand.h"
#include "daemon/watch/sampling.h"

static void put_identity(Writer *writer, const WatchSpec *spec) {
	put_text(writer, "name", spec->name);
	put_text(writer, "display_name", spec->display_name);
	put_text_if_any(writer, "description", spec->description);
	put_text(writer, "category", spec->category);
	put_text_if_any(writer, "service", spec->service);
	put_text(writer, "type", spec->check.type->name);
	put_boolean(writer, "enabled", spec->enabled);
	put_flag(writer, "dry_run", spec->dry_run);
	put_number(writer, "interval_usec", 't', spec->interval);
}

static void put_result(Writer *writer, const Watch *watch) {
	const CheckResult *result = &watch->finding.result;

	if (watch->finding.known && !watch->spec->rule)
		put_number(writer, "last_checked_at", 't', clock_to_wall(watch->sampled_at));
	put_flag(writer, "unavailable", watch->finding.known && result->status == CHECK_UNAVAILABLE);
	put_text(writer, "message", result->message);
	put_open(writer, "readings", "aa{sv}");
	write_readings(writer, &watch->spec->check, result);
	put_close(writer);
	put_open(writer, "data", "a{sv}");
	write_data(writer, &result->data);
	put_close(writer);
}

static void put_recorded(Writer *writer, const Watch *watch) {
	const WatchSpec *spec = watch->spec;
	AUTO(strings_clear) Strings metrics = {};
	double value;

	FOR_EACH (datum, watch->finding.result.data)
		if (!spec->rule && watch_records_line(spec, datum->name) && datum_number(datum, &value))
			strings_add(&metrics, datum->name);
	if (!spec->rule && !spec->check.type->answer)
		strings_add(&metrics, "latency");
	put_boolean(writer, "records_sla", spec->check.sla && !spec->rule);
	put_strings(writer, "metrics", &metrics);
	put_bands(writer, &spec->check);
}

static void put_actions(Writer *writer, const Watch *watch) {
	AUTO(strings_clear) Strings actions = {};

	if (watch->spec->enabled)
		strings_add(&actions, watch_is_monitored(watch) ? "unmonitor" : "monitor");
	for (ErrandKind kind = ERRAND_PROBE; errand_names[kind]; kind++)
		if (errand_is_offered(watch->spec, kind))
			strings_add(&actions, errand_names[kind]);
	put_strings(writer, "actions", &actions);
	put_text_if_any(writer, "array", watch->spec->controls.array);
	put_text_if_any(writer, "mount", watch->spec->mount.path);
}

static void write_summary_if_changed(Writer *writer, const Watch *watch, usec_t since) {
	if (watch->recap.changed_at < since)
		return;
	write_open(writer, 'a', "{sv}");
	put_identity(writer, watch->spec);
	put_text(writer, "state", watch_state_names[watch->state]);
	put_number(writer, "state_changed_at", 't', watch->state_changed_at);
	put_boolean(writer, "monitored", watch_is_monitored(watch));
	put_text(writer, "monitor_source", change_source_names[watch->record.pause.source]);
	put_progress(writer, &watch->spec->window, watch_progress(watch));
	put_result(writer, watch);
	put_recorded(writer, watch);
	put_actions(writer, watch);
	put_recent_events(writer, &watch->recap);
	write_close(writer);
}

void write_watch_summaries(Writer *writer, const Manager *manager, usec_t since) {
	write_open(writer, 'a', "a{sv}");
	FOR_EACH (spec, manager->generation->watches)
		write_summary_if_changed(writer, watches_find(manager, spec->name), since);
	LIST_FOR_EACH (Watch, watch, manager->watches)
		if (watch->is_listed && watch->spec->rule)
			write_summary_if_changed(writer, watch, since);
	write_close(writer);
}
