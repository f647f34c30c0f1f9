#include "fixture.h"

Test(services, the_unit_comes_from_the_start_program) {
	static const Pair rows[] = {
		{ "/etc/init.d/web start", "'web'" },
		{ "/usr/sbin/service web start", "'web'" },
		{ "/sbin/rc-service web start", "'web'" },
		{ "/usr/bin/sudo /bin/systemctl --no-block start web@a.service", "'web@a'" },
		{ "/bin/sh -c '/etc/init.d/web start'", "'web'" },
		{ "/etc/init.d/postgresql start",
		  "{'systemd': ['postgresql@15-main', 'postgresql'], 'openrc': ['postgresql']}" },
		{ "/bin/systemctl --user start web", "'app'" },
		{ "/bin/sh -c 'prepare; /etc/init.d/web start'", "'app'" },
		{ "/opt/web/run start", "'app'" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		const Translation *translation = import(
			FORMAT("check process app pidfile /run/15-main.pid\nstart = \"%s\"", rows[i].name));

		expect_value(translation, "services/app/service", rows[i].value);
		expect_value(translation, "services/app/dry_run", "true");
		expect_value(translation, "services/app/rules/not-running/then", "{'action': 'restart'}");
		if (streq(rows[i].value, "'app'"))
			expect_contains(untranslated(translation),
					"not translated: Sermo acts only through the init");
		else
			cr_expect_str_empty(untranslated(translation));
	}
}

Test(services, what_monit_would_not_restart_is_not_restarted) {
	static const char *const texts[] = {
		"check process app pidfile /a if failed port 1 then restart",
		APP "mode passive if failed port 1 then restart",
		APP "if does not exist then alert if failed port 1 then alert if cpu > 1% then unmonitor",
		APP "if not exist then exec \"/bin/tell\" if failed port 1 then stop",
		"check host h address a start = \"/opt/run\" if failed port 1 then restart",
		"check host h address a start = \"/etc/init.d/a start\" if failed port 1 then alert",
		"check system s if memory > 1% then exec \"/bin/systemctl restart a\"",
		APP "mode passive depends on f check file f path /f if changed timestamp then restart",
	};

	for (size_t i = 0; i < COUNT(texts); i++) {
		const Translation *translation = import(texts[i]);
		const char *documents =
			FORMAT("%s%s", value_at(translation, "services"), value_at(translation, "watches"));

		cr_expect(strstr(documents, "'alert'") || strstr(documents, "'notify'"), "%s", documents);
		expect_lacks(documents, "restart");
		expect_lacks(documents, "'stop'");
	}
}

Test(services, a_name_gives_no_right_to_kill) {
	const Translation *translation =
		import("check process app matching \"app.*\" start = \"/etc/init.d/app start\"\n"
		       " stop = \"/usr/bin/pkill -9 app\" if mem > 1 GB then stop\n"
		       " if cpu > 9% then exec \"/usr/bin/killall app\"\n"
		       " if threads > 9 then exec \"/bin/bash -lc 'kill $(pidof app)'\"\n"
		       "check process intruder matching miner if exist then exec \"/usr/bin/pkill miner\"\n"
		       "check program freer path \"/bin/fuser -k 80/tcp\" if status != 0 then alert\n"
		       "check program reaper path \"/usr/bin/pkill x\" if status != 0 then alert");
	const char *services = value_at(translation, "services");

	expect_value(translation, "services/app/processes", "{'main': {'cmd': 'app.*'}}");
	expect_value(translation, "services/app/watches/memory/then", "{'action': 'stop'}");
	expect_value(translation, "services/app/watches/cpu/then/action", "'alert'");
	expect_value(translation, "services/intruder", "absent");
	expect_value(translation, "watches", "[]");
	expect_lacks(services, "kill");
	expect_lacks(services, "reap");
	expect_lacks(services, "stop_policy");
}

Test(services, resources_and_windows) {
	const Translation *translation = import(APP "if totalmem > 1.5 kB for 3 cycles then restart\n"
						    "if children > 4 for 2 times within 5 cycles then alert\n"
						    "if disk write > 2 MB/s for 1 cycle then alert\n"
						    "if filedescriptors > 90% then alert");

	expect_value(translation, "services/app/watches/memory",
		     "{'check': {'type': 'metric', 'name': 'memory', 'op': '>', 'value': 1536, 'reports': "
		     "'value'}, "
		     "'for': {'cycles': 3}, 'then': {'action': 'restart'}, 'requires': 'service'}");
	expect_value(translation, "services/app/watches/process_count/check/value", "5");
	expect_value(translation, "services/app/watches/process_count/within",
		     "{'cycles': 5, 'min_matches': 2}");
	expect_value(translation, "services/app/watches/io_write/check/value", "2097152");
	expect_value(translation, "services/app/watches/io_write/for", "absent");
	expect_value(translation, "services/app/watches/fds", "absent");
}

Test(services, an_exec_is_an_action_a_hook_or_only_an_alert) {
	static const Pair rows[] = {
		{ "\"/bin/systemctl reload app\"", "{'action': 'reload'}" },
		{ "\"/bin/tell 'a \"b\"' c\"",
		  "{'hook': {'command': ['/bin/tell', 'a \\'b\\'', 'c'], 'timeout': '5m'}}" },
		{ "\"/bin/sh /opt/tell -c\"",
		  "{'hook': {'command': ['/bin/sh', '/opt/tell', '-c'], 'timeout': '5m'}}" },
		{ "\"/bin/tell\" as uid nobody" },
		{ "\"/bin/sh -c 'tell'\"" },
		{ "\"/bin/su - app -c tell\"" },
		{ "\"/etc/init.d/app graceful\"" },
		{ "\"/usr/bin/monit restart other\"" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		const Translation *translation =
			import(FORMAT(APP "if failed port 1 then exec %s", rows[i].name));

		expect_value(translation, "services/app/watches/tcp-1/then",
			     rows[i].value ?: "{'action': 'alert', 'message': 'the check tcp-1 fails'}");
		if (!rows[i].value)
			expect_contains(untranslated(translation), "its program is not run");
	}
}

Test(services, another_entry_acts_through_the_service_of_its_unit) {
	const Translation *translation = import(
		"check host site address localhost every 2 cycles start = \"/etc/init.d/app start\"\n"
		" if failed port 80 for 3 cycles then restart\n"
		"check program api path /bin/probe restart = \"/bin/systemctl restart api\"\n"
		" if status != 0 then restart if status > 1 then alert if 1 restart 4 cycles then stop\n"
		"check file tls path /tls if changed timestamp then exec \"/sbin/service app reload\"\n"
		"check file conf path /conf if changed checksum then restart\n" APP "depends on conf");

	expect_value(translation, "services/app/watches/site-tcp-80",
		     "{'check': {'type': 'tcp', 'host': 'localhost', 'port': 80}, 'for': {'cycles': 6}, "
		     "'then': {'action': 'restart'}, 'interval': '1m'}");
	expect_value(translation, "services/app/reload_on_change", "{'paths': ['/tls']}");
	expect_value(translation, "services/app/restart_on_change", "{'paths': ['/conf']}");
	expect_value(translation, "services/api/dry_run", "true");
	expect_value(translation, "services/api/watches/api-test/then", "{'action': 'restart'}");
	expect_value(translation, "services/api/policy/max_actions", "1");
	expect_value(translation, "watches/api-2/check/expect_exit", "[0, 1]");
}

Test(services, dependencies) {
	const Translation *translation =
		import(APP "depends on DB, data depends on nothing\n"
			   "check process db pidfile /b start = \"/etc/init.d/db start\" depends on app\n"
			   "check process idle pidfile /c depends on db\ncheck filesystem data path /data");

	expect_value(translation, "services/db/also_apply", "['app']");
	expect_value(translation, "services/app/rules/needs-data/if",
		     "{'active': {'storage': {'path': '/data', 'mounted': true}}}");
	expect_contains(untranslated(translation), "depends on nothing\n    not translated");
}

Test(services, schedules) {
	expect_value(import(APP "not every \"* 0-3,23 * * 1-2\""), "services/app/maintenance",
		     "[{'days': ['mon', 'tue'], 'from': '00:00', 'to': '04:00'}, "
		     "{'days': ['mon', 'tue'], 'from': '23:00', 'to': '00:00'}]");
	expect_value(import(APP "not every \"* * * * 0\""), "services/app/maintenance",
		     "[{'days': ['sun'], 'from': '00:00', 'to': '00:00'}]");
	expect_contains(untranslated(import(APP "not every \"0-30 1 * * *\"")),
			"not translated: Sermo has no sched");
	expect_value(
		import("check program backup path /bin/backup every \"* 3 * * *\" if status != 0 then alert"),
		"watches/backup/enabled", "false");
	expect_value(import(APP "check program audit path /bin/audit every \"* 3 * * *\"\n"
				"if status != 0 then exec \"/sbin/service app restart\""),
		     "services/app/watches/audit-test/enabled", "false");
}
