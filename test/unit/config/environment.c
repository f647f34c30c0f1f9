#include "config/environment.h"

#include <stdio.h>
#include <sys/stat.h>

#include "support.h"

static Environment environment;

static void forget(void) {
	environment_clear(&environment);
}

TestSuite(environment, .fini = forget);

static void load_file(const char *path, bool root_only) {
	const Source source = { test_arena(), test_parser()->issues, root_only };

	forget();
	environment_load(&environment, &source, path);
}

static void load(const char *text) {
	const char *path = test_write("sermo.env", text);

	chmod(path, 0600);
	load_file(path, false);
}

Test(environment, values_are_read_as_systemd_reads_them) {
	static const char *const rows[][2] = {
		{ "P=a: b #c$d\n", "a: b #c$d" },
		{ "  P = a  b \t\n", "a  b" },
		{ "P=", "" },
		{ "P==a=", "=a=" },
		{ "P=it's \"so\"", "it's \"so\"" },
		{ "P=a\\\\b\\c\\ ", "a\\bc " },
		{ "P=a\\\nb", "ab" },
		{ "P=a\\", "a" },
		{ "P=' a\\n\"\n# b '", " a\\n\"\n# b " },
		{ "P=\"\\\" \\\\ \\$ \\` \\n \\\nb\"", "\" \\ $ ` \\n b" },
		{ "P='a' \"b\"c", "abc" },
		{ "P=old\nP=new", "new" },
		{ "# P=no\n\n ; P='no\nP=yes\n#", "yes" },
		{ "\xef\xbb\xbfP=a\r\n\r\nQ=b\r\n", "a" },
		{ "P=\"a\r\nb\"\r\n", "a\nb" },
		{ "P=a\\\r\nb\r", "ab" },
		{ "P=\xff${Q}", "\xff${Q}" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		load(rows[i][0]);
		cr_expect_eq(test_parser()->issues->count, 0, "row %zu: %s", i, test_errors());
		cr_expect_str_eq(environment_get(&environment, "P") ?: "(unset)", rows[i][1], "row %zu", i);
	}
}

Test(environment, a_mistake_is_named_by_its_line_and_never_quoted) {
	static const char *const rows[][2] = {
		{ "A=1\nhunter2\n", "sermo.env:2: expected NAME=VALUE" },
		{ "A='\n'\r\n=hunter2", "sermo.env:3: expected NAME=VALUE" },
		{ "2hunter2=", "sermo.env:1: expected NAME=VALUE" },
		{ "P: hunter2", "sermo.env:1: expected NAME=VALUE" },
		{ "export P=hunter2", "leave out 'export'" },
		{ "\nP='hunter2\nQ=1\n", "sermo.env:2: a quote is never closed" },
		{ "P=\"hunter2\\", "sermo.env:1: a quote is never closed" },
		{ "P='hunter2' # redis", "sermo.env:1: a comment needs a line of its own" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		load(rows[i][0]);
		const char *errors = test_errors();
		expect_contains(errors, rows[i][1]);
		cr_expect_null(strstr(errors, "hunter2"), "%s", errors);
	}
}

Test(environment, utf_16_is_refused) {
	static const char text[] = "P\0=\0a\0";
	const char *path = test_write("sermo.env", "");
	FILE *file = fopen(path, "we");

	cr_assert(file && fwrite(text, sizeof text, 1, file) == 1 && fclose(file) == 0);
	load_file(path, false);
	expect_contains(test_errors(), "save it as UTF-8");
}

Test(environment, the_file_wins_over_the_environment_and_stays_out_of_it) {
	setenv("BOTH", "process", true);
	setenv("PROCESS", "process", true);
	load("BOTH=file\nFILE=file");

	cr_expect_str_eq(environment_get(&environment, "BOTH"), "file");
	cr_expect_str_eq(environment_get(&environment, "PROCESS"), "process");
	cr_expect_str_eq(environment_get(NULL, "BOTH"), "process");
	cr_expect_null(environment_get(NULL, "FILE"));
}

Test(environment, others_should_not_read_the_file_and_must_not_write_it) {
	const Issues *issues = test_parser()->issues;
	const char *path = test_write("sermo.env", "P=a");

	load_file(test_path("missing.env"), false);
	chmod(path, 0640);
	load_file(path, false);
	cr_expect_eq(issues->count, 0);

	chmod(path, 0644);
	load_file(path, false);
	cr_assert(issues->count == 1 && issues->n_errors == 0);
	expect_contains(issues->items[0].text, "sermo.env: warning: every user can read");

	chmod(path, 0620);
	load_file(path, true);
	expect_contains(test_errors(), "sermo.env: refused");
	cr_expect_null(environment_get(&environment, "P"));
}
