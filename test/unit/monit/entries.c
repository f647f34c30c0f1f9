#include "fixture.h"

typedef struct Row {
	const char *test;
	const char *path;
	const char *value;
	const char *remark; /* NULL if the translation is exact */
} Row;

static void expect_rows(const char *entry, const Row *rows, size_t count) {
	for (const Row *row = rows; row < rows + count; row++) {
		const Translation *translation = import(FORMAT("%s\nif %s then alert", entry, row->test));

		expect_value(translation, FORMAT("watches/%s", row->path), row->value);
		if (row->remark)
			expect_contains(untranslated(translation), row->remark);
		else
			cr_expect_str_empty(untranslated(translation), "%s", untranslated(translation));
	}
}

Test(entries, host) {
	static const Row rows[] = {
		{ "failed ping count 2 for 3 cycles", "h-ping/metrics",
		  "{'state': {'expect': 'down', 'for': {'cycles': 3}, 'then': {'notify': 'default'}}}" },
		{ "failed icmp type echo count 2", "h-ping/check",
		  "{'type': 'icmp', 'host': 'a', 'count': 2}" },
		{ "succeeded ping", "h-ping/metrics/state/expect", "'up'" },
		{ "failed ping6", "h-ping", "absent", "only over IPv4" },
		{ "failed host b port 22 timeout 3 seconds", "h-tcp-22/check",
		  "{'type': 'tcp', 'host': 'b', 'port': 22, 'timeout': '3s'}" },
		{ "succeeded port 23", "h-ports-23/check/expect", "'closed'" },
		{ "failed port 443 protocol https request \"/a\" certificate valid > 9 days",
		  "h-http-443/check",
		  "{'type': 'http', 'url': 'https://a:443/a', 'follow_redirects': false, "
		  "'expect_status': {'op': '<', 'value': 400}, 'cert_verify': false, 'cert_expires_in_days': "
		  "9}" },
		{ "failed port 80 protocol http status = 404", "h-http-80/check/expect_status", "404" },
		{ "failed port 80 protocol http http headers [Host: \"b:1\", Accept: a/b]",
		  "h-http-80/check/headers", "{'Host': 'b:1', 'Accept': 'a/b'}" },
		{ "failed url http://b/c@d content != \"e\"", "h-http-80/check/url", "'http://b:80/c@d'" },
		{ "failed port 993 protocol imaps ssl options {verify: enable}", "h-imap-993/check/tls",
		  "true" },
		{ "failed port 993 protocol imaps certificate valid > 9 days",
		  "h-cert-993/check/expires_in_days", "9", "only the certificate" },
		{ "failed port 25 protocol smtps", "h-smtp-25/check/tls", "absent", "no STARTTLS" },
		{ "failed port 53 type udp protocol dns responsetime < 1 s", "h-dns-53/check/expect_latency",
		  "{'op': '<', 'value': 1000}" },
		{ "failed port 1 protocol mysqls", "h-mysql-1/check/tls", "absent", "only the greeting" },
		{ "failed port 161 type udp", "h-tcp-161", "absent", "over UDP" },
		{ "failed port 1 protocol tns", "h-tcp-1/check/port", "1", "it only connects" },
		{ "failed unixsocket /s protocol redis", "h-redis-unix/check",
		  "{'type': 'redis', 'socket': '/s'}" },
		{ "failed unixsocket /s protocol pgsql", "h-socket-unix/check/path", "'/s'",
		  "need only exist" },
		{ "failed port 1 expect \"^a\" send \"b\\r\\n\" expect \"c\"", "h-send_expect-1/check/steps",
		  "[{'expect': '^a'}, {'send': 'b\\r\\n', 'expect': 'c'}]" },
		{ "failed port 1 protocol websocket host b origin \"http://c\"", "h-websocket-1/check",
		  "{'type': 'websocket', 'url': 'ws://a:1/', 'origin': 'http://c', 'headers': {'Host': "
		  "'b'}}" },
	};

	expect_rows("check host h with address a", rows, COUNT(rows));
}

Test(entries, every_protocol_gives_a_valid_check) {
	static const char *const protocols[] = { "clamav",       "ftp",          "imaps", "ldap3",
						 "memcache",     "mongodb",      "mqtt",  "mysqls username u",
						 "nntp",         "pgsql",        "pops",  "redis",
						 "rsync",        "sieve",        "smtps", "ssh",
						 "spamassassin", "ntp3 type udp" };

	for (size_t i = 0; i < COUNT(protocols); i++) {
		const char *list = untranslated(
			import(FORMAT(APP "if failed port 1 protocol %s then restart", protocols[i])));

		cr_expect_str_empty(list, "%s", list);
	}
}

Test(entries, filesystem) {
	static const Row rows[] = {
		{ "space usage > 80%", "d-space/check",
		  "{'type': 'storage', 'path': '/my data', 'used_pct': {'op': '>', 'value': '80%'}}" },
		{ "space free < 1.5 GB", "d-space/check/free_bytes", "{'op': '<', 'value': '1536M'}" },
		{ "inodes > 90 percent", "d-inodes/check/inodes_used_pct/value", "'90%'" },
		{ "inode usage > 3000", "d-inodes", "absent", "in that unit" },
		{ "write rate > 1 MB/s", "d-write/check",
		  "{'type': 'diskio', 'device': 'sdq1', 'write_bytes': {'op': '>', 'value': '1M'}}" },
		{ "service time > 10 milliseconds", "d-service-time/check/await_ms/value", "10" },
		{ "changed fsflags", "d/check/mounted", "true", "no such test" },
	};

	test_write("fstab", "/dev/sdq1 /my\\040data ext4 defaults 0 0\n");
	expect_rows("check filesystem d with path /dev/sdq1", rows, COUNT(rows));
	expect_contains(untranslated(import("check filesystem d path /dev/sdq2")), "give its mount point");
}

Test(entries, file) {
	static const Row rows[] = {
		{ "timestamp is older than 90 minutes", "f/check/older_than", "'90m'" },
		{ "atime > 1 day", "f/check", "{'type': 'file_exists', 'path': '/f'}", "no such test" },
		{ "changed size", "f/check/size", "{'on': 'change'}" },
		{ "size > 1 GB for 2 cycles", "f/check/size/value", "'1G'", "without a window" },
		{ "failed permission 0644", "f/check/permissions", "{'on': 'change'}", "expects no value" },
		{ "failed md5 checksum and expect the sum 00", "f-changed/check/on_change", "true",
		  "no checksum" },
		{ "changed timestamp", "f-changed/check/type", "'config'" },
		{ "exists", "f/check/absent_ok", "true" },
		{ "content = \"error\"", "f/check/type", "'file_exists'", "does not read the content" },
	};

	expect_rows("check file f with path /f", rows, COUNT(rows));
}

Test(entries, tests_of_a_file_share_a_watch_if_they_can) {
	const Translation *translation = import(
		"check file f path /f if size > 9 then alert if failed uid a then alert\n"
		"if failed gid a then alert if size < 1 then alert if changed size then exec \"/bin/x\"");

	cr_expect_eq(json_array_size(translation->watches), 3);
	expect_value(
		translation, "watches/f/check",
		"{'type': 'file', 'path': '/f', 'size': {'op': '>', 'value': 9}, 'owner': {'on': 'change'}}");
	expect_value(translation, "watches/f-2/check/size/op", "'<'");
	expect_value(translation, "watches/f-3/dry_run", "true");
}

Test(entries, program) {
	static const Row rows[] = {
		{ "status != 0", "p/check",
		  "{'type': 'command', 'command': ['/bin/p', 'a b'], 'user': 'app', 'timeout': '9s', "
		  "'expect_exit': 0}" },
		{ "status >= 3", "p/check/expect_exit", "[0, 1, 2]" },
		{ "content != \"ok\"", "p/check/expect_stdout", "{'op': '=~', 'value': 'ok'}",
		  "only stdout" },
		{ "content = \"bad\"", "p/check/expect_stdout/value", "'(?s)^(?!.*(?:bad))'", "only stdout" },
		{ "changed status", "p", "absent", "it has no test that is translated" },
	};

	expect_rows("check program p with path \"/bin/p 'a b'\" as uid app with timeout 9 seconds", rows,
		    COUNT(rows));
}

Test(entries, system) {
	static const Row rows[] = {
		{ "loadavg (15min) per core > 1.5", "system-load15/check",
		  "{'type': 'load', 'load15': {'op': '>', 'value': '1.5'}, 'per_cpu': true}" },
		{ "cpu usage > 95%", "system-cpu/check/load1/value", "'0.95'", "the load per CPU stands in" },
		{ "cpu (steal) > 5%", "system-cpu", "absent", "not translated" },
		{ "memory usage gt 75%", "system-memory/check/used_pct", "{'op': '>', 'value': '75%'}" },
		{ "swap > 25%", "system-swap/metrics/usage/used_pct/value", "'25%'" },
		{ "filedescriptors >= 9000", "system-fds/check/allocated/value", "9000" },
	};

	expect_rows("check system $HOST", rows, COUNT(rows));
}

Test(entries, network) {
	static const Row rows[] = {
		{ "link up", "n/metrics/state/expect", "'up'" },
		{ "failed link", "n/metrics/state/expect", "'down'" },
		{ "changed link capacity", "n-link/metrics/speed/on", "'change'", "duplex" },
		{ "upload > 1 MB/s", "n/metrics/state/expect", "'down'", "a link's traffic" },
	};

	expect_rows("check network n with interface eth0", rows, COUNT(rows));
}

Test(entries, what_follows_else_ends_the_episode) {
	const Translation *translation = import("check host h address a if failed port 1 then alert\n"
						"else if succeeded for 2 cycles then exec \"/bin/ok\"\n"
						"if failed ping then alert else exec \"/bin/ok\"");

	expect_value(translation, "watches/h-tcp-1/clear", "{'cycles': 2}");
	expect_value(translation, "watches/h-tcp-1/then/recover_hook/command", "['/bin/ok']");
	expect_contains(untranslated(translation), "what follows 'else' is left out");
}
