#include "base/text.h"
#include "ctl/verbs.h"
#include "support.h"

static Invocation parsed;
static Error error;

/* The line is split at spaces. */
static int parse(const char *line) {
	char *rest = arena_strdup(test_arena(), line);
	Strings words = {};

	for (const char *word; *line && (word = strsep(&rest, " "));)
		strings_add_in(test_arena(), &words, word);
	parsed = (Invocation){};
	error = (Error){};
	return invocation_parse(words.items ?: (char *[]){ NULL }, &parsed, &error);
}

Test(invocation, takes_global_flags_before_and_after_the_command) {
	static const char *const lines[] = {
		"--json -q --timeout 5s --config a.yml restart web",
		"restart web --json --quiet --timeout=5s --config=a.yml",
		"--timeout 5s restart --config a.yml web -q --json",
	};

	for (size_t i = 0; i < COUNT(lines); i++) {
		cr_assert_geq(parse(lines[i]), 0, "%s: %s", lines[i], error.message);
		cr_expect_str_eq(parsed.verb->name, "restart");
		cr_expect_str_eq(parsed.operand, "web");
		cr_expect_str_eq(parsed.config, "a.yml");
		cr_expect_eq(parsed.timeout, 5 * SECOND);
		cr_expect(parsed.json && parsed.quiet);
	}
}

Test(invocation, leaves_the_wrapped_command_alone) {
	cr_assert_geq(parse("lock db --reason r --ttl 1h -- dump --json --help -- x"), 0);
	cr_expect_str_eq(parsed.verb->name, "lock");
	cr_expect_eq(parsed.ttl, HOUR);
	cr_expect_not(parsed.json);
	cr_expect_str_eq(parsed.command[0], "dump");
	cr_expect_str_eq(parsed.command[3], "--");
	cr_expect_null(parsed.command[5]);
}

Test(invocation, a_month_ends_where_the_next_begins) {
	cr_assert_geq(parse("sla --month 2024-02"), 0);
	cr_expect_eq(parsed.month.start, 1706745600 * SECOND);
	cr_expect_eq(parsed.month.end - parsed.month.start, 29 * DAY);
	cr_assert_geq(parse("sla --month 2023-12"), 0);
	cr_expect_eq(parsed.month.end, 1704067200 * SECOND);
}

Test(invocation, prefers_a_verb_of_two_words) {
	cr_assert_geq(parse("lock release db --name n"), 0);
	cr_expect_str_eq(parsed.verb->name, "lock release");
	cr_expect_str_eq(parsed.operand, "db");
}

Test(invocation, takes_any_name_after_two_dashes) {
	cr_assert_geq(parse("status -- -.mount"), 0);
	cr_expect_str_eq(parsed.operand, "-.mount");
	cr_assert_geq(parse("events -- clear"), 0);
	cr_expect_str_eq(parsed.operand, "clear");
}

Test(invocation, help_needs_none_of_the_verbs_arguments) {
	static const char *const lines[] = { "help lock acquire", "lock acquire --help",
					     "-h lock acquire db" };

	for (size_t i = 0; i < COUNT(lines); i++) {
		cr_assert_geq(parse(lines[i]), 0, "%s: %s", lines[i], error.message);
		cr_expect_str_eq(parsed.verb->name, "help");
		cr_expect_str_eq(parsed.topic->name, "lock acquire");
	}
	cr_assert_geq(parse("--help"), 0);
	cr_expect_null(parsed.topic);
}

Test(invocation, says_what_is_wrong) {
	static const struct {
		const char *line;
		const char *says;
	} rows[] = {
		{ "", "no command given" },
		{ "restrat web", "unknown command 'restrat'; did you mean 'restart'?" },
		{ "config valdate", "unknown command 'config valdate'; did you mean 'config validate'?" },
		{ "config", "did you mean 'config validate'?" },
		{ "daemon-reload", "did you mean 'daemon reload'?" },
		{ "help stauts", "did you mean 'status'?" },
		{ "xyzzy", "unknown command 'xyzzy'" },
		{ "restart", "'restart' needs the name of a service" },
		{ "umount", "'umount' needs the name of a watch" },
		{ "mount a --lazy", "--lazy does not apply to 'mount'" },
		{ "restart a b", "unexpected argument 'b'" },
		{ "backend a", "unexpected argument 'a'" },
		{ "status a\033b", "is not a valid name" },
		{ "status --jsno", "unknown flag '--jsno'; did you mean --json?" },
		{ "status --json=yes", "--json takes no value" },
		{ "status --config", "--config needs a value" },
		{ "status --config --json", "--config needs a value" },
		{ "status --backend upstart", "--backend: expected auto" },
		{ "status --limit 3", "--limit does not apply to 'status'" },
		{ "events --limit 0", "from 1 to 10000" },
		{ "events --limit 10001", "from 1 to 10000" },
		{ "wait a --timeout 5", "needs a unit" },
		{ "wait a --timeout 0", "longer than zero" },
		{ "lock acquire a --ttl 1h", "needs --reason" },
		{ "lock acquire a --reason r", "needs --ttl" },
		{ "lock acquire a --reason \xff --ttl 1h", "UTF-8" },
		{ "lock acquire a --reason r --ttl 1h -- true", "unexpected argument 'true'" },
		{ "lock a --reason r --ttl 1h", "needs a command after '--'" },
		{ "lock a --reason r --ttl 1h --", "needs a command after '--'" },
		{ "wizard --long", "--long does not apply to 'wizard'" },
		{ "apps nginx", "only 'all' can follow" },
		{ "apps --notify ops", "--notify does not apply to 'apps'" },
		{ "services --notify ops,,dev", "--notify: expected names" },
		{ "sla --series", "--series needs the name of a service" },
		{ "sla a --since 1h", "--since goes with --series" },
		{ "sla a --month 2024-05 --from 1h", "exclude each other" },
		{ "sla --to 1h", "--to needs --from" },
		{ "sla --from 1h --to 2h", "--from must be earlier than --to" },
		{ "sla --month 2024-13", "a year and a month" },
		{ "sla --month 24-05", "a year and a month" },
		{ "sla --month 9999-12", "in the future" },
		{ "events clear a", "unexpected argument 'a'" },
		{ "import monit", "needs the name of a file" },
		{ "events --since yesterday", "--since: expected how long ago" },
		{ "events --since 0", "--since: expected how long ago" },
		{ "events --until 2999-01-01T00:00:00Z", "--until: it is in the future" },
		{ "-H far -M box status", "-H and -M exclude each other" },
		{ "-H far status --config a.yml", "--config is about this host" },
		{ "-M box backend --backend none", "--backend is about this host" },
		{ "-M box config validate", "'config validate' cannot be used with -M" },
		{ "-H far lock a --reason r --ttl 1h -- true", "use 'lock acquire' and 'lock release'" },
		{ "events a --write", "--write does not apply to 'events'" },
		{ "web hash-password hunter2", "unexpected argument" },
		{ "web hash-password --stdin --generate", "exclude each other" },
		{ "web hash-password --generate --cost 10", "only to --hash bcrypt" },
		{ "web hash-password --cost 17", "from 4 to 16" },
		{ "web hash-password --hash md5", "bcrypt or sha256" },
		{ "restart a --apply", "--apply does not apply to 'restart'" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		cr_expect_lt(parse(rows[i].line), 0, "%s", rows[i].line);
		expect_contains(error.message, rows[i].says);
	}
}

Test(invocation, takes_a_remote_system_and_never_prompts_for_it) {
	static const char *const targets[] = {
		"-H far",       "-H me@far.example:2222", "-H [::1]", "-H me@[fe80::1%eth0]:22/box",
		"-H far/box.2", "--host my_alias",        "-M box",   "-M me@box",
		"-M .host",
	};

	for (size_t i = 0; i < COUNT(targets); i++) {
		cr_assert_geq(parse(FORMAT("status %s", targets[i])), 0, "%s: %s", targets[i], error.message);
		cr_expect_str_eq(invocation_remote(&parsed), strchr(targets[i], ' ') + 1);
		cr_expect(parsed.no_ask_password);
	}
}

Test(invocation, refuses_a_remote_name_that_could_be_taken_for_something_else) {
	static const char *const targets[] = {
		"-H -oProxyCommand=id",
		"-H me@-oProxyCommand=id",
		"-H -l@far",
		"-H [-v]",
		"-H far;id",
		"-H $(id)",
		"-H far,argv1=-v",
		"-H far\n",
		"-H=",
		"-H me@",
		"-H ::1",
		"-H [::1]x",
		"-H far:box",
		"-H far/",
		"-H far/my_box",
		"-H far/22",
		"-H far/box-",
		"-M=",
		"-M -x",
		"-M ../box",
		"-M me@",
	};

	for (size_t i = 0; i < COUNT(targets); i++) {
		cr_expect_lt(parse(FORMAT("status %s", targets[i])), 0, "%s", targets[i]);
		expect_contains(error.message, "expected [USER@]");
	}
	cr_expect_lt(parse(FORMAT("status -H far/%s", repeat("b", 65))), 0);
}

Test(invocation, a_mistake_does_not_hide_a_later_json_flag) {
	cr_expect_lt(parse("status --nonsense --json"), 0);
	cr_expect(parsed.json);
}

Test(invocation, every_verb_is_found_and_has_its_help) {
	for (const Verb *verb = verbs; verb->name; verb++) {
		cr_expect_geq(parse(arena_format(test_arena(), "help %s", verb->name)), 0);
		cr_expect_eq(parsed.topic, verb);
		cr_expect_not_null(verb->summary);
		cr_expect_not_null(after_prefix(verb->example, verb->name), "%s", verb->name);
	}
}
