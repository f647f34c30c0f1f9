#include "fixture.h"

Test(buttons, the_label_and_the_timeout_have_defaults) {
	const ServiceSpec *spec =
		load_service("buttons:\n"
			     "  flush: {command: [/bin/a, b]}\n"
			     "  2nd_try: {command: [/bin/a], label: Try again, timeout: 3s}\n"
			     "  x-note: mine\n");
	const Button *buttons = spec->buttons.items;

	cr_assert_eq(spec->buttons.count, 2);
	cr_expect_str_eq(buttons[0].label, "flush");
	cr_expect_eq(buttons[0].action.timeout, spec->operation_timeout);
	cr_expect_str_eq(buttons[1].label, "Try again");
	cr_expect_eq(buttons[1].action.timeout, 3 * SECOND);
}

Test(buttons, the_command_is_shown_without_its_secrets) {
	setenv("KEY", "hush-env", true);
	const ServiceSpec *spec =
		load_service("buttons: {a: {command: [/bin/a, '${env:KEY}', --password, hush-word, plain]}}");
	AUTO_FREE char *shown = strings_join(&spec->buttons.items[0].command, " ");

	cr_expect_str_eq(shown, "/bin/a *** --password *** plain");
}

Test(buttons, mistakes_are_refused) {
	const char *const rows[][2] = {
		{ "buttons: [a]", "expected a mapping" },
		{ "buttons: {Flush: {command: [a]}}", "only a-z" },
		{ "buttons: {_a: {command: [a]}}", "only a-z" },
		{ "buttons: {a/b: {command: [a]}}", "only a-z" },
		{ "buttons: {a: {label: A}}", "'command' is required" },
		{ "buttons: {a: {command: 'a | b'}}", "nothing runs through a shell" },
		{ "buttons: {a: {command: [a], lable: A}}", "label" },
		{ "buttons: {a: {command: [a], timeout: 0s}}", "timeout" },
		{ FORMAT("buttons: {a: {command: [a], label: %s}}", repeat("a", 81)), "at most 80" },
		{ "rules: {a: {type: guard, blocks: button, if: {file: {path: /a}}, then: {action: block, "
		  "message: a}}}",
		  "action 'button'" },
	};

	for (size_t i = 0; i < COUNT(rows); i++)
		expect_contains(errors_of_service(rows[i][0]), rows[i][1]);
}
