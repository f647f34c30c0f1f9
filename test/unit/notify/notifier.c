#include "fixture.h"

Test(notifier, tty_and_wall_exist_unless_redefined) {
	Notifiers notifiers = load_notifiers("{}");
	const Notifier *tty = notifiers_find(&notifiers, "tty");
	const Notifier *wall = notifiers_find(&notifiers, "wall");

	cr_expect(tty->is_active && tty->group_wait == 2 * SECOND);
	cr_expect(notifier_supersedes(wall, tty));
	cr_expect_not(notifier_supersedes(tty, wall) || notifier_supersedes(wall, wall));
	cr_expect_null(notifiers_find(&notifiers, "ops"));

	notifiers = load_notifiers("wall: {enabled: false}");
	cr_expect_eq(notifiers.count, 2);
	cr_expect_not(notifiers_find(&notifiers, "wall")->is_active);
}

Test(notifier, one_that_is_disabled_or_has_no_token_is_valid_and_silent) {
	cr_expect_not(load_notifier("{enabled: false, type: pigeon, loft: 3}")->is_active);
	cr_expect_not(load_notifier("{type: telegram, token: '', chat_id: ''}")->is_active);
}

Test(notifier, a_file_adds_exactly_one) {
	setenv("WAIT", "7s", true);
	test_write("notifiers/a.yml", "notifiers: {a: {type: tty, group_wait: '${env:WAIT}'}}");
	const Notifiers notifiers = load_notifiers("z: {type: wall}");
	cr_assert_str_eq(test_errors(), "");
	cr_expect_eq(notifiers_find(&notifiers, "a")->group_wait, 7 * SECOND);

	load_notifiers("a: {type: wall}");
	expect_contains(test_errors(), "the name 'a' is already taken by test.yml");
	test_write("notifiers/a.yml", "notifiers: {a: {type: tty}, b: {type: tty}}");
	load_notifiers("{}");
	expect_contains(test_errors(), "exactly one notifier");
}

#define EMAIL "n: {type: email, from: a@b, to: c@d, "

Test(notifier, mistakes_are_named_and_secrets_are_not) {
	const Rejection rows[] = {
		{ "none: {type: tty}", "choose another name" },
		{ "n: {}", "the key 'type' is required" },
		{ "n: {type: slak}", "did you mean 'slack'?" },
		{ "n: {type: wall, users: [root]}", "unknown key 'users'" },
		{ "n: {type: slack, webhook: 'ftp://h/hunter2'}", "must start with http" },
		{ "n: {type: webhook, webhook: 'http://h', headers: {A: \"hunter2\\nB: c\"}}",
		  "line breaks" },
		{ "n: {type: ntfy, webhook: 'http://h/?hunter2'}", "must end in a topic" },
		{ "n: {type: ntfy, webhook: 'http://h/t', priority: 6}", "from 1 to 5" },
		{ "n: {type: gotify, webhook: 'http://h', token: \"hunter2\\n\"}", "a token has only" },
		{ "n: {type: telegram, token: 'hunter2/..', chat_id: 1}", "a token has only" },
		{ "n: {type: telegram, token: hunter2}", "needs a 'chat_id'" },
		{ EMAIL "dsn: 'imap://u:hunter2@h'}", "must start with smtp://" },
		{ EMAIL "dsn: 'smtp://u:hunter2/@h'}", "percent-encoded" },
		{ EMAIL "dsn: 'smtp://u:hunter2@h', tls: false}", "a password needs TLS" },
		{ EMAIL "dsn: 'smtps://h', tls: disable}", "smtps needs TLS" },
		{ EMAIL "dsn: 'smtp://h', ca_file: /dev/null/ca}", "cannot be read" },
		{ EMAIL "dsn: 'smtp://h', ca_file: /etc/passwd}", "no certificate" },
		{ "n: {type: email, dsn: 'smtp://h', from: a@b, to: 'c@d, e@f'}", "expected one address" },
		{ "n: {type: tty, template: ../a}", "a template's name" },
		{ "n: {type: tty, template: absent}", "templates/absent.yml" },
		{ FORMAT("n: {type: tty, users: %s}", repeat("a", 9000)), "larger than 8 KiB" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		load_notifiers(rows[i].keys);
		const char *errors = test_errors();
		expect_contains(errors, rows[i].error);
		expect_contains(errors, "test.yml:1: ");
		expect_lacks(errors, "hunter2");
	}
}

static const char *terminal_text(const char *definition, Notices notices) {
	const Notifier *notifier = load_notifier(definition);
	AUTO(buffer_clear) Buffer request = {};

	notifier->type->prepare(notifier, &notices, &request);
	Wire wire = { request.data, request.size };
	wire_get_strings_in(test_arena(), &wire);
	return FORMAT("%s", wire_get_text(&wire));
}

Test(notifier, only_named_users_see_output_on_their_terminals) {
	Notices notices = make_notices(1, "the-output\n");

	notices.items[0].subject = "down";
	expect_contains(terminal_text("{type: tty, users: root}", notices), "Output:\r\nthe-output\r\n");
	cr_expect_str_eq(terminal_text("{type: wall}", notices),
			 "\r\ndown\r\n2023-11-14T22:13:20Z\r\nRun sermoctl explain db@main\r\n");
	expect_lacks(terminal_text("{type: tty}", notices), "the-output");
}
