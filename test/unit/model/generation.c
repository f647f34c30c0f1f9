#include <sys/stat.h>
#include <unistd.h>

#include "fixture.h"

Test(generation, needs_no_service) {
	const Generation *generation = load();

	cr_assert(generation, "%s", test_errors());
	cr_expect(generation->services.count == 0 && !generation->backend);
	cr_expect_null(generation_find(generation, "web"));
	cr_expect(generation->settings.engine.max_parallel_checks == 8 &&
		  generation->settings.engine.max_workers == 256);
}

Test(generation, a_service_starts_from_the_documented_defaults) {
	const ServiceSpec *spec = load_service("checks: {a: " TCP "}");

	cr_expect(streq(spec->unit, "web") && streq(spec->display_name, "web") &&
		  streq(spec->category, "service"));
	cr_expect(spec->enabled && !spec->dry_run && spec->monitor == MONITOR_ENABLED);
	cr_expect(spec->interval == 30 * SECOND && spec->operation_timeout == 90 * SECOND);
	cr_expect(spec->postflight_timeout == 15 * SECOND && spec->settle == 3 * SECOND);
	cr_expect(spec->policy.cooldown == 5 * MINUTE && spec->policy.max_actions == 0);
	cr_expect_eq(spec->stop_policy.graceful_timeout, 30 * SECOND);
	cr_expect_eq(find_check(spec, "a")->check.timeout, 10 * SECOND);
	cr_expect_eq(load_service("")->checks.count, 0);
}

Test(generation, a_service_beats_its_profile_which_beats_the_defaults) {
	write_global(
		"defaults: {dry_run: true, policy: {cooldown: 1m, max_actions: 1, max_actions_window: 1h},\n"
		"  variables: {a: defaults, b: defaults, c: defaults}}");
	test_write("catalog/services/p.yml",
		   "name: base\nenabled: false\npolicy: {cooldown: 2m, max_actions: 2}\n"
		   "variables: {b: profile, c: profile}\ndescription: ${name} ${a} ${b} ${c}");
	const ServiceSpec *spec = load_service("uses: base\npolicy: {cooldown: 3m}\nvariables: {c: own}");

	cr_expect(spec->enabled && spec->dry_run);
	cr_expect(spec->policy.cooldown == 3 * MINUTE && spec->policy.max_actions == 2 &&
		  spec->policy.max_actions_window == HOUR);
	cr_expect_str_eq(spec->description, "web defaults profile own");
	expect_contains(errors_of_service("uses: bsae"), "unknown profile 'bsae'; did you mean 'base'?");
}

Test(generation, inherited_entries_can_be_changed_deleted_or_disabled) {
	test_write("catalog/services/p.yml",
		   "name: base\npidfile: /run/a.pid\nchecks: {a: " TCP ", b: " TCP ", c: " TCP "}\n"
		   "watches: {w: {check: " TCP ", then: {action: restart}}}\nprocesses: {p: {exe: /bin/a}}");
	const ServiceSpec *spec = load_service(
		"uses: base\npidfile: null\nwatches: {w: {enabled: no}}\nprocesses: {p: {delete: true}}\n"
		"checks: {a: {port: 81, enabled: true, delete: false}, b: {delete: true}, c: {enabled: "
		"false}}");

	cr_expect(spec->checks.count == 1 && check_was_given(spec, "a", "81"));
	cr_expect(spec->rules.count == 0 && spec->identity.selectors.count == 0 &&
		  spec->identity.pidfiles.count == 0);
	cr_expect_not(load_service("enabled: false")->enabled);
}

Test(generation, built_in_variables_describe_the_service_and_the_host) {
	static const char *const rows[][2] = {
		{ "description: ${display_name} ${service} ${pidfile}", "web web /run/web.pid" },
		{ "service: httpd\nport: 81\ndescription: ${pidfile} ${port}", "/run/httpd.pid 81" },
		{ "description: ${host} ${hostname} ${init}", "a.example a none" },
		{ "variables: {host: mine}\ndescription: ${host}", "mine" },
	};

	setenv("SERMO_HOST", "a.example", true);
	for (size_t i = 0; i < COUNT(rows); i++)
		cr_expect_str_eq(load_service(rows[i][0])->description, rows[i][1]);
}

Test(generation, a_preflight_check_narrows_candidates_to_its_nature) {
	const char *candidates = FORMAT("[%s, %s]", test_write("plain", ""), test_write("program", ""));

	chmod(test_path("program"), 0755);
	const ServiceSpec *spec = load_service(
		FORMAT("variables: {v: %s}\ndescription: ${v}\n"
		       "preflight: {a: {type: binary, path: '${v}'}, b: {type: binary, path: %s}}",
		       candidates, candidates));
	cr_expect_str_eq(spec->description, test_path("program"));
	cr_expect(check_was_given(spec, "b", test_path("program")));
}

Test(generation, an_operation_gets_the_time_that_its_waits_need) {
	cr_expect_gt(load_service("stop_policy: {graceful_timeout: 10m}\nsettle: 1m")->operation_timeout,
		     11 * MINUTE);
}

Test(generation, every_error_comes_at_once_with_file_line_and_nearest_key) {
	write_global("engine:\n  intervall: 5s");
	test_write("catalog/services/p.yml", "name: base\npolicy:\n  cooldwn: 1m");
	test_write("services/a.yml", "uses: base");
	test_write("services/b.yml", "\n\tbroken");
	const char *errors = errors_of_service("uses: base\ninterval: 5\nwatches:\n  w:\n    check:\n      "
					       "type: tcp\n      port: 1\n      hots: a");

	expect_contains(errors, "/p.yml:3: policy.cooldwn: unknown key 'cooldwn'; did you mean 'cooldown'?");
	expect_contains(errors,
			"/sermo.yml:2: engine.intervall: unknown key 'intervall'; did you mean 'interval'?");
	expect_contains(errors, "/b.yml:2: invalid YAML");
	expect_contains(errors, "/web.yml:2: interval: a duration needs a unit");
	expect_contains(errors, "/web.yml:8: watches.w.check.hots: unknown key 'hots'; did you mean 'host'?");

	size_t n_lines = 1;
	for (; *errors; errors++)
		n_lines += *errors == '\n';
	cr_expect_eq(n_lines, 5, "a mistake in a profile counts once");
}

Test(generation, a_faulty_service_is_refused) {
	static const char *const rows[][2] = {
		{ "name: a/b", "a name cannot contain" },
		{ "name: other", "already taken by" },
		{ "kind: watch", "kind: expected one of service" },
		{ "enabled: false\nintervall: 1s", "unknown key" },
		{ "description: ${port}", "unknown variable 'port'" },
		{ "checks: [a]", "checks: expected a mapping" },
		{ "checks: {a: {type: tcp, port: 1, enabled: maybe}}",
		  "checks.a.enabled: expected true or false" },
		{ "policy: {max_actions: 1}", "needs max_actions_window" },
		{ "policy: {backoff: {initial: 2s, max: 1s}}", "at least 'initial'" },
		{ "policy: {backoff: {initial: 1s, max: 1s, factor: 0.9}}", "1 or more" },
		{ "policy: {backoff: {max: 1s}}", "'initial' is required" },
		{ "processes: {p: {user: root}}", "processes.p: " },
	};

	test_write("services/other.yml", "");
	for (size_t i = 0; i < COUNT(rows); i++)
		expect_contains(errors_of_service(rows[i][0]), rows[i][1]);
}

Test(generation, a_faulty_global_file_is_refused_even_without_services) {
	static const char *const rows[][2] = {
		{ "security: {allow_kill: true}", "cannot be configured" },
		{ "engine: {max_workers: 0}", "engine.max_workers: " },
		{ "defaults: {interval: 1s}", "defaults.interval: unknown key" },
		{ "defaults: {policy: {cooldown: 5}}", "sermo.yml:1: defaults.policy.cooldown: " },
		{ "defaults: {variables: {date: x}}", "reserved" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		write_global(rows[i][0]);
		cr_expect_null(load(), "%s", rows[i][0]);
		expect_contains(test_errors(), rows[i][1]);
	}
}

Test(generation, no_error_repeats_a_value_from_the_environment) {
	static const char *const rows[] = {
		"interval: ${env:P}",
		"variables: {v: '${env:P}'}\npidfile: ${v}",
		"port: ${env:P}\ninterval: ${port}",
		"display_name: ${env:P}\ninterval: ${display_name}",
		"checks: {a: {type: '${env:P}'}}",
		"checks: {a: {type: http, url: 'ftp://user:${env:P}@localhost/'}}",
		"preflight: {a: {type: binary, path: ['${env:P}']}}",
	};

	setenv("P", "hunter2", true);
	for (size_t i = 0; i < COUNT(rows); i++) {
		const char *errors = errors_of_service(rows[i]);
		cr_expect_null(strstr(errors, "hunter2"), "%s", errors);
	}
}

Test(generation, a_password_from_the_environment_keeps_its_bytes) {
	setenv("P", "a: b #c$d ${name}", true);
	const ServiceSpec *spec =
		load_service("variables: {p: '${env:P}'}\nchecks: {a: {type: redis, password: '${p}'}}");

	cr_expect(check_was_given(spec, "a", "a: b #c$d ${name}"));
	cr_expect(strings_contains(&find_check(spec, "a")->check.secrets, "a: b #c$d ${name}"));
}

/* Loads a service as someone who may not read sermo.env. Root may read anything, so it steps down. */
static void load_without_secrets(const char *service, bool only_judges) {
	const LoadOptions options = { .path = test_path("sermo.yml"),
				      .backend = "none",
				      .only_judges = only_judges };
	mode_t mask = umask(0022);
	bool is_root = geteuid() == 0;

	write_global("");
	test_write("services/web.yml", service);
	umask(mask);
	cr_assert_eq(chmod(test_path(""), 0755), 0);
	unlink(test_path("sermo.env"));
	cr_assert_eq(chmod(test_write("sermo.env", "P=80"), 0), 0);

	cr_assert(!is_root || seteuid(65534) == 0);
	generation_unref(generation_load(&options, test_parser()->issues));
	cr_assert(!is_root || seteuid(0) == 0);
}

Test(generation, a_value_whose_secret_may_not_be_read_is_not_judged) {
	static const char *const rows[] = {
		"interval: ${env:P}",
		"interval: ${env:P:-soon}",
		"variables: {v: '${env:P}'}\npidfile: ${v}",
		"variables: {binary: '${env:P}'}",
		"port: ${env:P}\nchecks: {a: {type: tcp, port: '${port}'}}",
		"checks: {a: {type: http, url: '${env:P}'}}",
		"checks: {a: {type: http, url: 'http://${env:P}/'}}",
		"checks: {a: {type: command, command: ['${env:P}/run']}}",
		"checks: {a: {type: '${env:P}'}}",
		"watches: {a: {check: {type: tcp, port: '${env:P}'}, then: {action: restart}}}",
		"processes: {a: {exe: '${env:P}', user: '${env:P}'}}",
		"preflight: {a: {type: binary, path: ['${env:P}']}}",
		"service: ${env:P}",
	};
	const Issues *issues = test_parser()->issues;

	unsetenv("P");
	for (size_t i = 0; i < COUNT(rows); i++) {
		load_without_secrets(rows[i], true);
		cr_expect_eq(issues->n_errors, issues->n_excused, "%s", rows[i]);
		cr_assert_geq(issues->count, 1);
		expect_contains(issues->items[0].text, "were not judged");
		cr_expect_str_empty(test_errors());
	}

	load_without_secrets("interval: ${env:P}\nintervl: ${env:P}\nsettle: ${env:P}${nothing}", true);
	const char *errors = test_errors();
	expect_contains(errors, "web.yml:2: intervl: unknown key");
	expect_contains(errors, "web.yml:3: settle: unknown variable");

	load_without_secrets("", false);
	expect_contains(test_errors(), "sermo.env: cannot be read: Permission denied");
}

Test(generation, control_names_a_container_or_a_domain_in_place_of_a_unit) {
	const ServiceSpec *spec =
		load_service("control: {type: docker, container: db}\nprocesses: {p: {exe: /bin/a}}");

	cr_expect(streq(spec->unit, "db") && streq(control_backend_name(spec->control), "docker"));
	cr_expect_eq(spec->checks.count, 1, "it has stale-binary, but no strays");
	spec = load_service(
		"control: {type: libvirt, domain: a vm, uuid: 6695eb01-f6a4-8304-79aa-97f2502e193f}");
	cr_expect(streq(spec->unit, "a vm") && spec->control->action.privilege == PRIVILEGE_HOST);
	spec = load_service("control: {type: libvirt, domain: a, host: far}");
	cr_expect_eq(spec->control->action.privilege, PRIVILEGE_NETWORK);
}

#define CONTAINER "control: {type: docker, container: a}\n"
#define REMEDY(action)                                                                                       \
	"rules: {r: {type: remediation, if: {service: {state: paused}}, then: {action: " action "}}}"

Test(generation, control_refuses_what_could_not_work) {
	static const char *const rows[][2] = {
		{ "control: docker", "expected a mapping" },
		{ "control: {type: mount}", "expected 'type: docker' or 'type: libvirt'" },
		{ "control: {type: docker}", "'container' is required" },
		{ "control: {type: docker, container: ../info}", "expected a letter or digit" },
		{ "control: {type: docker, container: a, port: 1}", "needs 'host'" },
		{ "control: {type: docker, container: a, host: b, socket: /c}", "exclude each other" },
		{ "control: {type: docker, container: a, optional: true}", "a key of a check" },
		{ "control: {type: libvirt, domain: a, uuid: 12}", "expected a UUID" },
		{ "control: {type: libvirt, domain: a, uri: 'qemu+ext:///system?command=/bin/x'}",
		  "DRIVER:///PATH" },
		{ "control: {type: libvirt, domain: a, uri: 'qemu:///system?socket=/x'}", "DRIVER:///PATH" },
		{ "control: {type: libvirt, domain: ../a}", "without a slash" },
		{ CONTAINER "restart_policy: {mode: native}", "only 'staged' works" },
		{ CONTAINER "also_service: b", "use also_apply" },
		{ CONTAINER "reload: {signal: HUP}", "cannot be reloaded" },
		{ CONTAINER REMEDY("reload"), "cannot be reloaded" },
		{ REMEDY("resume"), "only a container or a virtual machine" },
	};

	for (size_t i = 0; i < COUNT(rows); i++)
		expect_contains(errors_of_service(rows[i][0]), rows[i][1]);
}
