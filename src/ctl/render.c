#include "ctl/render.h"

#include <stdio.h>
#include <time.h>

#include "base/buffer.h"
#include "base/text.h"

Style style_of(const char *word) {
	static const char *const good[] = { "ok", "monitored", "active", "recovered", NULL };
	static const char *const doubtful[] = { "warning", "blocked",          "suppressed", "alert",
						"dry-run", "panic-suppressed", NULL };
	static const char *const bad[] = {
		"failed", "error", "firing", "preflight_failed", "postflight_failed", "orphan_processes", NULL
	};
	static const char *const idle[] = { "disabled", "stale", "expired", NULL };

	if (table_index(good, word) >= 0)
		return STYLE_GOOD;
	if (table_index(doubtful, word) >= 0 || ends_with(word, "-skipped"))
		return STYLE_WARN;
	if (table_index(bad, word) >= 0 || ends_with(word, "-failed"))
		return STYLE_BAD;
	return table_index(idle, word) >= 0 ? STYLE_DIM : STYLE_PLAIN;
}

Formatted render_time(const char *timestamp) {
	Formatted result = {};
	struct tm parts;
	usec_t wall;

	text_copy(result.text, sizeof result.text, timestamp);
	if (!output_screen()->terminal || parse_timestamp(timestamp, &wall) < 0)
		return result;
	if (localtime_r(&(time_t){ wall / SECOND }, &parts))
		strftime(result.text, sizeof result.text, "%b %d %H:%M:%S", &parts);
	return result;
}

Formatted render_distance(const char *timestamp, usec_t now) {
	Formatted result = { "-" };
	usec_t wall;

	if (parse_timestamp(timestamp, &wall) < 0)
		return result;

	/* A timestamp has whole seconds, so anything finer would be made up. */
	usec_t ahead = wall - now / SECOND * SECOND;
	/* An expiry has been rounded up, so a lock for 30m would begin with 30m1s left. */
	if (ahead > 0)
		snprintf(result.text, sizeof result.text, "in %.32s",
			 format_duration(MAX(wall - roundup(now, SECOND), SECOND)).text);
	else
		snprintf(result.text, sizeof result.text, "%.32s ago", format_duration(-ahead).text);
	return result;
}

static bool check_has_failed(const json_t *check) {
	const char *reports = get_text(check, "reports");

	if (get_bool(check, "skipped") || get_bool(check, "unavailable"))
		return get_bool(check, "unavailable");
	return *reports ? streq(reports, "condition") && get_bool(check, "ok") : !get_bool(check, "ok");
}

static void add_verdict(Table *table, const json_t *check) {
	const char *reports = get_text(check, "reports");
	bool optional = get_bool(check, "optional");

	if (get_bool(check, "skipped"))
		table_cell(table, STYLE_DIM, "skipped");
	else if (get_bool(check, "unavailable"))
		table_cell(table, STYLE_WARN, "unavailable");
	else if (streq(reports, "state") || streq(reports, "value"))
		table_cell(table, STYLE_DIM, "info");
	else if (!check_has_failed(check))
		table_cell(table, STYLE_GOOD, "ok");
	else
		table_cell(table, optional ? STYLE_WARN : STYLE_BAD, "%s", optional ? "warning" : "failed");
}

void print_checks(const json_t *checks, bool only_failed) {
	AUTO(table_clear) Table table = { .indent = 2 };

	for (size_t i = 0; i < json_array_size(checks); i++) {
		const json_t *check = json_array_get(checks, i);

		if (only_failed && !check_has_failed(check))
			continue;
		table_row(&table);
		add_verdict(&table, check);
		table_cell(&table, STYLE_PLAIN, "%s", get_text(check, "check"));
		table_cell(&table, STYLE_PLAIN, "%s", get_text(check, "message"));
		if (check_has_failed(check))
			table_block(&table, get_text(check, "output"));
	}
	table_print(&table);
}

char *lock_label(const char *service, const char *name) {
	return is_empty(name) ? xstrdup(service) : xformat("%s.%s", service, name);
}

static void add_lock(Table *table, const json_t *lock) {
	AUTO_FREE char *label = lock_label(get_text(lock, "service"), get_text(lock, "name"));
	const char *state = get_text(lock, "state");
	const char *why_stale = get_text(lock, "stale_reason");

	table_row(table);
	table_cell(table, STYLE_PLAIN, "%s", label);
	if (*why_stale && !streq(why_stale, state))
		table_cell(table, style_of(state), "%s (%s)", state, why_stale);
	else
		table_cell(table, streq(state, "active") ? STYLE_WARN : style_of(state), "%s", state);
	if (get_int(lock, "owner_pid") > 0)
		table_cell(table, STYLE_PLAIN, "%lld", get_int(lock, "owner_pid"));
	else
		table_cell(table, STYLE_PLAIN, "-");
	table_cell(table, STYLE_PLAIN, "%s",
		   render_distance(get_text(lock, "expires_at"), clock_wall()).text);
	table_cell(table, STYLE_PLAIN, "%s", get_text(lock, "reason"));
}

void print_locks(const json_t *locks, int indent) {
	AUTO(table_clear) Table table = { .indent = indent };

	table_headings(&table, "LOCK STATE OWNER EXPIRES REASON");
	for (size_t i = 0; i < json_array_size(locks); i++)
		add_lock(&table, json_array_get(locks, i));
	table_print(&table);
}

char *process_executable(const json_t *process) {
	if (*get_text(process, "exe"))
		return xstrdup(get_text(process, "exe"));
	if (*get_text(process, "exe_previous"))
		return xformat("%s(deleted)", get_text(process, "exe_previous"));
	return xstrdup("unknown");
}

static void add_word(Buffer *text, const char *word) {
	if (!*word)
		return;
	buffer_separate(text, " ");
	buffer_puts(text, word);
}

/* "restart ok: MESSAGE", after the rule and the check unless the message names them itself. */
static char *event_summary(const json_t *event) {
	static const char *const origins[] = { "rule", "check" };
	const char *message = get_text(event, "message");
	Buffer summary = {};

	for (size_t i = 0; i < COUNT(origins); i++) {
		const char *name = get_text(event, origins[i]);

		if (strstr(message, name) || strstr(buffer_text(&summary), name))
			continue;
		buffer_separate(&summary, " ");
		buffer_printf(&summary, "[%s]", name);
	}
	add_word(&summary, get_text(event, "action"));
	add_word(&summary, get_text(event, "status"));
	if (*message)
		buffer_separate(&summary, ": ");
	buffer_puts(&summary, message);
	return buffer_take(&summary);
}

static const char *subject_of(const json_t *event) {
	return get_text(event, json_object_get(event, "watch") ? "watch" : "service");
}

void print_events(const json_t *events, EventsForm form) {
	AUTO(table_clear) Table table = { .indent = form == EVENTS_BRIEF ? 2 : 0 };
	bool with_ids = form != EVENTS_BRIEF && json_object_get(json_array_get(events, 0), "id");
	AUTO_FREE char *headings = xformat("%sTIME %sKIND MESSAGE", with_ids ? "ID " : "",
					   form == EVENTS_OF_ALL ? "SERVICE " : "");

	if (form != EVENTS_BRIEF)
		table_headings(&table, headings);
	for (size_t i = 0; i < json_array_size(events); i++) {
		const json_t *event = json_array_get(events, i);
		const char *service = subject_of(event);
		const char *kind = get_text(event, "kind");
		AUTO_FREE char *summary = event_summary(event);

		table_row(&table);
		if (with_ids)
			table_cell(&table, STYLE_DIM, "%lld", get_int(event, "id"));
		table_cell(&table, STYLE_DIM, "%s", render_time(get_text(event, "time")).text);
		if (form == EVENTS_OF_ALL)
			table_cell(&table, STYLE_PLAIN, "%s", *service ? service : "-");
		table_cell(&table, style_of(kind), "%s", kind);
		table_cell(&table, STYLE_PLAIN, "%s", summary);
		/* In a pipe an event stays one line, for grep and wc. */
		if (form != EVENTS_BRIEF && output_screen()->terminal)
			table_block(&table, get_text(event, "output"));
	}
	table_print(&table);
}

void print_event_line(const json_t *event, EventsForm form) {
	const char *service = subject_of(event);
	const char *kind = get_text(event, "kind");
	AUTO_FREE char *summary = event_summary(event);

	if (json_object_get(event, "id"))
		print(STYLE_DIM, "%lld  ", get_int(event, "id"));
	print(STYLE_DIM, "%s  ", render_time(get_text(event, "time")).text);
	if (form == EVENTS_OF_ALL)
		print(STYLE_PLAIN, "%-12s  ", *service ? service : "-");
	print(style_of(kind), "%-10s  ", kind);
	print(STYLE_PLAIN, "%s\n", summary);
	if (output_screen()->terminal)
		print_block(4, get_text(event, "output"));
}
