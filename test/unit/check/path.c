#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fixture.h"

static void make_tree(void) {
	test_write("plain", "text");
	test_write("empty", "");
	test_write("directory/inner", "");
	cr_assert_eq(chmod(test_write("program", ""), 0610), 0);
	cr_assert_eq(mknod(test_path("socket"), S_IFSOCK | 0600, 0), 0);
	cr_assert_eq(mkfifo(test_path("fifo"), 0600), 0);
	cr_assert_eq(symlink("plain", test_path("link")), 0);
	cr_assert_eq(symlink("missing", test_path("dangling")), 0);
	cr_assert_eq(mkdir(test_path("locked"), 0), 0);
	obey_permissions();
}

Test(path, each_type_wants_its_own_kind, .init = make_tree) {
	static const struct {
		const char *keys;
		const char *name;
		CheckStatus status;
		const char *message;
	} rows[] = {
		{ "binary", "program", CHECK_OK, "is executable" },
		{ "binary", "plain", CHECK_NOT_OK, "is not executable" },
		{ "binary", "directory", CHECK_NOT_OK, "is a directory" },
		{ "file", "empty", CHECK_OK, "is a regular file" },
		{ "file", "link", CHECK_OK, "is a regular file" },
		{ "file", "fifo", CHECK_NOT_OK, "is a fifo, not a regular file" },
		{ "file, non_empty: true", "plain", CHECK_OK, "is a regular file" },
		{ "file, non_empty: true", "empty", CHECK_NOT_OK, "is empty" },
		{ "file_exists", "directory", CHECK_OK, "exists" },
		{ "socket", "socket", CHECK_OK, "is a socket" },
		{ "socket", "plain", CHECK_NOT_OK, "is a file, not a socket" },
		{ "pidfile", "fifo", CHECK_NOT_OK, "is not a regular file" },
		{ "pidfile", "socket", CHECK_NOT_OK, "is not a regular file" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		const char *yaml = FORMAT("{type: %s, path: %s}", rows[i].keys, test_path(rows[i].name));
		expect_result(yaml, run_check(yaml), rows[i].status, rows[i].message);
	}
}

Test(path, missing_fails_but_hidden_is_unavailable, .init = make_tree) {
	static const char *const types[] = { "binary", "file", "file_exists", "pidfile", "socket" };
	static const struct {
		const char *name;
		CheckStatus status;
		const char *message;
	} rows[] = {
		{ "missing", CHECK_NOT_OK, "does not exist" },
		{ "dangling", CHECK_NOT_OK, "does not exist" },
		{ "plain/below", CHECK_NOT_OK, "does not exist" },
		{ "locked/inner", CHECK_UNAVAILABLE, "Permission denied" },
	};

	for (size_t type = 0; type < COUNT(types); type++) {
		for (size_t i = 0; i < COUNT(rows); i++) {
			const char *yaml =
				FORMAT("{type: %s, path: %s}", types[type], test_path(rows[i].name));
			expect_result(yaml, run_check(yaml), rows[i].status, rows[i].message);
		}
	}
}

Test(path, one_candidate_is_enough_and_doubt_outweighs_failure, .init = make_tree) {
	static const struct {
		const char *names[2];
		CheckStatus status;
		const char *message;
	} rows[] = {
		{ { "missing", "socket" }, CHECK_OK, "socket is a socket" },
		{ { "locked/inner", "socket" }, CHECK_OK, "socket is a socket" },
		{ { "socket", "locked/inner" }, CHECK_OK, "socket is a socket" },
		{ { "plain", "locked/inner" }, CHECK_UNAVAILABLE, "cannot examine" },
		{ { "locked/inner", "plain" }, CHECK_UNAVAILABLE, "cannot examine" },
		{ { "missing", "plain" }, CHECK_NOT_OK, "not a socket" },
		{ { "missing", "dangling" }, CHECK_NOT_OK, "none of" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		const char *yaml = FORMAT("{type: socket, path: [%s, %s]}", test_path(rows[i].names[0]),
					  test_path(rows[i].names[1]));
		expect_result(yaml, run_check(yaml), rows[i].status, rows[i].message);
	}
}

Test(path, file_reports_its_facts) {
	const char *path = test_write("plain", "text");

	cr_assert_eq(chmod(path, 0640), 0);
	cr_assert_eq(utimensat(AT_FDCWD, path, (struct timespec[]){ { 86400 }, { 86400 } }, 0), 0);

	const CheckResult *result = run_check(FORMAT("{type: file, path: %s}", path));
	expect_datum(result, "path", path);
	expect_datum(result, "kind", "file");
	expect_datum(result, "size", "4");
	expect_datum(result, "mode", "0640");
	expect_datum(result, "modified_at", "1970-01-02T00:00:00Z");
	cr_expect(check_find_datum(result, "owner"));
}
