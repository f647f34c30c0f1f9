/* Spans and series as text. Their times stay in UTC even on a terminal, as their bounds are. */

#include "base/buffer.h"
#include "ctl/sla.h"

static const struct {
	const char *key;
	const char *label;
} causes[] = {
	{ "maintenance_usec", "in maintenance" },
	{ "paused_usec", "paused" },
	{ "down_usec", "sermod or host down" },
	{ "other_usec", "settling, unavailable or not yet configured" },
};

Formatted sla_ratio(const json_t *sla) {
	if (!json_is_number(json_object_get(sla, "ratio")))
		return (Formatted){ "n/a" };
	return format_percent(get_real(sla, "ratio"));
}

Style sla_style(const json_t *sla) {
	if (get_int(sla, "total") == 0)
		return STYLE_DIM;
	return get_int(sla, "up") == get_int(sla, "total") ? STYLE_GOOD : STYLE_WARN;
}

static char *describe_unobserved(const json_t *unobserved) {
	Buffer text = {};

	for (size_t i = 0; i < COUNT(causes); i++) {
		usec_t length = get_int(unobserved, causes[i].key);

		if (length < SECOND)
			continue;
		buffer_separate(&text, ", ");
		buffer_printf(&text, "%s %s", format_duration(length).text, causes[i].label);
	}
	if (text.size == 0)
		buffer_puts(&text, "none");
	return buffer_take(&text);
}

static char *describe_incidents(const json_t *report) {
	const json_t *incidents = json_object_get(report, "incidents");
	size_t count = json_array_size(incidents);
	long long omitted = get_int(report, "incidents_omitted");
	usec_t total = 0;

	for (size_t i = 0; i < count; i++)
		total += get_int(json_array_get(incidents, i), "duration_usec");
	if (omitted > 0)
		return xformat("%zu listed, and %lld more", count, omitted);
	return count > 0 ? xformat("%zu, lasting %s", count, format_duration(total).text) : xstrdup("none");
}

static void add_fact(Table *table, const char *label, Style style, const char *text) {
	table_row(table);
	table_cell(table, STYLE_PLAIN, "%s:", label);
	table_cell(table, style, "%s", text);
}

static void print_incidents(const json_t *incidents) {
	AUTO(table_clear) Table table = { .indent = 2 };

	table_headings(&table, "START LASTED CAUSE");
	for (size_t i = 0; i < json_array_size(incidents); i++) {
		const json_t *incident = json_array_get(incidents, i);
		const char *check = get_text(incident, "check");
		const char *message = get_text(incident, "message");
		bool ongoing = get_bool(incident, "ongoing");

		table_row(&table);
		table_cell(&table, STYLE_PLAIN, "%s", get_text(incident, "start"));
		table_cell(&table, ongoing ? STYLE_BAD : STYLE_PLAIN, "%s%s",
			   format_duration(get_int(incident, "duration_usec")).text,
			   ongoing ? ", ongoing" : "");
		table_cell(&table, STYLE_PLAIN, "%s%s%s", check, *check && *message ? ": " : "", message);
	}
	print(STYLE_PLAIN, "\n");
	table_print(&table);
}

void print_sla_report(const json_t *report) {
	AUTO(table_clear) Table table = { .indent = 2 };
	AUTO_FREE char *cycles = xformat("%lld of %lld", get_int(report, "up"), get_int(report, "total"));
	AUTO_FREE char *unobserved = describe_unobserved(json_object_get(report, "unobserved"));
	AUTO_FREE char *incidents = describe_incidents(report);

	print(STYLE_BOLD, "%s", get_text(report, "service"));
	print(STYLE_PLAIN, " from %s to %s\n", get_text(report, "from"), get_text(report, "to"));
	add_fact(&table, "Available", sla_style(report), sla_ratio(report).text);
	add_fact(&table, "Cycles up", STYLE_PLAIN, cycles);
	add_fact(&table, "Observed", STYLE_PLAIN, format_percent(get_real(report, "coverage")).text);
	add_fact(&table, "Unobserved", STYLE_PLAIN, unobserved);
	add_fact(&table, "Incidents", STYLE_PLAIN, incidents);
	table_print(&table);
	if (json_array_size(json_object_get(report, "incidents")) > 0)
		print_incidents(json_object_get(report, "incidents"));
}

void print_sla_series(const json_t *series) {
	AUTO(table_clear) Table table = {};

	table_headings(&table, "START AVAILABLE OBSERVED UP TOTAL BAD-MINUTES");
	for (size_t i = 0; i < json_array_size(series); i++) {
		const json_t *point = json_array_get(series, i);

		table_row(&table);
		table_cell(&table, STYLE_PLAIN, "%s", get_text(point, "start"));
		table_cell(&table, sla_style(point), "%s", sla_ratio(point).text);
		table_cell(&table, STYLE_PLAIN, "%s", format_percent(get_real(point, "coverage")).text);
		table_cell(&table, STYLE_PLAIN, "%lld", get_int(point, "up"));
		table_cell(&table, STYLE_PLAIN, "%lld", get_int(point, "total"));
		table_cell(&table, STYLE_PLAIN, "%lld", get_int(point, "down_buckets"));
	}
	table_print(&table);
}
