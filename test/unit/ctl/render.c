#include "ctl/render.h"

/* In this order: on its own, redirect.h leaves the assertions undefined. */
#include <criterion/criterion.h>
#include <criterion/redirect.h>

#include "ctl/operate.h"
#include "support.h"

#define expect_printed(text)                                                                                 \
	do {                                                                                                 \
		fflush(stdout);                                                                              \
		cr_expect_stdout_eq_str(text);                                                               \
	} while (0)

TestSuite(render, .init = cr_redirect_stdout);

Test(render, width_counts_columns_not_bytes) {
	cr_expect_eq(display_width("web"), 3);
	cr_expect_eq(display_width("caf\xc3\xa9"), 4);
	cr_expect_eq(display_width("cafe\xcc\x81"), 4);
	cr_expect_eq(display_width("日本"), 4);
}

Test(render, lines_wrap_between_words) {
	cr_expect_eq(wrap_point("one two three", 13), 13);
	cr_expect_eq(wrap_point("one two three", 12), 7);
	cr_expect_eq(wrap_point("one two three", 7), 7);
	cr_expect_eq(wrap_point("one two three", 6), 3);
	cr_expect_eq(wrap_point("unbreakable word", 4), 11);
	cr_expect_eq(wrap_point("", 4), 0);
}

Test(render, columns_line_up_and_no_line_ends_in_spaces) {
	AUTO(table_clear) Table table = {};

	table_headings(&table, "NAME NOTE");
	table_row(&table);
	table_cell(&table, STYLE_BAD, "日本語");
	table_cell(&table, STYLE_PLAIN, "two\nlines");
	table_row(&table);
	table_cell(&table, STYLE_PLAIN, "é");
	table_cell(&table, STYLE_PLAIN, "%s", "");
	table_print(&table);
	expect_printed("NAME    NOTE\n"
		       "日本語  two lines\n"
		       "é\n");
}

Test(render, a_value_can_neither_start_a_line_nor_an_escape) {
	print(STYLE_PLAIN, "a=%s", "x\n");
	print(STYLE_PLAIN, "b=%s\n", "\033[2J\n");
	expect_printed("a=x b=\xef\xbf\xbd[2J \n");
}

Test(render, distances_are_in_whole_seconds) {
	cr_expect_str_eq(render_distance("1970-01-01T01:00:00Z", HOUR + 300 * MSEC).text, "0s ago");
	cr_expect_str_eq(render_distance("1970-01-01T01:00:00Z", HOUR + 90 * SECOND).text, "1m30s ago");
	cr_expect_str_eq(render_distance("1970-01-01T01:00:00Z", 30 * MINUTE).text, "in 30m");
	cr_expect_str_eq(render_distance("", HOUR).text, "-");
}

Test(render, a_result_shows_failed_checks_with_their_output) {
	AUTO_JSON json_t *result =
		json_pack("{ss ss ss ss s[{ss sb} {ss sb} {ss ss ss}]}", "service", "web", "action",
			  "restart", "status", "preflight_failed", "message", "config failed", "checks",
			  "check", "binary", "ok", true, "check", "idle", "skipped", true, "check", "config",
			  "message", "exit 1", "output", "a\nb\n");

	print_result(result);
	expect_printed("web restart preflight_failed\n"
		       "reason: config failed\n"
		       "  failed  config  exit 1\n"
		       "      a\n"
		       "      b\n");
}

Test(render, a_result_lists_what_was_left_behind) {
	AUTO_JSON json_t *result = json_pack("{ss ss ss ss s[{si ss} {si}]}", "service", "web", "action",
					     "stop", "status", "orphan_processes", "message", "2 left",
					     "processes", "pid", 7, "exe", "/bin/x", "pid", 8);

	print_result(result);
	expect_printed("web stop orphan_processes\n"
		       "reason: 2 left\n"
		       "residual pid=7 exe=/bin/x\n"
		       "residual pid=8 exe=unknown\n");
}
