#include "fixture.h"

#define HOST "check host h address localhost if failed "
#define PROGRAM(command) "check program p path \"" command "\" if status != 0 then alert"

Test(secrets, none_is_printed_and_a_variable_is_named_for_each_that_is_needed) {
	static const Pair rows[] = {
		{ "set mailserver a username u password \"SECRET\" set alert a@b", "MONIT_MAIL_PASSWORD" },
		{ "set mailserver a, b username u password SECRET,SECRET(SECRET set alert a@b" },
		{ "set mailserver a username u password = SECRET" },
		{ "set mailserver u:SECRET@a set alert a@b" },
		{ "set httpd port 1 allow u:SECRET", "MONIT_WEB_PASSWORD" },
		{ "set httpd port 1 allow u:\"a SECRET\" read-only", "MONIT_WEB_GUEST_PASSWORD" },
		{ "set httpd unixsocket /a allow \"u\":'SECRET' allow v : SECRET allow w: \"SECRET\"" },
		{ "set mmonit http://u:SECRET,/#SECRET@localhost/collector" },
		{ "set novelty password SECRET" },
		{ HOST "port 1 protocol mysql username u password SECRET then alert", "MONIT_H_PASSWORD" },
		{ HOST "port 1 protocol http username u password \"SECRET\" retry 2 then alert",
		  "MONIT_H_PASSWORD" },
		{ HOST "port 1 protocol mysql username u password SECRET oddly then alert" },
		{ HOST "port 25 protocol smtps username u password SECRET then alert" },
		{ HOST "port 1 type udp protocol radius secret SECRET then alert" },
		{ HOST "url http://u:SECRET/SECRET@localhost/ retry 2 then alert", "MONIT_H_PASSWORD" },
		{ HOST "port 1 protocol http request \"/?api_key=SECRET\" retry 2 then alert",
		  "MONIT_H_REQUEST" },
		{ HOST "port 1 protocol http http headers [X-Own: SECRET] retry 2 then alert",
		  "MONIT_H_X_OWN" },
		{ HOST "port 1 send \"a login u SECRET\\r\\n\" retry 2 then alert", "MONIT_H_SEND" },
		{ HOST "port 1 then exec \"/bin/curl https://hooks.example.org/SECRET\"",
		  "MONIT_H_ARGUMENT" },
		{ APP "stop program = \"/bin/stop SECRET\"" },
		{ "check process a matching \"a --password=SECRET\"" },
		{ PROGRAM("/usr/bin/mysqladmin -pSECRET ping"), "MONIT_P_ARGUMENT" },
		{ PROGRAM("/usr/bin/redis-cli -a SECRET ping"), "MONIT_P_ARGUMENT" },
		{ PROGRAM("/usr/bin/env PGPASSWORD=SECRET psql"), "MONIT_P_ARGUMENT" },
		{ PROGRAM("/bin/curl -u u:SECRET -H 'Authorization: Bearer SECRET'"), "MONIT_P_ARGUMENT_2" },
		{ PROGRAM("/bin/x --password SECRET --token=SECRET redis://:SECRET@a"),
		  "MONIT_P_ARGUMENT_3" },
		{ PROGRAM("/bin/x --db-pass SECRET --access-key SECRET --smtp-pw=SECRET DBPASS=SECRET"),
		  "MONIT_P_ARGUMENT_4" },
		{ PROGRAM("/usr/bin/redis-cli AUTH SECRET"), "MONIT_P_ARGUMENT" },
		{ PROGRAM("/usr/bin/sshpass -pSECRET"), "MONIT_P_ARGUMENT" },
		{ PROGRAM("/usr/bin/ldapwhoami -w SECRET"), "MONIT_P_ARGUMENT" },
		{ PROGRAM("/bin/curl -H Authorization: Basic SECRET -H X-Api-Key: SECRET"),
		  "MONIT_P_ARGUMENT_5" },
		{ PROGRAM("/bin/x --password='a b SECRET'"), "MONIT_P_ARGUMENT_3" },
		{ PROGRAM("/bin/sh -c 'x SECRET'") },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		const Translation *translation = import(rows[i].name);
		const char *output = printed(translation);

		expect_lacks(output, "SECRET");
		expect_lacks(value_at(translation, "untranslated"), "SECRET");
		if (rows[i].value) {
			expect_contains(output, FORMAT("${env:%s", rows[i].value));
			expect_contains(output,
					FORMAT("    %s: from %s:1", rows[i].value, test_path("monitrc")));
		} else {
			cr_expect_eq(translation->secrets.count, 0, "%s", output);
		}
	}
}

Test(secrets, a_syntax_error_quotes_nothing) {
	static const char *const texts[] = { "set mailserver a password \"SECRET", APP "SECRET",
					     APP "if failed port 1 then SECRET" };

	for (size_t i = 0; i < COUNT(texts); i++) {
		cr_expect_null(try_import(texts[i]));
		expect_lacks(import_error(), "SECRET");
	}
}

Test(secrets, ordinary_arguments_stay) {
	expect_contains(
		value_at(import(PROGRAM("/bin/check --password='a b' -w 80")), "watches/p/check/command"),
		"'-w', '80']");
	expect_value(import(PROGRAM("/bin/check -p 5432 -p /srv -u app /etc/passwd http://localhost/a?b=c")),
		     "watches/p/check/command",
		     "['/bin/check', '-p', '5432', '-p', '/srv', '-u', 'app', '/etc/passwd', "
		     "'http://localhost/a?b=c']");
}
