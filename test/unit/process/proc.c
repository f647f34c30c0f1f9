#include "process/proc.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/io.h"
#include "base/text.h"
#include "support.h"

static void use_fake_proc(void) {
	proc_set_root(test_path("proc"));
}

TestSuite(proc, .init = use_fake_proc);

static void add_process(pid_t pid, const char *name, int state, int n_threads) {
	test_write(FORMAT("proc/%d/stat", pid),
		   FORMAT("%d (%s) %c 7 1 1 0 -1 4194560 0 0 0 0 0 0 0 0 20 0 %d 0 5000000000 9 9\n", pid,
			  name, state, n_threads));
	test_write(FORMAT("proc/%d/status", pid), "Name:\tUid: 5\nUid:\t33\t0\t0\t0\nGid:\t44\t0\t0\t0\n");
}

Test(proc, stat_is_counted_from_the_last_parenthesis) {
	static const struct {
		const char *name;
		int state;
		int n_threads;
		bool dead;
	} rows[] = {
		{ "nginx", 'S', 1, false },
		{ "a) Z 1 (b", 'R', 1, false },
		{ "two\nlines", 'T', 1, false },
		{ "", 'D', 1, false },
		{ "zombie", 'Z', 1, true },
		{ "dying", 'X', 1, true },
		{ "first thread ended", 'Z', 2, false },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		ProcessStat stat;
		add_process(10, rows[i].name, rows[i].state, rows[i].n_threads);
		cr_assert_eq(proc_read_stat(10, &stat), 0, "%s", rows[i].name);
		cr_expect(stat.ppid == 7 && stat.handle.start_ticks == 5000000000 &&
				  stat.dead == rows[i].dead,
			  "%s", rows[i].name);
	}
}

Test(proc, garbage_is_doubt_and_not_absence) {
	static const char *const rows[] = { "", "10 nginx S", "10 (nginx)", "10 (nginx) S 7 1 1\n" };
	ProcessTable table;
	ProcessStat stat;

	cr_expect_eq(process_table_read(&table), -ENOENT);
	add_process(9, "good", 'S', 1);
	cr_expect_eq(proc_read_stat(10, &stat), -ESRCH);
	for (size_t i = 0; i < COUNT(rows); i++) {
		test_write("proc/10/stat", rows[i]);
		cr_expect_eq(proc_read_stat(10, &stat), -EBADMSG, "row %zu", i);
		cr_expect_eq(process_table_read(&table), -EBADMSG, "row %zu", i);
	}
}

Test(proc, the_table_has_real_ids_and_only_live_executables) {
	AUTO(process_table_clear) ProcessTable table = {};

	add_process(9, "current", 'S', 1);
	add_process(10, "upgraded", 'S', 1);
	add_process(100, "unresolved", 'S', 1);
	test_write("proc/11/left-while-listed", "");
	test_write("proc/uptime", "");
	cr_assert_eq(symlink("/bin/a", test_path("proc/9/exe")), 0);
	cr_assert_eq(symlink("/bin/a (deleted)", test_path("proc/10/exe")), 0);

	cr_assert(process_table_read(&table) == 0 && table.count == 3);
	const Process *current = process_table_find(&table, 9);
	const Process *upgraded = process_table_find(&table, 10);
	cr_expect(current->uid == 33 && current->gid == 44 && streq(current->exe, "/bin/a"));
	cr_expect(!upgraded->exe && streq(upgraded->exe_previous, "/bin/a"));
	cr_expect_null(process_table_find(&table, 100)->exe);
	cr_expect_null(process_table_find(&table, 11));
}

Test(proc, arguments_lose_their_padding) {
	static const char raw[] = "a b\0\0c\0\0\0";
	AUTO_CLOSE int fd = open(test_write("proc/10/cmdline", ""), O_WRONLY);
	AUTO(strings_clear) Strings arguments = {};

	cr_assert_eq(write_all(fd, raw, sizeof raw), 0);
	cr_assert_eq(proc_read_arguments(10, &arguments), 0);
	AUTO_FREE char *joined = strings_join(&arguments, "|");
	cr_expect_str_eq(joined, "a b||c");
}

Test(proc, an_executable_is_resolved_even_once_it_is_gone) {
	test_write("usr/bin/server", "");
	cr_assert_eq(symlink("usr/bin", test_path("bin")), 0);
	cr_assert_eq(symlink("server", test_path("bin/alias")), 0);

	AUTO_FREE char *present = executable_resolve(test_path("bin/alias"));
	AUTO_FREE char *gone = executable_resolve(test_path("bin/gone"));
	cr_expect(ends_with(present, "/usr/bin/server") && ends_with(gone, "/usr/bin/gone"));
}
