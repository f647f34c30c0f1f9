#include "session/multiplexed.h"

#include <sys/stat.h>
#include <unistd.h>

#include "support.h"

#define WORK "$3 1 99 1700000000 1700000001 1700000002 my work\n"

/* It lists the file "sessions". Any other command leaves the file "told", and runs `obey`. */
static Multiplexer mock_tmux(const char *sessions, const char *obey) {
	const char *script = FORMAT(
		"#!/bin/sh\ncd %s\ncase $2 in list-sessions) cat sessions;; *) touch told; %s;; esac\n",
		test_path("."), obey);
	const char *binary = test_write("tmux", script);

	test_write("sessions", sessions);
	cr_assert_eq(chmod(binary, 0755), 0);
	return (Multiplexer){ MULTIPLEXER_TMUX, binary, FORMAT("%u", getuid()) };
}

static UserSession find_only(const Multiplexer *tmux) {
	AUTO(sessions_clear) UserSessions sessions = {};

	cr_assert_eq(multiplexed_sessions_find(tmux, MINUTE, &sessions, NULL), 0);
	cr_assert_eq(sessions.count, 1);
	return sessions.items[0];
}

Test(multiplexed, a_session_is_closed) {
	const Multiplexer tmux = mock_tmux(WORK, ": >sessions");
	const UserSession wanted = find_only(&tmux);
	UserSession closed;

	cr_expect_str_eq(wanted.name, "my work");
	cr_expect(wanted.is_attached && wanted.active_at == 1700000002 * SECOND);
	cr_expect_eq(multiplexed_session_close(&tmux, &wanted, MINUTE, &closed, NULL), 0);
	cr_expect(find_only(&tmux).is_empty_server);
}

Test(multiplexed, any_other_is_left_alone) {
	static const char *const rows[][2] = {
		{ WORK, "$4 1 99 1700000000 1700000001 1700000002 my work\n" },
		{ WORK, "$3 1 98 1700000000 1700000001 1700000002 my work\n" },
		{ WORK, "$3 1 99 1700000009 1700000001 1700000002 my work\n" },
		{ WORK, "$3 1 99 1700000000 1700000001 1700000002 renamed\n" },
		{ WORK, "" },
		{ "", WORK },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		const Multiplexer tmux = mock_tmux(rows[i][0], "true");
		const UserSession wanted = find_only(&tmux);
		UserSession closed;

		test_write("sessions", rows[i][1]);
		cr_expect_eq(multiplexed_session_close(&tmux, &wanted, MINUTE, &closed, NULL), -ESRCH,
			     "row %zu", i);
		cr_expect_neq(access(test_path("told"), F_OK), 0, "row %zu", i);
	}
}

Test(multiplexed, its_word_is_not_enough) {
	const Multiplexer tmux = mock_tmux(WORK, "true");
	const UserSession wanted = find_only(&tmux);
	UserSession closed;
	Error error;

	cr_expect_lt(multiplexed_session_close(&tmux, &wanted, 2 * SECOND, &closed, &error), 0);
	expect_contains(error.message, "tmux session 3 of");
	expect_contains(error.message, "is still there");
}

Test(multiplexed, a_name_is_sanitised_and_bounded) {
	const Multiplexer tmux = mock_tmux(FORMAT("$0 0 1 1 1 1 \033[2J%s\n", repeat("é", 500)), "true");
	const UserSession session = find_only(&tmux);

	cr_expect_null(strchr(session.name, '\033'));
	expect_contains(session.name, "é…");
}
