#include "session/ssh.h"

#include <sys/sysmacros.h>

#include "simulated.h"

#define SSHD "/usr/sbin/sshd"
#define ANY "00000000"
#define ANN 1000
#define LISTENER 10
#define LISTENING 100
#define ACCEPTED 200
/* One that this machine is unlikely to have. */
#define PTS makedev(136, 4000)

static void simulate_listener(void) {
	simulate_host();
	SIMULATE(.pid = LISTENER, .exe = SSHD);
	simulate_socket_at(LISTENER, "tcp", ANY, 22, SOCKET_LISTENING, LISTENING);
}

TestSuite(ssh, .init = simulate_listener);

/* Pid 20 as given, the user's own sshd, a shell and its child. */
static void simulate_login(Simulated server, unsigned port) {
	server.pid = 20;
	simulate(&server);
	simulate_socket(20, "tcp", port, SOCKET_CONNECTED, ACCEPTED);
	SIMULATE(.pid = 21, .ppid = 20, .exe = SSHD, .uid = ANN);
	simulate_link(21, "fd/4", "socket:[200]");
	SIMULATE(.pid = 22, .ppid = 21, .exe = "/bin/sh", .uid = ANN, .terminal = PTS);
	SIMULATE(.pid = 23, .ppid = 22, .exe = "/bin/vi", .uid = ANN, .terminal = PTS);
}

/* Of the one session that there is, or 0. */
static pid_t find_server(pid_t listener) {
	AUTO(sessions_clear) UserSessions sessions = {};

	cr_assert_eq(ssh_sessions_find(listener, &sessions, NULL), 0);
	cr_assert_leq(sessions.count, 1);
	return sessions.count > 0 ? sessions.items[0].handle.pid : 0;
}

Test(ssh, the_process_is_the_one_that_the_user_cannot_forge) {
	AUTO(sessions_clear) UserSessions sessions = {};

	simulate_login((Simulated){ .ppid = LISTENER, .exe = "/usr/lib/openssh/sshd-session" }, 22);
	cr_assert_eq(ssh_sessions_find(LISTENER, &sessions, NULL), 0);
	cr_assert_eq(sessions.count, 1);
	cr_expect_eq(sessions.items[0].handle.pid, 20);
	cr_expect_str_eq(sessions.items[0].terminal, "pts/4000");
	cr_expect_str_eq(sessions.items[0].exe, "/usr/lib/openssh/sshd-session");
}

Test(ssh, a_connection_outlives_its_listener) {
	simulate_login((Simulated){ .ppid = 1, .exe = SSHD }, 22);
	cr_expect_eq(find_server(LISTENER), 20);
}

Test(ssh, a_connection_to_another_port_is_another_servers) {
	simulate_login((Simulated){ .ppid = 1, .exe = SSHD }, 2222);
	cr_expect_eq(find_server(LISTENER), 0);
}

Test(ssh, so_is_one_to_another_address) {
	SIMULATE(.pid = 11, .exe = SSHD);
	simulate_socket_at(11, "tcp", "0200007F", 2222, SOCKET_LISTENING, LISTENING + 1);
	simulate_login((Simulated){ .ppid = 1, .exe = SSHD }, 2222);
	cr_expect_eq(find_server(11), 0);
}

Test(ssh, another_users_process_serves_none) {
	simulate_login((Simulated){ .ppid = LISTENER, .exe = SSHD, .uid = ANN }, 22);
	cr_expect_eq(find_server(LISTENER), 0);
}

Test(ssh, nor_does_another_program) {
	simulate_login((Simulated){ .ppid = LISTENER, .exe = "/usr/sbin/not-sshd" }, 22);
	cr_expect_eq(find_server(LISTENER), 0);
}

Test(ssh, nor_does_whatever_listens) {
	simulate_login((Simulated){ .ppid = LISTENER, .exe = SSHD }, 22);
	simulate_link(20, "fd/3", "socket:[100]");
	cr_expect_eq(find_server(LISTENER), 0);
	cr_expect_eq(find_server(20), 0);
}

Test(ssh, a_service_that_is_no_ssh_server_has_none) {
	simulate_login((Simulated){ .ppid = LISTENER, .exe = SSHD }, 22);
	SIMULATE(.pid = LISTENER, .exe = "/usr/sbin/inetd");
	cr_expect_eq(find_server(LISTENER), 0);
	cr_expect_eq(find_server(999), 0);
}

Test(ssh, a_replaced_program_is_listed_without_an_executable) {
	AUTO(sessions_clear) UserSessions sessions = {};

	simulate_login((Simulated){ .ppid = LISTENER, .exe = SSHD " (deleted)" }, 22);
	cr_assert_eq(ssh_sessions_find(LISTENER, &sessions, NULL), 0);
	cr_assert_eq(sessions.count, 1);
	cr_expect_str_empty(sessions.items[0].exe);
}
