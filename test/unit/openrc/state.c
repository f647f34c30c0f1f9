#include "openrc/state.h"

#include <unistd.h>

#include "fixture.h"
#include "openrc/deptree.h"
#include "openrc/runner.h"

/* Past the grace for a pidfile, yet within the uptime of any machine that has built this. */
#define A_WHILE (5 * SECOND)

static Trail trail;
static Reading reading;

static void clear(void) {
	reading_clear(&reading);
}

TestSuite(state, .init = boot, .fini = clear);

/* "active 10", "failed (crashed)", "activating with a job". Like the backend, it remembers what it saw. */
static const char *look(void) {
	reading_clear(&reading);
	reading = state_read("web", &trail);
	trail.run = reading.run;

	AUTO_FREE char *words = unit_state_describe(&reading.unit);
	return FORMAT("%s%s%s", words, reading.unit.main_pid ? FORMAT(" %d", reading.unit.main_pid) : "",
		      reading.unit.has_job ? " with a job" : "");
}

#define expect_state(want)                                                                                   \
	do {                                                                                                 \
		const char *got_ = look();                                                                   \
		cr_expect_str_eq(got_, want, "it is %s, not %s", got_, want);                                \
	} while (0)

static void start_with_pidfile(const char *content, usec_t age) {
	mark("started", age);
	set_option("command", "/fake/web");
	set_option("pidfile", "/run/web.pid");
	test_write("run/web.pid", content);
	set_age("run/web.pid", age);
}

static void start_supervised(void) {
	start_process(10, 1, "supervise-daemon", A_WHILE);
	start_process(11, 10, "web", A_WHILE);
	start_with_pidfile("10\n", A_WHILE);
	set_option("respawn_max", "10");
	set_option("child_pid", "11");
}

Test(state, each_mark_has_its_meaning) {
	static const char *const rows[][2] = {
		{ "starting", "activating with a job" },   { "started", "active" },
		{ "stopping", "deactivating with a job" }, { "inactive", "activating" },
		{ "failed", "failed (gave-up)" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		mark(rows[i][0], A_WHILE);
		expect_state(rows[i][1]);
		unmark(rows[i][0]);
	}
	expect_state("inactive");
	unlink(test_path("etc/init.d/web"));
	expect_state("not loaded (not-found)");
	cr_expect_eq(reading.unit.status, UNIT_UNKNOWN);
}

Test(state, a_service_that_the_boot_has_yet_to_reach_has_a_job) {
	test_write("run/openrc/rc.starting/x", "");
	expect_state("inactive");
	test_write("etc/runlevels/default/web", "");
	expect_state("inactive with a job");
}

Test(state, started_without_its_process_is_crashed) {
	start_process(10, 1, "web", A_WHILE);
	start_with_pidfile("10\n", 0);
	expect_state("active 10");
	test_write("run/web.pid", "garbage");
	expect_state("active 10");
	simulate_exit(10);
	expect_state("failed (crashed)");
}

Test(state, a_daemon_has_a_moment_to_write_its_pidfile) {
	start_with_pidfile("", 0);
	expect_state("activating");
	set_age("run/openrc/started/web", PIDFILE_GRACE);
	expect_state("failed (crashed)");
}

Test(state, the_mark_that_a_failed_stop_restores_is_no_new_start) {
	start_with_pidfile("", 0);
	trail.stopping_at = clock_now();
	expect_state("failed (crashed)");

	trail = (Trail){};
	set_age("run/openrc/options/web/pidfile", A_WHILE);
	expect_state("failed (crashed)");
}

Test(state, a_pidfile_that_names_no_process_of_the_service_gives_no_main_process) {
	static const char *const contents[] = { "", "0", "-1", "1", "garbage", "99", "20", "21", "22", "23" };

	start_process(20, 1, "recycled", 0);
	SIMULATE(.pid = 21, .state = 'Z');
	SIMULATE(.pid = 22, .kernel_thread = true);
	SIMULATE(.pid = 23, .cgroup = "/openrc.db");
	for (size_t i = 0; i < COUNT(contents); i++) {
		start_with_pidfile(contents[i], A_WHILE);
		cr_expect_str_eq(look(), "failed (crashed)", "%s", contents[i]);
		unmark("started");
	}
}

Test(state, a_step_of_the_clock_is_no_crash) {
	start_process(10, 1, "web", 0);
	start_with_pidfile("10", A_WHILE);
	expect_state("active");

	start_process(10, 1, "java", 0);
	expect_state("failed (crashed)");
	set_age("run/openrc/started/web", clock_now() + DAY);
	expect_state("active");

	simulate_file(10, "cgroup", "0::/web\n");
	test_write("cgroup/web/cgroup.procs", "10\n");
	expect_state("active 10");
}

Test(state, a_pidfile_on_a_network_mount_is_not_opened) {
	start_with_pidfile("99", A_WHILE);
	test_write("proc/self/mounts", "server:/ /run nfs4 rw 0 0\n");
	expect_state("active");
	test_write("cgroup/openrc.web/cgroup.procs", "");
	expect_state("failed (crashed)");
}

Test(state, the_pidfile_may_be_on_record_among_the_daemons) {
	start_process(10, 1, "web", A_WHILE);
	mark("started", A_WHILE);
	test_write("run/web.pid", "10");
	test_write("run/openrc/daemons/web/001", "exec=/fake/web\nargv_0=/fake/web\npidfile=\n");
	expect_state("active");
	cr_expect(reading.wants_verdict);
	test_write("run/openrc/daemons/web/001", "exec=/fake/web\nargv_0=/fake/web\npidfile=/run/web.pid\n");
	expect_state("active 10");
}

Test(state, a_respawn_is_a_transition_and_a_new_invocation) {
	start_supervised();
	expect_state("active 11");
	const char *first = FORMAT("%s", reading.unit.invocation);
	expect_state("active 11");
	cr_expect_str_eq(reading.unit.invocation, first);

	simulate_exit(11);
	expect_state("activating");
	cr_expect(reading.unit.in_transition);
	start_process(12, 10, "supervise-daemon", 0);
	set_option("child_pid", "12");
	expect_state("activating");
	start_process(12, 10, "web", 0);
	expect_state("active 12");
	cr_expect_str_neq(reading.unit.invocation, first);
}

Test(state, the_child_counts_only_beneath_its_live_supervisor) {
	start_supervised();
	start_process(11, 1, "web", A_WHILE);
	expect_state("activating");
	simulate_exit(10);
	expect_state("failed (crashed)");
	start_process(10, 1, "bash", A_WHILE);
	start_process(11, 10, "web", A_WHILE);
	expect_state("failed (crashed)");
}

Test(state, a_supervised_service_runs_whatever_its_mark_says) {
	start_supervised();
	unmark("started");
	expect_state("active 11");
}

Test(state, a_supervisor_that_is_clearing_up_after_a_stop_is_no_running_service) {
	start_supervised();
	expect_state("active 11");
	trail.stopped_supervisor = trail.run.daemon.supervisor;
	unmark("started");
	cr_assert_eq(unlink(test_path("run/openrc/options/web/respawn_max")), 0);
	expect_state("deactivating 11");
}

Test(state, an_lsb_script_is_judged_by_its_own_status) {
	static const struct {
		bool is_marked;
		int status;
		const char *want;
	} rows[] = {
		{ true, 0, "active" },    { true, 1, "failed (crashed)" }, { true, 3, "inactive" },
		{ true, 4, "active" },    { false, 0, "active" },          { false, 1, "inactive" },
		{ false, 3, "inactive" },
	};

	write_script(LSB_SCRIPT);
	for (size_t i = 0; i < COUNT(rows); i++) {
		if (rows[i].is_marked)
			mark("started", A_WHILE);
		trail.run = (Run){ .verdict = script_verdict(&(Script){ .is_lsb = true }, rows[i].status) };
		expect_state(rows[i].want);
		cr_expect(reading.wants_verdict);
		if (rows[i].is_marked)
			unmark("started");
	}
}

Test(state, a_verdict_stands_while_its_witness_lives) {
	write_script(LSB_SCRIPT);
	SIMULATE(.pid = 10);
	mark("started", A_WHILE);
	trail.run = (Run){ .verdict = VERDICT_RUNNING, .witness = { 10, 10 } };
	expect_state("active");
	cr_expect(!reading.wants_verdict);
	SIMULATE(.pid = 10, .start_ticks = 11);
	look();
	cr_expect(reading.wants_verdict);
}

/* A watch holds each by a pidfd, which for a dead one would wake it without end. */
Test(state, a_reading_names_no_dead_process) {
	mark("started", A_WHILE);
	trail.run = (Run){ .witness = { 10, 10 } };
	expect_state("active");
	cr_expect_eq(reading.run.witness.pid, 0);
	trail.run = (Run){ .runner = { 11, 11 }, .daemon = { .main = { 12, 12 }, .supervisor = { 13, 13 } } };
	expect_state("active");
	cr_expect(!reading.run.runner.pid && !reading.run.daemon.supervisor.pid);
}

Test(state, a_script_can_reload_only_if_it_says_so) {
	static const struct {
		const char *text;
		bool want;
	} rows[] = {
		{ NATIVE_SCRIPT "reload () {\n", true },
		{ NATIVE_SCRIPT "# reload() {\nreload_all() {\n", false },
		{ LSB_SCRIPT "\treload|force-reload)\n", true },
		{ LSB_SCRIPT "reload() {\n\techo start|reload\n", false },
		{ "", false },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		write_script(rows[i].text);
		cr_expect_eq(script_read("web", &(Script){}).can_reload, rows[i].want, "row %zu", i);
	}
}

Test(state, only_root_runs_a_script_to_any_effect) {
	ProcessHandle runner = {};

	SIMULATE(.pid = 10, .ppid = 5, .arguments = "/bin/sh /etc/init.d/web status");
	SIMULATE(.pid = 11, .ppid = 5, .arguments = "/bin/sh /etc/init.d/web stop", .uid = 100);
	for (pid_t pid = 10; pid <= 11; pid++)
		simulate_file(pid, "comm", "web\n");
	cr_expect_eq(runner_find("web", &runner), ERRAND_NONE);

	SIMULATE(.pid = 10, .ppid = 11, .arguments = "/bin/sh /etc/init.d/web stop");
	cr_expect_eq(runner_find("web", &runner), ERRAND_STOP);
	SIMULATE(.pid = 11, .ppid = 5, .arguments = "/bin/sh -e /etc/init.d/web restart");
	cr_expect(runner_find("web", &runner) == ERRAND_RESTART && runner.pid == 11);
}

Test(state, the_history_takes_an_unmarked_service_for_the_last_one_stopped) {
	UnitHistory history;

	set_age("run/openrc/stopping", A_WHILE);
	state_read_history("web", &history);
	cr_expect(history.stopped_at > clock_now() - 2 * A_WHILE &&
		  history.stopped_at < clock_now() - SECOND);
	mark("started", A_WHILE);
	state_read_history("web", &history);
	cr_expect(history.stopped_at == 0 && history.started_at > 0);
}

Test(state, a_shutdown_shows_in_the_runlevel_or_in_its_stopping) {
	cr_expect(!state_is_shutting_down());
	test_write("run/openrc/softlevel", "shutdown");
	cr_expect(state_is_shutting_down());
	test_write("run/openrc/softlevel", "default");
	test_write("run/openrc/rc.stopping/x", "");
	cr_expect(state_is_shutting_down());
}

Test(state, relations_pass_through_virtual_names) {
	AUTO(deptree_clear) Deptree tree = {};

	test_write("run/openrc/deptree",
		   "depinfo_0_service='web'\ndepinfo_0_ineed_0='db'\ndepinfo_0_ineed_1='net'\n"
		   "depinfo_0_iuse_0='dns'\ndepinfo_0_needsme_0='a'\ndepinfo_0_iprovide_0='httpd'\n"
		   "garbage\ndepinfo_1_service='net'\ndepinfo_1_providedby_0='net.eth0'\n"
		   "depinfo_2_service='httpd'\ndepinfo_2_needsme_0='b_c'\n");
	deptree_relate(&tree, "web", &reading.unit);
	AUTO_FREE char *needs = strings_join(&reading.unit.relations[RELATION_REQUIRES], " ");
	AUTO_FREE char *dependents = strings_join(&reading.unit.relations[RELATION_REQUIRED_BY], " ");
	cr_expect_str_eq(needs, "db net.eth0");
	cr_expect_str_eq(dependents, "a b_c");
}

Test(state, a_name_cannot_leave_the_directory_or_pass_for_an_option) {
	static const char *const rows[][2] = {
		{ "net.eth0", "net.eth0" },
		{ "web.service", "web" },
		{ "" },
		{ ".." },
		{ "a/b" },
		{ "--debug" },
		{ "a b" },
		{ ".service" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		AUTO_FREE char *name = openrc_backend.unit_name(rows[i][0]);
		cr_expect(streq(name, rows[i][1]), "%s", rows[i][0]);
	}
}
