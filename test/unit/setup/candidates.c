#include "setup/candidates.h"

#include <unistd.h>

#include "fixture.h"
#include "setup/batch.h"
#include "setup/service-file.h"

#define DRY_RUN "# Automatic actions are only reported until you remove this.\ndry_run: true\n"

static const char *store;

static void set_up(void) {
	fixture_host(1);
	store = realpath(test_write("bin/store", ""), arena_alloc(test_arena(), PATH_MAX, 1));
	test_write("catalog/apps/store.yml", FORMAT("{name: store, variables: {binary: %s}}", store));
	test_write("catalog/services/store.yml",
		   FORMAT("name: store\nservice: {systemd: [stored, store]}\napps: [store]\npidfile: %s\n"
			  "variables: {host: 127.0.0.1, port: 7000, tls_port: 7443, user: root}\n"
			  "processes: {server: {exe: '${binary}', user: '${user}'}}\n"
			  "checks:\n  service: {type: service, expect: active}\n  listening: {type: "
			  "listening, port: '${port}'}\n",
			  test_path("store.pid")));
	test_write("catalog/services/db.yml",
		   "{name: db-%v, service: 'db@${version}-${cluster}', variables: {cluster: main}}");
}

TestSuite(candidates, .init = set_up);

static const Candidate *latest;

/* "NAME: TEXT" of what `discover` would write for the last program, less what every such file has. */
static const char *drafted(const BackendType *backend) {
	Existing *existing = fixture_load("", "");
	AUTO(unit_finder_clear) UnitFinder finder = { .backend = backend };
	Batch batch = batch_begin_in_place(existing);
	Candidates candidates;

	existing->backend = backend;
	cr_assert_eq(candidates_find(existing, &finder, &candidates, NULL), 0);
	latest = &candidates.items[candidates.count - 1];
	if (latest->service || latest->obstacle)
		return latest->service ? FORMAT("configured as %s", latest->service) : latest->obstacle;

	const char *name = candidate_name(existing, &finder, latest);
	AUTO_FREE char *text = service_file_for_discover(existing, latest, name);
	const Draft *draft = batch_add(&batch, name, text);
	cr_assert_eq(batch_judge(&batch, NULL), 0);
	cr_assert_null(draft->fault, "%s\n%s", draft->fault, text);
	cr_assert(ends_with(text, DRY_RUN));

	const char *body = strchr(text, '\n') + 1;
	return FORMAT("%s: %.*s", name, (int)(strlen(body) - strlen(DRY_RUN)), body);
}

#define expect_drafted(backend, wanted)                                                                      \
	do {                                                                                                 \
		const char *drafted_ = drafted(backend);                                                     \
		cr_expect_str_eq(drafted_, wanted, "it is:\n%s", drafted_);                                  \
	} while (0)

Test(candidates, a_stock_install_needs_only_uses) {
	fixture_unit("stored", PID(10));
	RUN(10, 0, .exe = store, IN_UNIT("stored"));
	fixture_listen(PID(10), 7000);
	fixture_listen(PID(10), 7001);

	expect_drafted(&fixture_backend, "store: uses: store\n");
}

Test(candidates, another_unit_of_the_same_program_gets_what_differs) {
	fixture_unit("cache", PID(10));
	RUN(10, 0, .exe = store, .uid = 4242424, IN_UNIT("cache"));
	simulate_socket_at(PID(10), "tcp", "0A0200C0", 7100, SOCKET_LISTENING, 1);
	fixture_listen(PID(10), 7443);
	fixture_listen(PID(10), 40000);

	expect_drafted(&fixture_backend, "cache: uses: store\nservice: cache\nvariables:\n  user: 4242424\n"
					 "  port: 7100\n  host: 192.0.2.10\npidfile: null\n");
}

Test(candidates, among_several_ports_none_is_guessed) {
	fixture_unit("store", PID(10));
	RUN(10, 0, .exe = store, IN_UNIT("store"));
	fixture_listen(PID(10), 7100);
	fixture_listen(PID(10), 7200);

	expect_drafted(&fixture_backend, "store: uses: store\n");
	cr_expect_str_eq(latest->fitting.remark, "it listens on 7100, 7200, not on 7000; set variables.port");
}

Test(candidates, a_template_yields_every_version_and_cluster) {
	fixture_unit("db@15-main", PID(10));
	RUN(10, 0, .exe = "/opt/db");
	expect_drafted(&fixture_backend, "db-15: uses: db-15\n");

	fixture_unit("db@16-my-shop", PID(20));
	RUN(20, 0, .exe = "/opt/db");
	expect_drafted(&fixture_backend, "db-16-my-shop: uses: db-16\nvariables:\n  cluster: my-shop\n");
}

Test(candidates, a_namesake_or_a_client_does_not_get_the_profile) {
	fixture_unit("copy", PID(10));
	RUN(10, 0, .exe = store, IN_UNIT("copy"));
	expect_contains(drafted(&fixture_backend), "copy: service: copy\nprocesses:");

	fixture_unit("store", PID(20));
	RUN(20, 0, .exe = "/opt/mine", IN_UNIT("store"));
	expect_contains(drafted(&fixture_backend),
			"store: service: store\nprocesses:\n  main: {exe: /opt/mine");
	expect_contains(latest->fitting.remark, "expects another executable");
}

Test(candidates, without_a_profile_the_real_child_and_its_ports_are_checked) {
	fixture_unit("shop", PID(10));
	RUN(10, 0, .exe = "/usr/bin/dash", .arguments = "sh run", IN_UNIT("shop"));
	RUN(11, 10, .exe = "/opt/my shop: #1", .arguments = "shop --password=hunter2", IN_UNIT("shop"));
	expect_drafted(&fixture_backend,
		       "shop: service: shop\nprocesses:\n  main: {exe: \"/opt/my shop: #1\", user: root}\n"
		       "checks:\n  service: {type: service, expect: active}\n"
		       "  process: {type: process_count, exe: \"/opt/my shop: #1\", count: {op: \"<\", "
		       "value: 1}}\n");

	fixture_listen(PID(11), 40000);
	expect_contains(drafted(&fixture_backend),
			"port-40000: {type: listening, port: 40000, optional: true}\n  process:");

	fixture_listen(PID(11), 8000);
	simulate_socket(PID(11), "udp", 8000, SOCKET_UNCONNECTED, 1);
	cr_expect(ends_with(drafted(&fixture_backend),
			    "active}\n  port-8000: {type: listening, port: 8000}\n"
			    "  udp-8000: {type: listening, port: 8000, transport: udp}\n"));
}

Test(candidates, a_path_that_cannot_be_spelt_is_never_written) {
	fixture_unit("odd", PID(10));
	RUN(10, 0, .exe = "/opt/${env:SECRET}", IN_UNIT("odd"));
	expect_drafted(&fixture_backend,
		       "odd: service: odd\nchecks:\n  service: {type: service, expect: active}\n");

	RUN(20, 0, .exe = "/opt/a\nforce_kill: true");
	expect_drafted(NULL, "no unit runs it, and a service file cannot spell its path or user");
}

Test(candidates, a_program_without_a_unit_is_watched_and_then_known) {
	RUN(10, 0, .exe = store);
	fixture_listen(PID(10), 7000);
	const char *text = drafted(&fixture_backend);

	expect_contains(text, "store-standalone: ");
	expect_contains(text, "service: store-standalone\n");
	expect_contains(text, "  service: {enabled: false}\n  process: {type: process_count");
	test_write("etc/services/mine.yml", text + strlen("store-standalone: "));
	expect_drafted(&fixture_backend, "configured as mine");

	RUN(20, 0, .exe = "/usr/bin/python3", .cwd = "/srv/blog");
	expect_contains(drafted(NULL), "main: {exe: /usr/bin/python3, user: root, cwd: /srv/blog}");
	expect_contains(drafted(NULL), "blog: ");
}
