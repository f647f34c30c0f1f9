#include "model/view.h"

#include "fixture.h"

/* With the test's directory taken out of each path, and one blank before each comment. */
static const char *show_as(const char *name, bool as_json) {
	AUTO(view_clear) View view = { .wanted = name, .as_json = as_json };
	AUTO(buffer_clear) Buffer text = {};
	const LoadOptions options = {
		.path = test_path("sermo.yml"), .backend = "none", .observe = view_observe, .userdata = &view
	};
	const char *directory = test_path("");

	cr_assert(load(), "%s", test_errors());
	generation_unref(generation_load(&options, test_parser()->issues));
	for (const char *at = view.text; at && *at; at++) {
		at = after_prefix(at, directory) ?: at;
		if (!after_prefix(at, "  ") || at[strspn(at, " ")] != '#')
			buffer_append(&text, at, 1);
	}
	return view.text ? arena_strdup(test_arena(), buffer_text(&text)) : NULL;
}

static const char *show(const char *name) {
	return show_as(name, false);
}

Test(view, tells_where_each_value_came_from) {
	write_global("defaults: {dry_run: true}");
	test_write("catalog/services/p.yml",
		   "name: p\nvariables: {port: 80}\nchecks:\n  t: {type: tcp, port: \"${port}\"}\n");
	test_write("services/web.yml",
		   "uses: p\nx-note: mine\nmaintenance: [{from: '01:00', to: '02:00'}]\n");
	test_write("services.local/web.yml", "\nvariables: {port: 81}\n");

	cr_expect_str_eq(show("web"), "name: web # services/web.yml:1\n"
				      "variables:\n"
				      "  port: 81 # services.local/web.yml:2\n"
				      "dry_run: true # sermo.yml:1\n"
				      "checks:\n"
				      "  t:\n"
				      "    type: tcp # catalog/services/p.yml:4\n"
				      "    port: 81 # catalog/services/p.yml:4, ${port} from "
				      "services.local/web.yml:2\n"
				      "maintenance:\n"
				      "  - from: \"01:00\" # services/web.yml:3\n"
				      "    to: \"02:00\" # services/web.yml:3\n");
	expect_contains(show_as("web", true), "\"port\": 81\n");
}

Test(view, finds_services_aliases_and_watches) {
	write_global("watches: {disk: {check: " TCP "}, web: {check: " TCP "}}");
	cr_expect_null(show("global"));
	test_write("services/web.yml", "aliases: [www]");

	expect_contains(show("disk"), "check:\n  type: tcp");
	expect_contains(show("www"), "name: web #");
	cr_expect_str_eq(show("web"), show("www"));
	cr_expect_null(show("nothing"));
}

Test(view, what_it_prints_reads_back_the_same) {
	test_write("services/web.yml", "description: \"a: b #c\\r\\n\\t\\e é \\u2028\"\n"
				       "checks: {c: {type: command, command: [/bin/echo, 'on', 'null', "
				       "'010', '1e3', '- x', '*', 'a:', "
				       "'5', 5, '{}', 'b ']}}\n");
	const char *before = show_as("web", true);

	test_write("services/web.yml", show("web"));
	cr_expect_str_eq(show_as("web", true), before);
}

#define ECHO(word) "e: {type: command, command: [/bin/echo, \"" word "\"]}"
#define HTTP(keys) "h: {type: http, url: 'http://a/', " keys "}"

Test(view, masks_secrets_wherever_they_end_up) {
	static const char *const services[] = {
		"checks: {r: {type: redis, password: s3c}}",
		"checks: {" ECHO("${env:KEPT}") "}",
		"checks: {" ECHO("${credential:key}") "}",
		"{variables: {v: '${env:KEPT}'}, checks: {" ECHO("-p${v}") "}}",
		"{variables: {db_password: s3c}, checks: {" ECHO("-p${ db_password }") "}}",
		"{variables: {v: s3c}, checks: {" ECHO("${v}") ", r: {type: redis, password: '${v}'}}}",
		"{variables: {v: s3c}, checks: {" ECHO("${v}") ", " HTTP("headers: {x-k: 'Key ${v}'}") "}}",
		"{variables: {v: s3c}, checks: {" ECHO("${v}") ", h: {type: http, url: 'http://u:${v}@a/'}}}",
		"{variables: {v: {from_file: /none, directive: a, default: '${env:KEPT}'}}}",
		"{x-p: &p s3cr3t, checks: {r: {type: redis, password: *p}, e: {type: command, command: [/e, "
		"*p]}}}",
		"checks: {e: {type: command, command: [/e, --password, s3c]}}",
		"{variables: {v: s3c}, checks: {e: {type: command, command: [/e, --password, '${v}']}}}",
		"checks: {e: {type: command, command: [/usr/bin/mysqladmin, -ps3c, ping]}}",
		"{variables: {v: s3c}, checks: {e: {type: command, command: [/bin/mariadb, '-p${v}']}}}",
		"checks: {e: {type: command, command: [/bin/timeout, 5, redis-cli, -a, s3c, ping]}}",
		"checks: {e: {type: command, command: [/bin/curl, -u, 'me:s3c', 'http://a/']}}",
		"checks: {e: {type: command, command: [/e], env: {A: s3c}}}",
		"checks: {h: {type: http, url: 'http://s3c:s3c@a/?token=s3c&b=1'}}",
		"checks: {" ECHO("--password=a&b s3c") "}",
		"{service: '${env:KEPT}', checks: {" ECHO("${service} ${pidfile}") "}}",
		"{variables: {token: s3c}, preflight: {f: {type: file, path: ['/${token}']}}}",
	};

	test_write("sermo.env", "KEPT=s3c\n");
	test_write("credentials/key", "s3c\n");
	setenv("CREDENTIALS_DIRECTORY", test_path("credentials"), true);
	for (size_t i = 0; i < COUNT(services); i++) {
		test_write("services/web.yml", services[i]);
		for (int as_json = false; as_json <= true; as_json++) {
			const char *text = show_as("web", as_json);
			cr_expect(strstr(text, "***") && !strstr(text, "s3c"), "%s\n%s", services[i], text);
		}
	}
}

Test(view, leaves_the_rest_readable) {
	test_write("services/web.yml", "variables: {port: 81, password: '', password_file: /etc/p}\n"
				       "checks:\n"
				       "  token: {type: http, url: 'http://u:p@a:${port}/?token=t&b=1'}\n"
				       "  e: {type: command, command: [/e], env: {PORT: '${port}'}}\n"
				       "  m: {type: command, command: [/bin/mysql, -p, shop]}\n"
				       "  s: {type: command, command: [/bin/ss, -a, -pnt, -u, dport]}\n");
	const char *text = show("web");

	expect_contains(text, "\"http://***@a:81/?token=***&b=1\"");
	expect_contains(text, "password: \"\"");
	expect_contains(text, "password_file: /etc/p");
	expect_contains(text, "shop");
	expect_contains(text, "-pnt");
	expect_contains(text, "dport");
}
