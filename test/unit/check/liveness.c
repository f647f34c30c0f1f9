#include <unistd.h>

#include "unit.h"

#define IDLE "{type: liveness}"
#define BUSY "{type: liveness, expect_busy: true}"

TestSuite(liveness, .init = unit_set_up);

Test(liveness, a_missing_process_is_dead) {
	expect_on_unit(IDLE, CHECK_NOT_OK, "no main process is running");
	MEMBER(.pid = 10, .state = 'Z');
	expect_datum(run_on_unit(IDLE), "verdict", "dead");
}

Test(liveness, idleness_is_death_only_if_it_should_be_busy) {
	MEMBER(.pid = 10, .exe = WEB, .cpu_ticks = 500);
	simulate_socket(10, "tcp", 80, SOCKET_LISTENING, 501);
	simulate_socket(1, "tcp", 22, SOCKET_CONNECTED, 502);
	expect_on_unit(IDLE, CHECK_OK, "is running (stat:state=S, cpu:no-baseline, sockets:active=0,");
	expect_on_unit(BUSY, CHECK_UNAVAILABLE, "cannot tell");
	pass_time(MSEC);
	expect_on_unit(BUSY, CHECK_UNAVAILABLE, "cpu:no-baseline");

	pass_time(10 * SECOND);
	expect_on_unit(IDLE, CHECK_OK, "cpu:delta=0.00%");
	expect_datum(run_on_unit(IDLE), "verdict", "inconclusive");
	expect_on_unit(BUSY, CHECK_NOT_OK, "should be busy, but does nothing");
}

Test(liveness, cpu_above_the_threshold_proves_life) {
	const char *demanding = "{type: liveness, expect_busy: true, cpu_threshold: 2.4%}";

	MEMBER(.pid = 10, .exe = WEB);
	run_on_unit(BUSY);
	run_on_unit(demanding);
	pass_time(10 * SECOND);
	MEMBER(.pid = 10, .exe = WEB, .cpu_ticks = 24);
	expect_on_unit(BUSY, CHECK_OK, "is alive (stat:state=S, cpu:delta=2.40%");
	expect_on_unit(demanding, CHECK_UNAVAILABLE, "cannot tell");

	/* No tick falls into so short a span, which must not be taken for idleness. */
	pass_time(MSEC);
	expect_datum(run_on_unit(BUSY), "proof.cpu.delta_pct", "2.4");
}

Test(liveness, sockets_and_children_stand_in_for_a_baseline) {
	MEMBER(.pid = 10, .exe = WEB);
	simulate_socket(10, "tcp6", 80, SOCKET_CONNECTED, 501);
	simulate_link(10, "fd/3", "socket:[501]");
	expect_on_unit(BUSY, CHECK_OK, "sockets:active=1");
	pass_time(SECOND);
	expect_on_unit(BUSY, CHECK_UNAVAILABLE, "cpu:delta=0.00%");

	simulate_exit(10);
	MEMBER(.pid = 10, .exe = WEB, .start_ticks = ticks_now());
	simulate_thread(10, &(Simulated){ .pid = 11 });
	simulate_file(10, "task/11/children", "20 21 ");
	pass_time(SECOND);
	expect_on_unit(BUSY, CHECK_OK, "cpu:no-baseline, sockets:active=0, children:count=2");
}

Test(liveness, counts_children_on_a_kernel_that_does_not_list_them) {
	MEMBER(.pid = 10, .exe = WEB);
	MEMBER(.pid = 11, .ppid = 10, .exe = WEB);
	cr_assert_eq(unlink(test_path("proc/10/task/10/children")), 0);
	expect_on_unit(BUSY, CHECK_OK, "children:count=1");
}

Test(liveness, a_read_error_is_never_death) {
	MEMBER(.pid = 10, .exe = WEB);
	simulate_socket(1, "tcp", 22, SOCKET_CONNECTED, 502);
	simulate_link(10, "fd/3", UNREADABLE);
	expect_on_unit(IDLE, CHECK_UNAVAILABLE, "sockets:error=");
	run_on_unit(BUSY);
	pass_time(SECOND);
	expect_on_unit(BUSY, CHECK_UNAVAILABLE, "sockets:error=");
	expect_datum(run_on_unit(BUSY), "proof.active_sockets", "(absent)");
}

Test(liveness, a_role_means_its_oldest_process) {
	unit_select("worker: {exe: /fake/worker}");
	MEMBER(.pid = 10, .exe = WEB);
	expect_on_unit("{type: liveness, role: worker}", CHECK_NOT_OK, "no worker process");
	MEMBER(.pid = 11, .exe = "/fake/worker", .start_ticks = 90);
	MEMBER(.pid = 12, .exe = "/fake/worker", .start_ticks = 80);
	expect_on_unit("{type: liveness, role: worker}", CHECK_OK, "pid 12");
	expect_on_unit("{type: liveness, role: main}", CHECK_OK, "pid 10");
}
