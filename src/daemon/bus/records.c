#include "daemon/bus/records.h"

#include "base/text.h"

const char *const step_state_names[] = {
	[STEP_RUNNING] = "running",
	[STEP_OK] = "ok",
	[STEP_FAILED] = "failed",
	[STEP_UNKNOWN] = "unknown",
};

void write_event(Writer *writer, const Event *event, Audience audience) {
	write_open(writer, 'a', "{sv}");
	put_number(writer, "id", 't', event->id);
	put_number(writer, "time", 't', event->time);
	put_text_if_any(writer, "service", event->service);
	put_text_if_any(writer, "watch", event->watch);
	put_text(writer, "kind", event_kind_names[event->kind]);
	put_text_if_any(writer, "rule", event->rule);
	put_text_if_any(writer, "check", event->check);
	put_text_if_any(writer, "action", event->action);
	put_text_if_any(writer, "status", event->status);
	put_text(writer, "message", event->message);
	if (event->has_caller)
		put_number(writer, "caller_uid", 'u', event->caller_uid);
	if (audience == FOR_AUTHORISED)
		put_lines_if_any(writer, "output", event->output);
	write_close(writer);
}

void write_data(Writer *writer, const Data *data) {
	write_open(writer, 'a', "{sv}");
	FOR_EACH (datum, *data) {
		if (datum->kind == DATUM_TEXT)
			put_text(writer, datum->name, datum->text);
		else if (datum->kind == DATUM_REAL)
			put_real(writer, datum->name, datum->real);
		else
			put_number(writer, datum->name, 'x', datum->integer);
	}
	write_close(writer);
}

static void put_band(Writer *writer, const Band *band, const CheckResult *result) {
	double value;

	if (!band || band_judge(band, result) != 0 ||
	    !datum_number(check_find_datum(result, band->field), &value))
		return;
	AUTO_FREE char *phrase = predicate_describe(&band->ok, band->field, value, MEASURE_NUMBER);
	if (band->severity == SEVERITY_ERROR)
		put_text(writer, "error", phrase);
	else
		put_text(writer, "warning", phrase);
}

static char *label_of(const Datum *datum) {
	char *label = xstrdup(datum->name);

	for (char *gap = label; (gap = strchr(gap, '_'));)
		*gap = ' ';
	return label;
}

void write_readings(Writer *writer, const Check *check, const CheckResult *result) {
	write_open(writer, 'a', "a{sv}");
	FOR_EACH (datum, result->data) {
		if (streq(datum->name, "unit"))
			continue;
		AUTO_FREE char *label = label_of(datum);
		AUTO_FREE char *value = format_datum(result, datum->name);

		write_open(writer, 'a', "{sv}");
		put_text(writer, "field", datum->name);
		put_text(writer, "label", label);
		put_text(writer, "value", value);
		put_band(writer, bands_find(&check->bands, datum->name), result);
		write_close(writer);
	}
	write_close(writer);
}

static void write_check(Writer *writer, const char *service, const Check *check, const CheckResult *result,
			bool in_health, Audience audience) {
	CheckStatus status = check_is_warming_up(check, result) ? CHECK_SKIPPED : result->status;

	write_open(writer, 'a', "{sv}");
	put_text(writer, "service", service);
	put_text(writer, "check", check->name);
	put_text(writer, "type", check->type->name);
	put_boolean(writer, "ok", status == CHECK_OK || status == CHECK_SKIPPED);
	put_flag(writer, "unavailable", status == CHECK_UNAVAILABLE);
	put_flag(writer, "refused", status == CHECK_REFUSED);
	put_flag(writer, "optional", !check_result_is_required(check, result));
	put_flag(writer, "skipped", status == CHECK_SKIPPED);
	if (check->reports != REPORTS_HEALTH && in_health)
		put_text(writer, "reports", reports_names[check->reports]);
	put_text(writer, "message", result->message);
	put_number(writer, "latency_ns", 't', result->latency * 1000);
	if (result->data.count > 0) {
		put_open(writer, "data", "a{sv}");
		write_data(writer, &result->data);
		put_close(writer);
	}
	if (audience == FOR_AUTHORISED)
		put_lines_if_any(writer, "output", result->output);
	write_close(writer);
}

void write_checks(Writer *writer, const ServiceSpec *spec, const Findings *findings, unsigned sections,
		  Audience audience) {
	write_open(writer, 'a', "a{sv}");
	for (size_t i = 0; i < findings->count; i++)
		if (findings->items[i].known && (sections & SECTION_BIT(spec->checks.items[i].section)))
			write_check(writer, spec->name, &spec->checks.items[i].check,
				    &findings->items[i].result,
				    spec->checks.items[i].section == SECTION_CHECKS, audience);
	write_close(writer);
}

void write_lock(Writer *writer, const Lock *lock) {
	write_open(writer, 'a', "{sv}");
	put_text(writer, "service", lock->service);
	put_text_if_any(writer, "name", lock->name);
	put_text_if_any(writer, "reason", lock->reason);
	put_number(writer, "owner_pid", 'u', lock->owner.pid);
	put_number(writer, "owner_start_ticks", 't', (int64_t)lock->owner.start_ticks);
	if (lock->child.pid != 0) {
		put_number(writer, "child_pid", 'u', lock->child.pid);
		put_number(writer, "child_start_ticks", 't', (int64_t)lock->child.start_ticks);
	}
	put_text_if_any(writer, "unit", lock->unit);
	put_text(writer, "boot_id", lock->boot_id);
	put_number(writer, "expires_boottime", 't', lock->expires_boottime);
	if (lock->created_at > 0)
		put_number(writer, "created_at", 't', lock->created_at);
	if (lock->expires_at > 0)
		put_number(writer, "expires_at", 't', lock->expires_at);
	put_text(writer, "path", lock->path);
	put_text(writer, "state", lock_state_names[lock->state]);
	put_text_if_any(writer, "stale_reason", lock->stale_reason);
	write_close(writer);
}

void write_locks(Writer *writer, const Locks *locks) {
	write_open(writer, 'a', "a{sv}");
	FOR_EACH (lock, *locks)
		write_lock(writer, lock);
	write_close(writer);
}

static void write_process(Writer *writer, const Member *member, Audience audience) {
	const Process *process = &member->process;

	write_open(writer, 'a', "{sv}");
	put_number(writer, "pid", 'u', process->stat.handle.pid);
	put_number(writer, "ppid", 'u', process->stat.ppid);
	put_text_if_any(writer, "user", member->user);
	put_number(writer, "uid", 'u', process->uid);
	put_text_if_any(writer, "group", member->group);
	put_number(writer, "gid", 'u', process->gid);
	put_text_if_any(writer, "exe", process->exe);
	put_boolean(writer, "exe_resolved", process->exe);
	put_text_if_any(writer, "exe_previous", process->exe_previous);
	if (audience == FOR_AUTHORISED && member->arguments.count > 0)
		put_strings(writer, "cmdline", &member->arguments);
	put_text_if_any(writer, "role", member->role);
	put_text(writer, "source", member_source_names[member->source]);
	put_flag(writer, "delegated", member->delegated);
	put_flag(writer, "stray", member->stray);
	put_flag(writer, "killable", member->killable);
	write_close(writer);
}

void write_processes(Writer *writer, const Roster *roster, Audience audience) {
	write_open(writer, 'a', "a{sv}");
	FOR_EACH (member, *roster)
		write_process(writer, member, audience);
	write_close(writer);
}

void put_progress(Writer *writer, const Window *window, const Progress *progress) {
	AUTO_FREE char *needed = window_describe(window);
	AUTO_FREE char *seen = progress_is_gathering(progress)
				       ? window_describe_progress(window, progress, clock_now())
				       : NULL;

	put_text(writer, "window", needed);
	put_boolean(writer, "firing", progress->firing);
	put_text_if_any(writer, "progress", seen);
}

static void put_kept_event(Writer *writer, const char *key, const KeptEvent *kept) {
	if (kept->event.id == 0)
		return;
	put_open(writer, key, "a{sv}");
	write_event(writer, &kept->event, FOR_ANYONE);
	put_close(writer);
}

void put_recent_events(Writer *writer, const Recap *recap) {
	put_kept_event(writer, "last_event", &recap->last_event);
	put_kept_event(writer, "last_action", &recap->last_action);
}

void put_bands(Writer *writer, const Check *check) {
	AUTO(strings_clear) Strings fields = {};

	FOR_EACH (band, check->bands)
		if (!band->is_off)
			strings_add(&fields, band->field);
	put_strings(writer, "bands", &fields);
}
