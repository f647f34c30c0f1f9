#include "setup/scan.h"

#include "fixture.h"
#include "setup/filter.h"
#include "setup/obstacles.h"

#define SCRIPT .exe = "/usr/bin/dash", .arguments = "/bin/sh /srv/run.sh"
#define PYTHON .exe = "/usr/bin/python3.11"
#define TERMINAL .terminal = 34816
#define SECONDS(count) ((count)*100)

static Scan scan_with(const BackendType *backend) {
	AUTO(unit_finder_clear) UnitFinder finder = { .backend = backend };
	Scan scan;

	cr_assert_eq(scan_host(test_arena(), &finder, &(Strings){}, &scan, NULL), 0);
	return scan;
}

/* A line for each: "UNIT HEAD<LAUNCHER :PORT (OBSTACLE)". */
static const char *listing(const BackendType *backend) {
	const Scan scan = scan_with(backend);
	AUTO(buffer_clear) Buffer text = {};

	FOR_EACH (program, scan) {
		const char *obstacle = obstacle_to(program, false, backend);

		buffer_printf(&text, "%s %d", program->unit ?: "-",
			      program->head ? resident_pid(program->head) - PID(0) : 0);
		if (program->launcher)
			buffer_printf(&text, "<%d", resident_pid(program->launcher) - PID(0));
		FOR_EACH (listener, program->listeners)
			buffer_printf(&text, " :%u", (*listener)->socket.port);
		buffer_printf(&text, obstacle ? " (%s)\n" : "%s\n", obstacle ?: "");
	}
	return FORMAT("%s", buffer_text(&text));
}

#define expect_listing(backend, wanted)                                                                      \
	do {                                                                                                 \
		const char *listing_ = listing(backend);                                                     \
		cr_expect_str_eq(listing_, wanted, "it is:\n%s", listing_);                                  \
	} while (0)

Test(scan, follows_launchers_to_the_child_that_listens) {
	fixture_host(1);
	fixture_unit("shop", PID(10));
	RUN(10, 0, SCRIPT, IN_UNIT("shop"));
	RUN(11, 10, .exe = "/usr/bin/tee", IN_UNIT("shop"));
	RUN(12, 10, .exe = "/opt/sidecar", IN_UNIT("shop"));
	RUN(13, 10, .exe = "/usr/bin/sudo", IN_UNIT("shop"));
	RUN(14, 13, PYTHON, IN_UNIT("shop"));
	RUN(15, 14, PYTHON, .cgroup = "/system.slice/shop.service/workers");
	fixture_listen(PID(15), 8000);

	expect_listing(&fixture_backend, "shop.service 14<10 :8000\n");
}

Test(scan, a_script_that_only_runs_errands_is_the_program) {
	const uint64_t now = SECONDS(clock_now() / SECOND);

	fixture_host(1);
	fixture_unit("loop", PID(2));
	RUN(2, 0, SCRIPT, IN_UNIT("loop"));
	RUN(3, 2, .exe = "/usr/bin/sleep", IN_UNIT("loop"));
	SIMULATE(.pid = PID(4), .ppid = PID(2), .exe = "/usr/bin/curl", .start_ticks = now + SECONDS(20),
		 IN_UNIT("loop"));

	expect_listing(&fixture_backend, "loop.service 2\n");
}

Test(scan, ports_are_those_that_its_own_processes_listen_on) {
	fixture_host(1);
	fixture_unit("a", PID(10));
	fixture_unit("b", 0);
	RUN(10, 0, .exe = "/opt/a", IN_UNIT("a"));
	RUN(20, 0, .exe = "/opt/b-helper", IN_UNIT("b"));
	RUN(21, 0, .exe = "/opt/b", IN_UNIT("b"));
	fixture_listen(PID(21), 81);
	fixture_listen(0, 82);
	simulate_socket(PID(10), "tcp", 83, SOCKET_CONNECTED, 83);
	simulate_socket(PID(10), "udp", 53, SOCKET_UNCONNECTED, 53);
	simulate_socket(PID(10), "udp", 40000, SOCKET_UNCONNECTED, 40000);

	expect_listing(&fixture_backend, "a.service 10 :53\nb.service 21 :81\n");
}

Test(scan, what_vanishes_or_cannot_be_read_fails_nothing) {
	fixture_host(1);
	fixture_unit("gone", PID(10));
	fixture_unit("hidden", PID(20));
	test_write(FORMAT("proc/%d/cmdline", PID(10)), "");
	RUN(20, 0, .exe = UNREADABLE, .cwd = UNREADABLE, .arguments = "/bin/sh run", IN_UNIT("hidden"));
	RUN(21, 20, .exe = UNREADABLE, .cwd = UNREADABLE, .arguments = "app", IN_UNIT("hidden"));
	RUN(30, 0, .exe = "/opt/garbled");
	simulate_file(PID(30), "stat", "garbage");
	RUN(31, 0, .exe = "/opt/zombie", .state = 'Z');
	RUN(32, 0, .kernel_thread = true);

	expect_listing(&fixture_backend, "gone.service 0\nhidden.service 21<20\n");
}

Test(scan, sermo_and_its_caller_are_left_out) {
	fixture_host(PID(31));
	fixture_unit("sermod", PID(10));
	RUN(10, 0, .exe = "/usr/sbin/sermod", IN_UNIT("sermod"));
	RUN(20, 0, .exe = "/opt/build/sermod");
	RUN(21, 20, .exe = "/opt/a-check");
	RUN(30, 0, SCRIPT);
	RUN(31, 30, PYTHON);

	expect_listing(&fixture_backend, "- 31 (it runs this command)\n");
}

Test(scan, a_login_is_no_part_of_the_server_that_admitted_it) {
	fixture_host(PID(12));
	fixture_unit("ssh", PID(10));
	RUN(10, 0, .exe = "/usr/sbin/sshd", IN_UNIT("ssh"));
	RUN(11, 10, .exe = "/usr/sbin/sshd", IN_UNIT("ssh"));
	RUN(12, 11, .exe = "/usr/bin/bash", .arguments = "-bash", TERMINAL, IN_UNIT("ssh"));
	RUN(13, 12, PYTHON, TERMINAL, IN_UNIT("ssh"));
	fixture_listen(PID(10), 22);
	fixture_listen(PID(13), 8000);

	expect_listing(&fixture_backend, "ssh.service 10 :22\n- 13 :8000 (it belongs to a login session)\n");
}

Test(scan, says_why_the_furniture_of_a_host_needs_no_service) {
	fixture_host(1);
	fixture_unit("getty@tty1", 0);
	fixture_unit("user@1000", PID(20))->cgroup = FORMAT("/user.slice/user@1000.service");
	strings_add_in(test_arena(), &fixture_unit("backup", 0)->relations[RELATION_TRIGGERED_BY],
		       "backup.timer");
	strings_add_in(test_arena(), &fixture_unit("echo@1", 0)->relations[RELATION_TRIGGERED_BY],
		       "echo.socket");
	*fixture_unit("job", 0) = (UnitState){ .answered = true, .loaded = true, .in_transition = true };
	fixture_unit("run-r0a1b", 0);
	RUN(20, 0, .exe = "/usr/lib/systemd/systemd", .cgroup = "/user.slice/user@1000.service/init.scope");
	RUN(21, 20, .exe = "/usr/bin/syncthing",
	    .cgroup = "/user.slice/user@1000.service/app.slice/s.service");
	RUN(30, 0, .exe = "/usr/sbin/nginx", .cgroup = "/system.slice/docker-0a1b.scope");
	RUN(31, 0, .exe = "/opt/nested");
	simulate_file(PID(31), "status", "\nUid:\t0\nGid:\t0\nNSpid:\t31\t1\n");
	RUN(40, 0, .exe = "/opt/idle");

	expect_listing(&fixture_backend,
		       "backup.service 0 (it is a job that a timer or a file sets off)\n"
		       "echo@1.service 0 (it is started on demand, and may end when idle)\n"
		       "getty@tty1.service 0 (it is a login prompt)\n"
		       "job.service 0 (it is a job that ends, or is still starting)\n"
		       "run-r0a1b.service 0 (it is a transient unit, which a stop deletes)\n"
		       "user@1000.service 20 (it is a user's own service manager)\n"
		       "- 40 (no unit runs it, and it listens on no port)\n"
		       "- 30 (it runs in a container; see 'sermoctl wizard docker')\n"
		       "- 31 (it runs in a container; see 'sermoctl wizard docker')\n"
		       "- 21 (it belongs to a login session)\n");
}

Test(scan, without_an_init_workers_join_their_master_and_servers_stand_apart) {
	fixture_host(1);
	RUN(10, 0, SCRIPT);
	RUN(11, 10, .exe = "/usr/sbin/nginx");
	RUN(12, 11, .exe = "/usr/sbin/nginx");
	RUN(13, 10, PYTHON);
	RUN(14, 13, PYTHON);
	RUN(15, 13, .exe = "/usr/bin/convert");
	RUN(16, 10, .exe = "/usr/bin/tail");
	RUN(20, 0, .exe = "/usr/bin/sleep");
	fixture_listen(PID(12), 80);
	fixture_listen(PID(14), 8000);

	expect_listing(
		NULL,
		"- 11<10 :80\n- 13<10\n- 14 :8000\n- 20 (no unit runs it, and it listens on no port)\n");
}

Test(scan, dir_and_exclude_look_at_the_launcher_too) {
	static const struct {
		const char *directory;
		bool holds;
	} rows[] = {
		{ "/srv/work", true }, { "/srv", true },           { "/opt/shop", true },
		{ "/etc/shop", true }, { "/srv/lib", true },       { "/srv/wor", false },
		{ "/opt/sh", false },  { "/srv/work/a/b", false },
	};

	fixture_host(1);
	fixture_unit("shop", PID(10));
	RUN(10, 0, .exe = "/usr/bin/dash", .arguments = "sh /opt/shop/run", IN_UNIT("shop"));
	RUN(11, 10, PYTHON, .arguments = "py ../lib/a.py --config=/etc/shop/a", .cwd = "/srv/work",
	    IN_UNIT("shop"));
	const Program *program = scan_with(&fixture_backend).items;

	for (size_t i = 0; i < COUNT(rows); i++)
		cr_expect_eq(program_lies_in(program, rows[i].directory), rows[i].holds, "%s",
			     rows[i].directory);
	cr_expect(program_mentions(program, "shop.serv"));
	cr_expect(program_mentions(program, "python3"));
	cr_expect(program_mentions(program, "a.py --config"));
	cr_expect(program_mentions(program, "shop/run"));
	cr_expect_not(program_mentions(program, "work"));
}
