#include "fixture.h"

Test(settings, cycles_become_durations) {
	const Translation *translation =
		import(APP "every 3 cycles if 2 restarts within 10 cycles then timeout\n"
			   "set daemon 45 with start delay 240 set limits { networkTimeout: 1500 ms }");

	expect_value(translation, "global/engine",
		     "{'interval': '45s', 'startup_delay': '4m', 'default_timeout': '1500ms'}");
	expect_value(translation, "services/app/interval", "'135s'");
	expect_value(translation, "services/app/policy",
		     "{'cooldown': '135s', 'max_actions': 2, 'max_actions_window': '1350s'}");
}

Test(settings, a_mail_server_keeps_its_port_and_its_tls) {
	static const struct {
		const char *server;
		const char *dsn;
		const char *tls;
	} rows[] = {
		{ "localhost", "'smtp://localhost:25'", "false" },
		{ "\"::1\" port 2525", "'smtp://[::1]:2525'", "false" },
		{ "a using ssl", "'smtps://a:465'", "'skip-verify'" },
		{ "a port 587 using ssl with options {verify: enable}", "'smtp://a:587'", "true" },
		{ "a using tlsv12, b port 26", "'smtp://a:25'", "'skip-verify'" },
		{ "a username \"u@b\" password p", "'smtp://u%40b:${env:MONIT_MAIL_PASSWORD}@a:25'", "true" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		const Translation *translation =
			import(FORMAT("set alert ops@example.org\nset mailserver %s", rows[i].server));

		expect_value(translation, "global/notifiers/mail-ops/dsn", rows[i].dsn);
		expect_value(translation, "global/notifiers/mail-ops/tls", rows[i].tls);
	}
}

Test(settings, each_entry_has_its_recipients) {
	const Translation *translation = import(
		"set mailserver localhost set alert ops@a.example but not on { instance }\n"
		"set mail-format {\n from: Ops <me@a.example> # us\n message: hello\n from: you\n}\n" APP
		"alert ops@b.example on { timeout } with reminder on 2 cycles\n"
		"check file quiet path /a noalert ops@a.example\ncheck file usual path /b");

	expect_value(translation, "global/notify", "['mail-ops']");
	expect_value(translation, "global/notifiers/mail-ops-2/to", "'ops@b.example'");
	expect_value(translation, "global/notifiers/mail-ops-2/from", "'Ops <me@a.example>'");
	expect_value(translation, "services/app/notify", "['mail-ops', 'mail-ops-2']");
	expect_value(translation, "services/app/notify_interval", "'1m'");
	expect_value(translation, "watches/quiet/then", "{'notify': 'none'}");
	expect_value(translation, "watches/usual/then", "{'notify': 'default'}");
	expect_contains(untranslated(translation), "differs: there is no filter by event");
	expect_lacks(untranslated(translation), "set alert");
}

Test(settings, a_server_without_a_recipient_is_listed) {
	const Translation *translation = import("set mailserver localhost");

	expect_value(translation, "global", "{}");
	expect_contains(untranslated(translation), "not translated: no 'alert' names a recipient");
}

Test(settings, the_dashboard_stays_on_loopback) {
	expect_value(import("set httpd port 2812 address 0.0.0.0 allow ::1 allow 0.0.0.0/0 allow @staff"),
		     "global/web", "{'port': 9797}");
}
