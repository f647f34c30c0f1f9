#include "monit/includes.h"

#include <sys/stat.h>
#include <unistd.h>

#include "fixture.h"

Test(includes, stand_in_place_and_keep_their_own_lines) {
	test_write("conf.d/a", "check file a path /a\n include tests");
	test_write("conf.d/b b", "check file b path /b\n include \"tests\"");
	test_write("conf.d/a~", "check file backup path /a");
	test_write("conf.d/.hidden", "check file hidden path /a");
	test_write("conf.d/directory/c", "check file c path /c");
	test_write("tests", "\nif size > 1 then unmonitor");
	const Translation *translation = import(FORMAT("include %s/*", test_path("conf.d")));

	cr_expect_eq(json_array_size(translation->watches), 2);
	expect_value(translation, "watches/b/check/size", "{'op': '>', 'value': 1}");
	expect_contains(untranslated(translation), FORMAT("%s:2: a: if size", test_path("tests")));
	expect_contains(untranslated(translation), FORMAT("%s:2: b: if size", test_path("tests")));
}

Test(includes, what_is_passed_over_is_listed) {
	test_write("loop", "check system a\ninclude monitrc");
	cr_assert_eq(symlink("gone", test_path("link")), 0);
	const char *list = untranslated(import("include none/*\ninclude link\ninclude loop"));

	expect_contains(list, "monitrc:1: include none/*\n    not translated: no file matches");
	expect_contains(list, "link is a link to nothing");
	expect_contains(list, "loop:2: include monitrc\n");
	expect_contains(list, "monitrc would include itself");
}

Test(includes, an_error_names_the_included_file) {
	test_write("bad", "\n\nnonsense");
	cr_expect_null(try_import("include bad"));
	expect_contains(import_error(), FORMAT("%s:3: expected", test_path("bad")));

	cr_assert_eq(mkfifo(test_path("fifo"), 0600), 0);
	cr_expect_null(try_import("\ninclude fifo"));
	expect_contains(import_error(),
			FORMAT("monitrc:2: cannot read %s: it is not a regular", test_path("fifo")));

	cr_assert_eq(truncate(test_write("nul", "\n"), 2), 0);
	cr_expect_null(try_import("include nul"));
	expect_contains(import_error(), "nul:2: there is a NUL byte");
}

Test(includes, depth_number_size_and_globs_are_bounded) {
	for (int i = 1; i <= MONIT_DEPTH_MAX; i++)
		test_write(FORMAT("level%d", i), FORMAT("include level%d", i + 1));
	cr_expect(try_import("include level1"));
	test_write(FORMAT("level%d", MONIT_DEPTH_MAX + 1), "");
	cr_expect_null(try_import("include level1"));
	expect_contains(import_error(), "level16:1: includes are nested more than 16 deep");

	test_write("empty", "");
	cr_expect(try_import(repeat("include empty\n", MONIT_FILES_MAX)));
	cr_expect_null(try_import(repeat("include empty\n", MONIT_FILES_MAX + 1)));
	expect_contains(import_error(), "more than 1,024 files");

	test_write("large", repeat("#", MONIT_SIZE_MAX / 2));
	cr_expect_null(try_import("include large\ninclude large"));
	expect_contains(import_error(), "monitrc:2: with ");

	for (int i = 0; i < 20; i++)
		test_write(FORMAT("wide/%d/file", i), "");
	cr_expect_null(try_import("include wide/*/../*/../*/../*/../*/../*/none"));
	expect_contains(import_error(), "monitrc:1: the includes search more than");
}
