/* The five windows as text, with charts beside them on a terminal. */

#include <stdio.h>

#include "base/sla.h"
#include "base/text.h"
#include "ctl/chart.h"
#include "ctl/sla.h"

/* Below this coverage, a ratio that stands without it gets a mark. */
#define WELL_OBSERVED 0.9
#define MARK_MEANING "under 90% of the window was observed"

static const json_t *window_of(const json_t *record, size_t index) {
	return json_object_get(json_object_get(record, "windows"), sla_windows[index].name);
}

static int get_series(Client *client, const char *method, usec_t span, json_t **ret) {
	AUTO_JSON json_t *reply = NULL;

	int r = client_call(client, &(Call){ method, SERVICE_INTERFACE }, &reply, "a{sv}", 1, "since_usec",
			    "t", (uint64_t)span);
	if (r >= 0)
		*ret = json_incref(json_array_get(reply, 0));
	return r;
}

static int draw_availability(Client *client, usec_t span, size_t n_cells, Row *row) {
	AUTO_JSON json_t *series = NULL;

	int r = get_series(client, "GetSlaSeries", span, &series);
	if (r >= 0)
		chart_availability(&(Chart){ span, n_cells, output_screen()->unicode }, series, row);
	return r;
}

/* Returns whether it marked a ratio. */
static bool add_ratios(Table *table, const char *name, const json_t *record) {
	bool marked = false;

	table_row(table);
	table_cell(table, STYLE_PLAIN, "%s", name);
	for (size_t i = 0; i < N_SLA_WINDOWS; i++) {
		const json_t *sla = window_of(record, i);
		bool is_thin = get_int(sla, "total") > 0 && get_real(sla, "coverage") < WELL_OBSERVED;

		table_cell(table, sla_style(sla), "%s%s", sla_ratio(sla).text, is_thin ? "*" : "");
		marked |= is_thin;
	}
	return marked;
}

static void print_key(bool has_charts, bool has_marks) {
	/* A pipe gets nothing but the tables. */
	if (!output_screen()->terminal) {
		if (has_marks)
			hint("* means that %s", MARK_MEANING);
		return;
	}
	if (has_charts || has_marks)
		print(STYLE_PLAIN, "\n");
	if (has_charts)
		print_availability_legend(output_screen()->unicode);
	if (has_marks)
		print(STYLE_PLAIN, "* %s\n", MARK_MEANING);
}

int show_windows_of_all(Client *client, const json_t *records) {
	AUTO(table_clear) Table table = {};
	bool marked = false;

	table_headings(&table, "SERVICE HOUR DAY WEEK MONTH YEAR");
	for (size_t i = 0; i < json_array_size(records); i++) {
		const json_t *record = json_array_get(records, i);
		marked |= add_ratios(&table, get_text(record, "service"), record);
	}

	size_t n_cells = chart_cells_beside(&table, output_screen());
	if (n_cells > 0)
		chart_heading(n_cells, "24h ago", &table.items[0]);
	for (size_t i = 0; n_cells > 0 && i < json_array_size(records); i++) {
		int r = client_turn_to(client, get_text(json_array_get(records, i), "service"));
		if (r >= 0)
			r = draw_availability(client, DAY, n_cells, &table.items[i + 1]);
		/* A reload may have taken it away. */
		if (r < 0 && r != -ENOENT)
			return r;
	}
	table_print(&table);
	print_key(n_cells > 0, marked);
	return 0;
}

static void add_availability(Table *table, const json_t *record) {
	table_headings(table, "WINDOW AVAILABLE OBSERVED BAD-MINUTES");
	for (size_t i = 0; i < N_SLA_WINDOWS; i++) {
		const json_t *sla = window_of(record, i);

		table_row(table);
		table_cell(table, STYLE_PLAIN, "%s", sla_windows[i].name);
		table_cell(table, sla_style(sla), "%s", sla_ratio(sla).text);
		table_cell(table, STYLE_PLAIN, "%s", format_percent(get_real(sla, "coverage")).text);
		table_cell(table, STYLE_PLAIN, "%lld", get_int(sla, "down_buckets"));
	}
}

static Formatted format_latency(const json_t *summary, const char *key) {
	double msec = get_real(summary, key);
	Formatted result = { "n/a" };

	if (get_int(summary, "count") == 0)
		return result;
	if (msec < 999.5)
		snprintf(result.text, sizeof result.text, msec < 1 ? "%.2fms" : "%.3gms", msec);
	else
		snprintf(result.text, sizeof result.text, "%.1fs", msec / 1000);
	return result;
}

/* Appends each window's series to `latencies`. Adds no rows if nothing was ever measured. */
static int add_latency(Client *client, Table *table, json_t *latencies) {
	bool measured = false;

	for (size_t i = 0; i < N_SLA_WINDOWS; i++) {
		json_t *series = NULL;

		int r = get_series(client, "GetMetricSeries", sla_windows[i].length, &series);
		if (r < 0)
			return r;
		measured |= json_array_size(json_object_get(series, "points")) > 0;
		json_array_append_new(latencies, series);
	}
	if (!measured)
		return 0;

	table_row(table);
	table_cell(table, STYLE_PLAIN, "%s", "");
	table_headings(table, "LATENCY AVERAGE LOWEST HIGHEST");
	for (size_t i = 0; i < N_SLA_WINDOWS; i++) {
		const json_t *summary = json_object_get(json_array_get(latencies, i), "summary");

		table_row(table);
		table_cell(table, STYLE_PLAIN, "%s", sla_windows[i].name);
		table_cell(table, STYLE_PLAIN, "%s", format_latency(summary, "avg").text);
		table_cell(table, STYLE_PLAIN, "%s", format_latency(summary, "min").text);
		table_cell(table, STYLE_PLAIN, "%s", format_latency(summary, "max").text);
	}
	return 0;
}

/* Returns whether it marked a ratio. */
static int add_checks(Client *client, Table *table) {
	const json_t *checks = json_object_get(client->service, "Checks");
	bool marked = false;

	for (size_t i = 0; i < json_array_size(checks); i++) {
		const char *name = get_text(json_array_get(checks, i), "check");
		const char *reports = get_text(json_array_get(checks, i), "reports");
		AUTO_JSON json_t *reply = NULL;

		if (streq(reports, "state") || streq(reports, "value"))
			continue;
		int r = client_call(client, &(Call){ "GetSla", SERVICE_INTERFACE }, &reply, "a{sv}", 1,
				    "check", "s", name);
		if (r < 0)
			return r;
		if (table->count == 0)
			table_headings(table, "CHECK HOUR DAY WEEK MONTH YEAR");
		marked |= add_ratios(table, name, json_array_get(reply, 0));
	}
	return marked;
}

/* The table has a heading and the windows, then perhaps a blank row and the same for latency. */
static int draw_windows(Client *client, Table *table, const json_t *latencies, size_t n_cells) {
	size_t first_latency = N_SLA_WINDOWS + 3;

	chart_heading(n_cells, "oldest", &table->items[0]);
	for (size_t i = 0; i < N_SLA_WINDOWS; i++) {
		const Chart chart = { sla_windows[i].length, n_cells, output_screen()->unicode };

		int r = draw_availability(client, chart.span, n_cells, &table->items[1 + i]);
		if (r < 0)
			return r;
		if (table->count > first_latency)
			chart_metric(&chart, json_array_get(latencies, i), &table->items[first_latency + i]);
	}
	return 0;
}

int show_windows_of_one(Client *client, const json_t *record) {
	AUTO(table_clear) Table table = {};
	AUTO(table_clear) Table checks = {};
	AUTO_JSON json_t *latencies = json_array();

	add_availability(&table, record);
	int r = add_latency(client, &table, latencies);
	size_t n_cells = chart_cells_beside(&table, output_screen());
	if (r >= 0 && n_cells > 0)
		r = draw_windows(client, &table, latencies, n_cells);
	if (r >= 0)
		r = add_checks(client, &checks);
	if (r < 0)
		return r;

	table_print(&table);
	if (checks.count > 0)
		print(STYLE_PLAIN, "\n");
	table_print(&checks);
	print_key(n_cells > 0, r > 0);
	return 0;
}
