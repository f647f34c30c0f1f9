#include "rule/rule.h"

#include "support.h"

Test(rule, a_message_says_what_fired_and_when) {
	static const char *const rows[][2] = {
		{ "${event}: ${ action } at ${date}", "wedged: restart at 2001-09-09T01:46:40Z" },
		{ "${check.name}/${check.type}", "web/http" },
		{ "${check.value}", "${date}" },
		{ "<${check.threshold}${change.path}>", "<>" },
		{ "${other} ${date", "${other} ${date" },
	};
	AUTO(check_result_clear) CheckResult result = {};
	const MessageFacts facts = { 1000000000 * SECOND, ACTION_RESTART, "web", "http", &result };

	check_add_text(&result, "value", "${date}");
	for (size_t i = 0; i < COUNT(rows); i++) {
		AUTO_FREE char *text = rule_format_message(&(Rule){ "wedged" }, rows[i][0], &facts);
		cr_expect_str_eq(text, rows[i][1]);
	}

	AUTO_FREE char *bare =
		rule_format_message(&(Rule){}, "${action}${check.name}${check.value}", &(MessageFacts){});
	cr_expect_str_empty(bare);
}

Test(rule, a_message_describes_the_window) {
	static const struct {
		Window window;
		const char *want;
	} rows[] = {
		{ {}, "current cycle, immediate" },
		{ { .cycles = 1 }, "current cycle, immediate" },
		{ { .cycles = 2 }, "2 cycles, for 2 cycles" },
		{ { .duration = 4 * MINUTE }, "4m, for 4m" },
		{ { WINDOW_WITHIN, 6, .min_matches = 4 }, "6 cycles, within 6 cycles (min 4)" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		AUTO_FREE char *text =
			rule_format_message(&(Rule){ .window = rows[i].window },
					    "${rule.duration}, ${rule.window}", &(MessageFacts){});
		cr_expect_str_eq(text, rows[i].want);
	}
}
