#include "generator/generate.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "dropin/unit-file.h"
#include "support.h"

#define WANTS_LINK "multi-user.target.wants/sermod.service"

static Output output;

static void set_up(void) {
	test_write("sermo.yml", "");
	unit_files_set_root(test_path("root"));
}

static void tear_down(void) {
	output_clear(&output);
}

TestSuite(generate, .init = set_up, .fini = tear_down);

static void add_service(const char *name, const char *text) {
	test_write(FORMAT("services/%s.yml", name), text);
}

/* Returns the errors. */
static const char *run(void) {
	output_clear(&output);
	output = generate(test_path("sermo.yml"), false, test_parser()->issues);
	return test_errors();
}

/* NULL if there is no such file. */
static const char *text_of(const char *name) {
	const OutputFile *file = hashmap_get(&output.by_name, name);
	return file ? buffer_text(&file->text) : NULL;
}

static const char *dropin_of(const char *unit) {
	return text_of(FORMAT("%s.service.d/50-sermo.conf", unit));
}

Test(generate, an_unconfigured_host_gets_nothing) {
	cr_expect_str_empty(run());
	cr_expect_eq(output.count, 0);
}

Test(generate, a_service_that_asks_for_nothing_only_starts_sermod) {
	add_service("web", "uses: nginx\n");
	add_service("db", "uses: redis\nsystemd: {gate: false, wait_for: []}\n");
	cr_expect_str_empty(run());
	cr_expect_str_eq(text_of("sermo.list"), WANTS_LINK "\n");
}

Test(generate, a_watch_file_or_a_broken_file_starts_sermod_too) {
	const char *watch = test_write("watches/disk.yml", "name: disk\n");

	run();
	cr_expect(text_of(WANTS_LINK));

	unlink(watch);
	add_service("web", "{");
	expect_contains(run(), "web.yml:");
	cr_expect(text_of(WANTS_LINK));
}

Test(generate, it_follows_the_paths_of_the_global_file) {
	test_write("sermo.yml", "paths: {services: elsewhere, runtime: /run/other}\nunknown: 1\n");
	test_write("elsewhere/db.yml", "service: {systemd: [mysql], openrc: [a, b]}\nsystemd: {gate: yes}\n");
	cr_expect_str_empty(run());
	expect_contains(dropin_of("mysql"), " gate \"/run/other\" \"db\"\n");
}

Test(generate, a_shorter_wait_for_the_same_service_has_its_own_unit) {
	add_service("db", "service: mysql\n");
	add_service("app", "systemd: {wait_for: db}\n");
	add_service("twin", "systemd: {wait_for: [db], wait_timeout: 300s}\n");
	add_service("hasty", "systemd: {wait_for: db, wait_timeout: 2s}\n");
	cr_expect_str_empty(run());

	expect_contains(dropin_of("app"),
			"Requires=sermo-healthy@db.service\nAfter=sermo-healthy@db.service\n");
	cr_expect_str_eq(dropin_of("twin"), dropin_of("app"));
	expect_contains(text_of("sermo-healthy@db.service"), "\"mysql.service\" 300000ms");
	expect_contains(dropin_of("hasty"), "Requires=sermo-healthy-2000ms@db.service\n");
	expect_contains(text_of("sermo-healthy-2000ms@db.service"), "\"mysql.service\" 2000ms");
	cr_expect_null(dropin_of("mysql"));
}

Test(generate, a_cycle_loses_its_waits_and_nothing_else) {
	add_service("a", "systemd: {wait_for: b}\n");
	add_service("b", "systemd:\n  no_sigkill: true\n  wait_for: c\n");
	add_service("c", "systemd: {wait_for: b}\n");
	expect_contains(run(),
			"b.yml:3: systemd.wait_for: these wait for each other in a cycle, so none could "
			"start: b -> c -> b");

	expect_contains(dropin_of("a"), "Requires=sermo-healthy@b.service");
	cr_expect(strstr(dropin_of("b"), "SendSIGKILL=no") && !strstr(dropin_of("b"), "Requires="));
	cr_expect_null(dropin_of("c"));
}

Test(generate, two_ways_to_one_service_are_no_cycle) {
	add_service("a", "systemd: {wait_for: [b, c]}\n");
	add_service("b", "systemd: {wait_for: d}\n");
	add_service("c", "systemd: {wait_for: d}\n");
	add_service("d", "systemd: {gate: true}\n");
	cr_expect_str_empty(run());
}

Test(generate, what_cannot_work_is_refused_with_its_cause) {
	static const char *const rows[][2] = {
		{ "uses: nginx\nsystemd: {gate: true}", "must name one unit with 'service: UNIT'" },
		{ "service: {systemd: [a, b]}\nsystemd: {gate: true}", "must name one unit" },
		{ "service: ${name}\nsystemd: {gate: true}", "substitutes no variables" },
		{ "service: ../../etc/x\nsystemd: {gate: true}", "cannot be the name of a unit" },
		{ "service: \"a\\n[Service]\"\nsystemd: {gate: true}", "cannot be the name of a unit" },
		{ "service: systemd-\nsystemd: {gate: true}", "stands for many units" },
		{ "service: a.socket\nsystemd: {no_sigkill: true}", "not a .service unit" },
		{ "service: sermod\nsystemd: {wait_for: db}", "Sermo's own units" },
		{ "service: dbus\nsystemd: {wait_for: db}", "needs the system bus" },
		{ "service: db\nsystemd: {wait_for: db}", "db.service would wait for itself" },
		{ "systemd: {wait_for: app}", "app.service would wait for itself" },
		{ "systemd: {wait_for: bd}", "unknown service 'bd'" },
		{ "systemd: {wait_for: web}", "web.yml must name one unit" },
		{ "systemd: {wait_timeout: 1m}", "needs wait_for" },
		{ "systemd: {fenced_by: backup.timer}", "not a .service unit" },
		{ "systemd: {fenced_by: backup@.service}", "cannot be the name of a unit" },
		{ "systemd: {fenced_by: \"a b\"}", "cannot be the name of a unit" },
		{ "systemd: {fenced_by: 'a\\x2db'}", "the lock would be called" },
		{ "systemd: {fenced_by: app}", "the service's own unit" },
		{ "systemd: {gaet: true}", "did you mean 'gate'" },
		{ "systemd: [gate]", "expected a mapping" },
	};

	add_service("db", "");
	add_service("web", "uses: nginx\n");
	for (size_t i = 0; i < COUNT(rows); i++) {
		add_service("app", rows[i][0]);
		expect_contains(run(), rows[i][1]);
		cr_expect_str_eq(text_of("sermo.list"), WANTS_LINK "\n", "%s", rows[i][0]);
	}
}

Test(generate, one_mistake_leaves_the_other_keys_in_force) {
	add_service("db", "systemd: {fenced_by: backup, gate: perhaps, wait_for: nobody}\n");
	cr_expect_str_not_empty(run());
	expect_contains(dropin_of("backup"), "Requires=sermo-fence@backup.service\n");
	cr_expect_null(dropin_of("db"));
}

Test(generate, a_unit_without_default_dependencies_cannot_wait) {
	const char *early = "[Unit]\n DefaultDependencies = No\r\n";

	add_service("db", "");
	test_write("root/lib/systemd/system/fsck@.service", early);
	add_service("app", "service: fsck@a\nsystemd: {wait_for: db}\n");
	expect_contains(run(), "fsck@a.service cannot wait, because it has DefaultDependencies=no");

	test_write("root/lib/systemd/system/app.service", "[Unit]\n#DefaultDependencies=no\n");
	add_service("app", "systemd: {wait_for: db}\n");
	cr_expect_str_empty(run());
	test_write("root/etc/systemd/system/app.service.d/1.conf", early);
	expect_contains(run(), "app.service cannot wait");
	test_write("root/lib/systemd/system/app.service.d/2.conf", "[Unit]\nDefaultDependencies=yes\n");
	cr_expect_str_empty(run());

	const char *bus = test_write("root/lib/systemd/system/dbus.service", "");
	cr_assert_eq(symlink(bus, test_path("root/etc/systemd/system/app.service")), 0);
	expect_contains(run(), "needs the system bus");
}

Test(generate, a_unit_that_could_not_see_the_locks_gets_no_gate) {
	static const struct {
		const char *settings;
		bool is_gated;
	} rows[] = {
		{ "RootDirectory=/srv/jail", false },
		{ "RootImage=/srv/a.raw", false },
		{ "TemporaryFileSystem=/var /run:ro\nTemporaryFileSystem=/srv", false },
		{ "TemporaryFileSystem=/:ro", false },
		{ "TemporaryFileSystem=/run\nTemporaryFileSystem=", true },
		{ "TemporaryFileSystem=/var  /run/db\nRootDirectory=", true },
	};

	add_service("db", "systemd: {gate: true}\n");
	for (size_t i = 0; i < COUNT(rows); i++) {
		test_write("root/lib/systemd/system/db.service", FORMAT("[Service]\n%s\n", rows[i].settings));
		cr_expect_eq(!strstr(run(), "could not read the locks"), rows[i].is_gated, "%s",
			     rows[i].settings);
		cr_expect_eq(dropin_of("db") != NULL, rows[i].is_gated, "%s", rows[i].settings);
	}
}

static void write_output(const char *directory) {
	mkdir(directory, 0755);
	FOR_EACH (file, output)
		cr_assert_eq(output_write_file(*file, directory, NULL), 0);
}

Test(generate, a_file_that_is_missing_changed_or_no_longer_wanted_is_a_difference) {
	AUTO(strings_clear) Strings missing = {};
	const char *directory = test_path("out");

	run();
	cr_expect(output_is_in_place(&output, directory, NULL));

	add_service("db", "systemd: {gate: true}\n");
	run();
	cr_expect_not(output_is_in_place(&output, directory, &missing));
	cr_expect(missing.count == 1 && streq(missing.items[0], "db.service.d/50-sermo.conf"));
	write_output(directory);
	cr_expect(output_is_in_place(&output, directory, NULL));

	add_service("db", "systemd: {no_sigkill: true}\n");
	run();
	cr_expect_not(output_is_in_place(&output, directory, NULL));
	add_service("db", "");
	run();
	cr_expect_not(output_is_in_place(&output, directory, NULL));
	unlink(test_path("services/db.yml"));
	run();
	cr_expect_not(output_is_in_place(&output, directory, NULL));
}
