/* Which processes are a service's, on a simulated host. Nothing here sends a signal. */

#include <unistd.h>

#include "process/cgroup.h"
#include "simulated.h"

#define WEB "/fake/web"
#define STRICT "daemon: {exe: /fake/web, user: 100}"

TestSuite(discover, .init = simulate_host);

static void destroy_roster(void *roster) {
	roster_clear(roster);
	free(roster);
}

static const Roster *find(Discovery discovery) {
	Roster *roster = NEW(Roster);
	Error error = {};

	arena_adopt(test_arena(), roster, destroy_roster);
	discovery.identity = discovery.identity ?: simulate_identity(NULL, NULL);
	cr_assert_eq(discover(&discovery, roster, &error), 0, "%s", error.message);
	return roster;
}

static const Roster *find_by(const char *selectors, const char *pidfile) {
	return find((Discovery){ .identity = simulate_identity(selectors, pidfile) });
}

static Discovery in_unit(pid_t main_pid, const char *selectors) {
	return (Discovery){
		.identity = simulate_identity(selectors, NULL),
		.main_pid = main_pid,
		.cgroup = OWN_CGROUP,
		.under_systemd = true,
	};
}

/* "10* 11d 12sk": the principal, a delegated process, and a stray that may be killed. */
static const char *summary(const Roster *roster) {
	AUTO(buffer_clear) Buffer text = {};

	FOR_EACH (member, *roster) {
		buffer_separate(&text, " ");
		buffer_printf(&text, "%d%s%s%s%s", member->process.stat.handle.pid,
			      member->principal ? "*" : "", member->delegated ? "d" : "",
			      member->stray ? "s" : "", member->killable ? "k" : "");
	}
	return FORMAT("%s", buffer_text(&text));
}

static void expect_members(const char *label, const Roster *roster, const char *members) {
	cr_expect_str_eq(summary(roster), members, "%s: got '%s', expected '%s'", label, summary(roster),
			 members);
}

static void expect_doubt(Discovery discovery, const char *message) {
	AUTO(roster_clear) Roster roster = {};
	Error error = {};

	discovery.identity = discovery.identity ?: simulate_identity(NULL, NULL);
	cr_expect_lt(discover(&discovery, &roster, &error), 0, "%s", message);
	expect_contains(error.message, message);
}

static void expect_stale(const Roster *roster) {
	expect_members("stale", roster, "");
	cr_assert_eq(roster->warnings.count, 1);
	expect_contains(roster->warnings.items[0], "is stale");
}

static Strings words(const char *text) {
	char *rest = FORMAT("%s", text);
	Strings list = {};

	for (const char *word; (word = strsep(&rest, " "));)
		strings_add_in(test_arena(), &list, word);
	return list;
}

static const Roster *find_with_authority(const char *selectors, KillAuthority authority) {
	Discovery discovery = in_unit(0, selectors);

	discovery.authority = authority;
	return find(discovery);
}

Test(safety, a_valid_pidfile_yields_its_process, .init = simulate_host) {
	SIMULATE(.pid = 10, .exe = WEB, .uid = 100);
	const Roster *roster = find_by(STRICT, test_write("pid", "10\n"));

	expect_members("strict", roster, "10*");
	cr_expect(roster->items[0].source == SOURCE_PIDFILE && streq(roster->items[0].role, "pidfile"));
	expect_members("alone", find_by(NULL, test_path("pid")), "10*");
	expect_members("group leader", find_by(NULL, test_write("pid", "-10\n")), "10*");
}

Test(safety, a_pidfile_of_a_dead_process_yields_nothing, .init = simulate_host) {
	SIMULATE(.pid = 11, .state = 'Z');
	SIMULATE(.pid = 12, .state = 'X');
	for (int pid = 10; pid <= 12; pid++) {
		const Roster *roster = find_by(NULL, test_write("pid", FORMAT("%d", pid)));
		cr_expect(roster->count == 0 && roster->warnings.count == 0, "%d", pid);
	}
}

Test(safety, a_pidfile_of_another_executable_is_not_adopted, .init = simulate_host) {
	SIMULATE(.pid = 10, .exe = "/fake/editor", .uid = 100);
	SIMULATE(.pid = 11, .ppid = 10, .exe = "/fake/editor", .uid = 100);
	expect_stale(find_by(STRICT, test_write("pid", "10")));
}

Test(safety, a_pidfile_of_another_user_is_not_adopted, .init = simulate_host) {
	SIMULATE(.pid = 10, .exe = WEB, .uid = 200);
	expect_stale(find_by(STRICT, test_write("pid", "10")));
}

Test(safety, a_pidfile_without_a_usable_pid_selects_nothing, .init = simulate_host) {
	static const char *const garbage[] = { "0", "-1", "ten", "10x", "10 11", "4294967306", "\n10" };

	SIMULATE(.pid = 2, .kernel_thread = true);
	SIMULATE(.pid = 10, .exe = WEB);
	expect_members("missing", find_by(NULL, test_path("pid")), "");
	expect_members("empty", find_by(NULL, test_write("pid", "")), "");
	expect_stale(find_by(NULL, test_write("pid", "1")));
	expect_stale(find_by(NULL, test_write("pid", "2")));
	for (size_t i = 0; i < COUNT(garbage); i++)
		expect_doubt(
			(Discovery){ .identity = simulate_identity(NULL, test_write("pid", garbage[i])) },
			"does not hold a PID");
}

Test(safety, a_pidfile_whose_pid_went_to_another_unit_is_stale, .init = simulate_host) {
	SIMULATE(.pid = 10, .exe = WEB, .uid = 100, .cgroup = "/system.slice/other.service");
	expect_stale(find_by(NULL, test_write("pid", "10")));
	expect_stale(find_by(STRICT, test_path("pid")));
}

Test(safety, a_pidfile_alone_authorises_no_kill, .init = simulate_host) {
	SIMULATE(.pid = 10, .exe = WEB, .uid = 100);
	expect_members("auto",
		       find((Discovery){ .identity = simulate_identity(NULL, test_write("pid", "10")),
					 .authority.strict_selectors = true }),
		       "10*");
}

Test(safety, children_and_grandchildren_are_included, .init = simulate_host) {
	SIMULATE(.pid = 50, .exe = WEB, .uid = 100);
	SIMULATE(.pid = 51, .ppid = 50, .exe = "/fake/sh");
	SIMULATE(.pid = 52, .ppid = 50, .state = 'Z');
	SIMULATE(.pid = 60, .exe = "/fake/sh");
	/* PIDs have wrapped around. */
	SIMULATE(.pid = 20, .ppid = 51, .exe = "/fake/sh", .start_ticks = 70);
	SIMULATE(.pid = 10, .ppid = 20, .exe = "/fake/sh", .start_ticks = 80);
	/* It is older than pid 50, so its parent was an earlier owner of that number. */
	SIMULATE(.pid = 30, .ppid = 50, .exe = "/fake/sh");
	const Roster *roster = find_by(STRICT, NULL);

	expect_members("tree", roster, "50* 10 20 51");
	cr_expect(roster->items[1].source == SOURCE_CHILD && streq(roster->items[1].role, "child"));
}

Test(safety, a_process_name_selects_nothing, .init = simulate_host) {
	Selector selector = {};

	SIMULATE(.pid = 10, .name = "web", .arguments = WEB, .exe = "/fake/impostor", .uid = 100);
	expect_members("exe", find_by(STRICT, NULL), "");

	const Node *map = test_yaml("{a: {name: web}, b: {user: 100}}");
	selector_parse(test_parser(), node_get(map, "a"), &selector);
	expect_contains(test_errors(), "unknown key 'name'");
	selector_parse(test_parser(), node_get(map, "b"), &selector);
	expect_contains(test_errors(), "needs 'exe' or 'cmd'");
}

Test(safety, only_the_whole_executable_path_matches, .init = simulate_host) {
	static const char *const misses[] = { "/web",      "/fake",      "/fake/we",    "/fake/web2",
					      "/fake/WEB", "/other/web", "/x/fake/web", "/fake/script" };

	SIMULATE(.pid = 10, .exe = WEB, .arguments = "/fake/script /other/web");
	for (size_t i = 0; i < COUNT(misses); i++)
		expect_members(misses[i], find_by(FORMAT("a: {exe: %s}", misses[i]), NULL), "");
	expect_members("whole", find_by("a: {exe: /fake/web}", NULL), "10*");
	expect_members("cmd", find_by("a: {cmd: 'script /other'}", NULL), "10*");
	expect_members("cmd only narrows", find_by("a: {exe: /fake/script, cmd: script}", NULL), "");
}

Test(safety, an_unreadable_executable_fits_no_selector, .init = simulate_host) {
	SIMULATE(.pid = 10, .exe = UNREADABLE, .uid = 100, .name = "web", .arguments = WEB);
	SIMULATE(.pid = 11, .uid = 100, .name = "web", .arguments = WEB);
	expect_members("unreadable", find_by(STRICT, NULL), "");
}

/* It is still listed, since a service whose binary was upgraded is not down. */
Test(safety, a_deleted_or_unreadable_executable_is_never_killable, .init = simulate_host) {
	const KillAuthority all = { { words("100"), words(WEB) }, .strict_selectors = true };

	SIMULATE(.pid = 10, .exe = WEB " (deleted)", .uid = 100, .cgroup = OWN_CGROUP);
	SIMULATE(.pid = 11, .ppid = 10, .exe = UNREADABLE, .uid = 100, .cgroup = OWN_CGROUP);
	SIMULATE(.pid = 12, .ppid = 10, .exe = WEB, .uid = 100, .cgroup = OWN_CGROUP);
	const Roster *roster = find_with_authority(STRICT, all);

	expect_members("deleted", roster, "10* 11 12k");
	cr_expect(!roster->items[0].process.exe && streq(roster->items[0].process.exe_previous, WEB));
}

Test(safety, a_match_in_another_unit_or_container_is_not_listed, .init = simulate_host) {
	static const char *const foreign[] = {
		"/system.slice/other.service",
		"/system.slice/other.service/sub",
		"/system.slice/web.service2/a.service",
		"/system.slice/system-web.slice/web@2.service",
		"/system.slice/docker-0123.scope",
		"/system.slice/run-r1.scope",
		"/docker/0123",
		"/lxc.payload.guest/system.slice/web.service",
		"/machine.slice/libpod-0123.scope/container",
		"/kubepods/burstable/pod1",
		"/user.slice/user-1000.slice/session-1.scope",
	};
	Discovery discovery = in_unit(10, NULL);

	SIMULATE(.pid = 10, .exe = WEB, .uid = 100, .cgroup = OWN_CGROUP);
	for (int i = 0; i < (int)COUNT(foreign); i++) {
		SIMULATE(.pid = 20 + i, .ppid = 10, .exe = WEB, .uid = 100, .cgroup = foreign[i]);
		*ARENA_PUSH(test_arena(), discovery.remembered) = (ProcessHandle){ 20 + i, 20 + i };
	}
	discovery.identity = simulate_identity(STRICT, test_write("pid", "20"));
	discovery.authority = (KillAuthority){ { words("100"), words(WEB) }, .strict_selectors = true };
	expect_members("running", find(discovery), "10*k");

	discovery.main_pid = 20;
	discovery.cgroup = NULL;
	simulate_exit(10);
	expect_members("stopped", find(discovery), "");
}

Test(safety, nothing_is_killable_without_authority, .init = simulate_host) {
	SIMULATE(.pid = 10, .exe = WEB, .uid = 100, .cgroup = OWN_CGROUP);
	expect_members("default", find(in_unit(10, STRICT)), "10*");
}

Test(safety, kill_only_if_needs_both_user_and_executable, .init = simulate_host) {
	SIMULATE(.pid = 10, .exe = WEB, .uid = 100, .cgroup = OWN_CGROUP);
	SIMULATE(.pid = 11, .ppid = 10, .exe = WEB, .uid = 200, .cgroup = OWN_CGROUP);
	SIMULATE(.pid = 12, .ppid = 10, .exe = "/fake/sh", .uid = 100, .cgroup = OWN_CGROUP);
	SIMULATE(.pid = 13, .exe = WEB, .uid = 100); /* fits, but is not the service's */
	static const char *const rows[][3] = {
		{ "100", WEB, "10*k 11 12" },
		{ "100 200", WEB, "10*k 11k 12" },
		{ "100", WEB " /fake/sh", "10*k 11 12k" },
		{ "7", WEB, "10* 11 12" },
		{ "no-such-user", WEB, "10* 11 12" },
		{ "100", "/fake", "10* 11 12" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		const KillAuthority authority = { { words(rows[i][0]), words(rows[i][1]) } };
		expect_members(FORMAT("row %zu", i), find_with_authority(NULL, authority), rows[i][2]);
	}
}

Test(safety, automatic_authority_never_crosses_pairs, .init = simulate_host) {
	const KillAuthority automatic = { .strict_selectors = true };

	SIMULATE(.pid = 10, .exe = WEB, .uid = 100, .cgroup = OWN_CGROUP, .arguments = "web --main");
	SIMULATE(.pid = 11, .ppid = 10, .exe = "/fake/db", .uid = 200, .cgroup = OWN_CGROUP);
	SIMULATE(.pid = 12, .ppid = 10, .exe = WEB, .uid = 200, .cgroup = OWN_CGROUP);
	SIMULATE(.pid = 13, .ppid = 10, .exe = "/fake/db", .uid = 100, .cgroup = OWN_CGROUP);
	SIMULATE(.pid = 14, .ppid = 10, .exe = WEB, .uid = 100, .cgroup = OWN_CGROUP, .arguments = "web -b");
	static const char *const rows[][2] = {
		{ STRICT ", db: {exe: /fake/db, user: 200}", "10*k 11k 12 13 14k" },
		{ "a: {exe: /fake/web, user: 100, cmd: --main}", "10*k 11 12 13 14" },
		{ "a: {exe: /fake/web}, b: {cmd: web, user: 100}", "10* 11 12 13 14" },
	};

	for (size_t i = 0; i < COUNT(rows); i++)
		expect_members(rows[i][0], find_with_authority(rows[i][0], automatic), rows[i][1]);
}

Test(safety, delegated_processes_and_their_descendants_are_never_killable, .init = simulate_host) {
	const KillAuthority all = { { words("100"), words(WEB " /fake/job") }, .strict_selectors = true };

	SIMULATE(.pid = 10, .exe = WEB, .uid = 100, .cgroup = OWN_CGROUP);
	SIMULATE(.pid = 11, .ppid = 10, .exe = "/fake/job", .uid = 100, .cgroup = OWN_CGROUP);
	SIMULATE(.pid = 12, .ppid = 11, .exe = WEB, .uid = 100, .cgroup = OWN_CGROUP);
	SIMULATE(.pid = 13, .exe = "/fake/job (deleted)", .uid = 100, .cgroup = OWN_CGROUP);
	SIMULATE(.pid = 14, .ppid = 13, .exe = "/fake/sh", .uid = 100, .cgroup = OWN_CGROUP);
	expect_members("jobs",
		       find_with_authority(STRICT ", job: {exe: /fake/job, user: 100, delegated: true}", all),
		       "10*k 11d 12d 13d 14d");
}

Test(safety, a_remembered_process_counts_only_while_it_is_the_same, .init = simulate_host) {
	ProcessHandle handles[] = { { 10, 10 }, { 20, 20 }, { 30, 30 } };

	SIMULATE(.pid = 10, .exe = WEB);
	SIMULATE(.pid = 11, .ppid = 10, .exe = WEB);
	SIMULATE(.pid = 20, .exe = WEB, .start_ticks = 900);
	const Roster *roster = find((Discovery){ .remembered = { handles, COUNT(handles) } });

	expect_members("remembered", roster, "10 11");
	cr_expect_eq(roster->items[0].source, SOURCE_REMEMBERED);
}

Test(safety, init_kernel_threads_and_sermo_itself_are_never_listed, .init = simulate_host) {
	SIMULATE(.pid = 2, .kernel_thread = true, .arguments = "x");
	SIMULATE(.pid = getpid(), .exe = "/fake/sermod", .arguments = "x");
	SIMULATE(.pid = getpid() + 1, .exe = "/fake/sermod (deleted)", .arguments = "x");
	expect_members("everything", find((Discovery){ simulate_identity("a: {cmd: '.*'}", NULL), 1 }), "");
}

Test(safety, what_cannot_be_read_is_an_error_and_not_an_empty_list, .init = simulate_host) {
	SIMULATE(.pid = 10, .exe = WEB, .uid = 100, .cgroup = OWN_CGROUP, .cwd = UNREADABLE);
	expect_doubt(in_unit(10, "a: {exe: /fake/web, cwd: /srv}"), "cannot inspect pid 10");
	expect_doubt((Discovery){ .cgroup = "/" }, "cannot read the control group");
	expect_doubt((Discovery){ .identity = simulate_identity(NULL, test_path("proc")) }, "does not hold");

	test_write("cgroup" OWN_CGROUP "/sub/cgroup.procs", "garbled\n");
	expect_doubt(in_unit(10, NULL), "cannot read the control group");
	simulate_file(10, "status", "garbled");
	expect_doubt((Discovery){}, "cannot read /proc");
	simulate_file(10, "stat", "garbled");
	expect_doubt((Discovery){}, "cannot read /proc");

	proc_set_root(test_path("missing"));
	expect_doubt((Discovery){}, "cannot read /proc");
	proc_set_root(test_path("cgroup"));
	expect_doubt((Discovery){}, "cannot read /proc");
}

Test(discover, takes_the_main_pid_and_then_nested_groups) {
	Discovery discovery = in_unit(12, NULL);

	SIMULATE(.pid = 12, .exe = WEB, .cgroup = OWN_CGROUP "/main");
	SIMULATE(.pid = 13, .ppid = 12, .exe = WEB, .cgroup = OWN_CGROUP);
	SIMULATE(.pid = 14, .ppid = 12, .exe = WEB, .cgroup = OWN_CGROUP "/payload/docker/inner.service");
	SIMULATE(.pid = 15, .ppid = 12, .state = 'Z', .cgroup = OWN_CGROUP);
	SIMULATE(.pid = 16, .ppid = 12, .state = 'Z', .n_threads = 2, .cgroup = OWN_CGROUP);
	expect_members("afresh", find(discovery), "12* 13 14 16");
	discovery.asked_at = clock_now();
	expect_members("for a check", find(discovery), "12* 13 14 16");
}

Test(discover, a_group_that_is_gone_is_empty) {
	expect_members("stopped", find(in_unit(0, NULL)), "");
}

Test(discover, a_session_is_foreign_only_under_systemd) {
	Discovery discovery = { .identity = simulate_identity(STRICT, NULL) };

	SIMULATE(.pid = 10, .exe = WEB, .uid = 100, .cgroup = "/user.slice/session-1.scope");
	SIMULATE(.pid = 11, .exe = WEB, .uid = 100, .cgroup = "/openrc.other");
	SIMULATE(.pid = 12, .exe = WEB, .uid = 100, .cgroup = "/docker/0123");
	expect_members("openrc", find(discovery), "10*");
	discovery.under_systemd = true;
	expect_members("systemd", find(discovery), "");
}

Test(discover, the_supervisor_and_other_openrc_services_are_foreign) {
	const Discovery discovery = { .identity = simulate_identity(STRICT, NULL),
				      .main_pid = 11,
				      .cgroup = "/web",
				      .openrc_service = "web" };

	cgroup_set_script_directory(test_path("init.d"));
	test_write("init.d/db", "");
	SIMULATE(.pid = 10, .exe = "/sbin/supervise-daemon", .cgroup = "/web");
	SIMULATE(.pid = 11, .ppid = 10, .exe = WEB, .uid = 100, .cgroup = "/web");
	SIMULATE(.pid = 12, .exe = WEB, .uid = 100, .cgroup = "/db");
	SIMULATE(.pid = 13, .exe = WEB, .uid = 100, .cgroup = "/openrc/db");
	SIMULATE(.pid = 14, .exe = "/fake/db");
	simulate_file(14, "environ", "RC_SVCNAME=db");
	SIMULATE(.pid = 15, .ppid = 14, .exe = WEB, .uid = 100);
	SIMULATE(.pid = 16, .exe = WEB, .uid = 100, .cgroup = "/c1");
	simulate_file(16, "environ", "RC_SVCNAME=web");
	expect_members("openrc", find(discovery), "11* 16");
}

Test(discover, a_login_counts_only_if_it_is_not_the_one_that_started_the_daemon) {
	const Discovery discovery = { .identity = simulate_identity(NULL, NULL),
				      .main_pid = 10,
				      .openrc_service = "web" };

	for (pid_t pid = 10; pid <= 12; pid++) {
		SIMULATE(.pid = pid, .ppid = pid == 10 ? 1 : 10, .exe = WEB);
		simulate_file(pid, "sessionid", pid == 12 ? "8" : "7");
	}
	const Roster *roster = find(discovery);
	cr_assert_eq(roster->count, 3);
	cr_expect(!roster->items[0].in_login && !roster->items[1].in_login && roster->items[2].in_login);
}

Test(discover, each_field_of_a_selector_narrows) {
	SIMULATE(.pid = 10, .exe = WEB, .uid = 100, .gid = 50, .arguments = "web -c a.conf",
		 .cwd = "/fake/a/x");
	SIMULATE(.pid = 11, .exe = WEB, .uid = 0, .gid = 0, .arguments = "web -c b.conf", .cwd = "/fake/ab");
	simulate_socket(10, "tcp", 80, SOCKET_LISTENING, 501);
	simulate_socket(11, "tcp", 80, SOCKET_CONNECTED, 502);
	simulate_socket(11, "tcp6", 443, SOCKET_LISTENING, 503);
	simulate_socket(11, "udp", 53, SOCKET_UNCONNECTED, 504);
	static const char *const rows[][2] = {
		{ "user: 100", "10*" },     { "user: root", "11*" },
		{ "user: 7", "" },          { "user: no-such-user", "" },
		{ "group: 50", "10*" },     { "group: root", "11*" },
		{ "group: 7", "" },         { "group: no-such-group", "" },
		{ "cmd: 'c b\\.'", "11*" }, { "cmd: conf$", "10* 11" },
		{ "cwd: /fake/a", "10*" },  { "cwd: /fake/ab", "11*" },
		{ "port: 80", "10*" },      { "port: 443", "11*" },
		{ "port: 53", "" },         { "port: 80, user: root", "" },
	};

	for (size_t i = 0; i < COUNT(rows); i++)
		expect_members(rows[i][0], find_by(FORMAT("a: {exe: /fake/web, %s}", rows[i][0]), NULL),
			       rows[i][1]);
}

Test(discover, a_configured_executable_may_be_a_link) {
	AUTO_FREE char *real = realpath(test_write("bin/server", ""), NULL);

	cr_assert_eq(symlink(real, test_path("alias")), 0);
	SIMULATE(.pid = 10, .exe = real);
	expect_members("link", find_by(FORMAT("a: {exe: %s}", test_path("alias")), NULL), "10*");
}

Test(discover, the_first_source_sets_the_role) {
	SIMULATE(.pid = 10, .exe = WEB, .uid = 100, .cgroup = OWN_CGROUP);
	SIMULATE(.pid = 11, .exe = WEB, .uid = 100);
	const Roster *roster = find(in_unit(10, STRICT));

	expect_members("both", roster, "10* 11");
	cr_expect(roster->items[0].source == SOURCE_BACKEND && streq(roster->items[0].role, "main"));
	cr_expect(roster->items[1].source == SOURCE_SELECTOR && streq(roster->items[1].role, "daemon"));
	cr_expect(roster->items[0].strict && streq(roster->items[0].selector, "daemon"));
}

Test(discover, a_stray_is_outside_the_principals_tree_and_unclaimed) {
	Discovery discovery = in_unit(10, NULL);

	SIMULATE(.pid = 10, .exe = WEB, .cgroup = OWN_CGROUP);
	SIMULATE(.pid = 11, .ppid = 10, .exe = "/fake/sh", .cgroup = OWN_CGROUP);
	SIMULATE(.pid = 20, .exe = "/fake/sh", .cgroup = OWN_CGROUP);
	SIMULATE(.pid = 21, .ppid = 20, .exe = "/fake/sh", .cgroup = OWN_CGROUP);
	SIMULATE(.pid = 30, .exe = "/fake/aid (deleted)", .cgroup = OWN_CGROUP);
	SIMULATE(.pid = 40, .exe = "/fake/sh", .cgroup = OWN_CGROUP);
	expect_members("unclaimed", find(discovery), "10* 11 20s 21s 30s 40s");
	discovery.identity = simulate_identity("aid: {exe: /fake/aid}", test_write("pid", "40"));
	expect_members("claimed", find(discovery), "10* 11 20s 21s 30 40");
}

Test(discover, follows_a_launcher_that_has_exited) {
	SIMULATE(.pid = 10, .state = 'Z', .cgroup = OWN_CGROUP);
	SIMULATE(.pid = 11, .exe = "/fake/logger", .cgroup = OWN_CGROUP, .start_ticks = 20);
	SIMULATE(.pid = 12, .exe = WEB, .uid = 100, .cgroup = OWN_CGROUP, .start_ticks = 30);
	SIMULATE(.pid = 13, .ppid = 12, .exe = WEB, .uid = 100, .cgroup = OWN_CGROUP, .start_ticks = 40);
	expect_members("the oldest", find(in_unit(10, NULL)), "11* 12s 13s");
	expect_members("the strict match", find(in_unit(10, STRICT)), "12* 11s 13");
}

Test(discover, what_a_delegated_process_started_does_not_stand_in_for_the_daemon) {
	SIMULATE(.pid = 11, .exe = "/fake/job", .cgroup = OWN_CGROUP);
	SIMULATE(.pid = 12, .ppid = 11, .exe = "/fake/sh", .cgroup = OWN_CGROUP);
	expect_members("jobs", find(in_unit(0, "job: {exe: /fake/job, delegated: true}")), "11d 12d");
}

Test(discover, a_foreign_process_that_cannot_be_examined_raises_no_doubt) {
	SIMULATE(.pid = 10, .exe = WEB, .cgroup = OWN_CGROUP, .cwd = "/fake/srv");
	SIMULATE(.pid = 20, .exe = WEB, .cgroup = "/user.slice/session-1.scope", .cwd = UNREADABLE);
	expect_members("session", find(in_unit(10, "a: {exe: /fake/web, cwd: /fake/srv}")), "10*");
}
