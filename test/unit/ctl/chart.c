#include "ctl/chart.h"

#include "support.h"

#define SINCE (1000 * DAY)

static json_t *new_reply(const char *key) {
	return json_pack("{sI sI s[]}", "since", (json_int_t)SINCE, "step_usec", (json_int_t)MINUTE, key);
}

static void add_cycles(json_t *reply, int minute, int up, int total) {
	json_array_append_new(json_object_get(reply, "series"),
			      json_pack("{sI si si}", "start", (json_int_t)(SINCE + minute * MINUTE), "up",
					up, "total", total));
}

static void add_values(json_t *reply, int minute, int count, double average) {
	json_array_append_new(json_object_get(reply, "points"),
			      json_pack("{sI si sf}", "start", (json_int_t)(SINCE + minute * MINUTE), "n",
					count, "avg", average));
}

static const char *drawn(void (*draw)(const Chart *, const json_t *, Row *), Chart chart,
			 const json_t *reply) {
	AUTO(table_clear) Table table = {};
	const char *text = "";

	table_row(&table);
	draw(&chart, reply, table.items);
	FOR_EACH (stroke, table.items->drawing)
		text = FORMAT("%s%s", text, stroke->text);
	return text;
}

Test(chart, a_strip_tells_every_band_and_a_gap_apart_without_colour) {
	static const int up[] = { 100, 99, 75, 74, 50, 49, 25, 24, 0 };
	AUTO_JSON json_t *reply = new_reply("series");

	for (int i = 0; i < (int)COUNT(up); i++)
		add_cycles(reply, i + 1, up[i], 100);
	add_cycles(reply, 10, 0, 0);
	cr_expect_str_eq(drawn(chart_availability, (Chart){ 12 * MINUTE, 12, false }, reply), ".=11223344..");
	cr_expect_str_eq(drawn(chart_availability, (Chart){ 12 * MINUTE, 12, true }, reply), "·▇▅▅▃▃▂▂▁▁··");
}

Test(chart, one_failed_cycle_shows_and_no_gap_is_made_up_at_any_width) {
	AUTO_JSON json_t *reply = new_reply("series");

	for (int minute = 0; minute < 60; minute++)
		add_cycles(reply, minute, minute == 31 ? 999 : 1000, 1000);
	for (size_t n_cells = CHART_CELLS_MIN; n_cells <= CHART_CELLS_MAX; n_cells++) {
		const char *strip = drawn(chart_availability, (Chart){ HOUR, n_cells, false }, reply);
		size_t before = 31 * n_cells / 60;

		cr_expect_str_eq(strip,
				 FORMAT("%s1%s", repeat("=", before), repeat("=", n_cells - before - 1)));
	}
}

Test(chart, a_wide_bucket_fills_all_its_cells) {
	AUTO_JSON json_t *reply = new_reply("series");

	add_cycles(reply, 0, 1, 1);
	add_cycles(reply, 2, 0, 1);
	cr_expect_str_eq(drawn(chart_availability, (Chart){ 3 * MINUTE, 9, false }, reply), "===...444");
}

Test(chart, a_point_outside_the_span_lands_at_its_edge) {
	AUTO_JSON json_t *reply = new_reply("series");

	add_cycles(reply, -5, 1, 1);
	add_cycles(reply, 500, 0, 1);
	cr_expect_str_eq(drawn(chart_availability, (Chart){ HOUR, 4, false }, reply), "=..4");
}

Test(chart, a_sparkline_starts_at_zero_and_weighs_its_buckets) {
	AUTO_JSON json_t *reply = new_reply("points");

	add_values(reply, 0, 1, 0);
	add_values(reply, 2, 3, 10);
	add_values(reply, 3, 1, 130);
	add_values(reply, 6, 2, 80);
	cr_expect_str_eq(drawn(chart_metric, (Chart){ 8 * MINUTE, 4, true }, reply), "▁▅·█");
	cr_expect_str_eq(drawn(chart_metric, (Chart){ 8 * MINUTE, 4, false }, reply), "_+.#");
}

Test(chart, takes_the_room_that_is_left_and_none_in_a_pipe) {
	AUTO(table_clear) Table table = {};

	table_headings(&table, "WINDOW 日本語日本");
	cr_expect_eq(chart_cells_beside(&table, &(Screen){}), 0);
	cr_expect_eq(chart_cells_beside(&table, &(Screen){ .terminal = true, .columns = 31 }), 0);
	cr_expect_eq(chart_cells_beside(&table, &(Screen){ .terminal = true, .columns = 32 }), 12);
	cr_expect_eq(chart_cells_beside(&table, &(Screen){ .terminal = true, .columns = 200 }), 60);
}
