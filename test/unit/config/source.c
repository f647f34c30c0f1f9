#include "config/source.h"

#include <sys/stat.h>
#include <unistd.h>

#include "config/yaml.h"
#include "support.h"

static Source source(bool root_only) {
	return (Source){ test_arena(), test_parser()->issues, root_only };
}

static const char *errors_reading(const char *name, bool root_only) {
	const Source from = source(root_only);

	source_read(&from, test_path(name));
	return test_errors();
}

Test(source, reads_only_regular_files_up_to_4_mib) {
	test_write("full.yml", FORMAT("#%s", repeat("x", YAML_SIZE_MAX - 1)));
	test_write("over.yml", FORMAT("#%s", repeat("x", YAML_SIZE_MAX)));
	cr_assert_eq(mkfifo(test_path("fifo.yml"), 0600), 0);

	cr_expect_str_empty(errors_reading("full.yml", false));
	expect_contains(errors_reading("over.yml", false), "larger than 4 MiB");
	expect_contains(errors_reading("fifo.yml", false), "not a regular file");
	expect_contains(errors_reading("missing.yml", false), "missing.yml: cannot be read");
}

Test(source, lists_yaml_files_in_byte_order_and_then_subdirectories) {
	static const char *const read[] = { "B.yml", "a.yaml", "z.yml", "d/x.yml", "e/x.yml" };
	static const char *const ignored[] = { "a.yml~", ".#a.yml", "a.yml.dpkg-old", "a.yml.rpmnew",
					       "README" };
	const Source from = source(false);
	Strings flat = {};
	Strings deep = {};

	for (size_t i = 0; i < COUNT(read); i++)
		test_write(FORMAT("top/%s", read[i]), "");
	for (size_t i = 0; i < COUNT(ignored); i++)
		test_write(FORMAT("top/%s", ignored[i]), "");
	cr_assert_eq(symlink("..", test_path("top/d/loop")), 0);

	source_list(&from, test_path("missing"), true, &flat);
	source_list(&from, test_path("top"), false, &flat);
	source_list(&from, test_path("top"), true, &deep);
	cr_expect_str_empty(test_errors());
	cr_assert(flat.count == 3 && deep.count == COUNT(read));
	for (size_t i = 0; i < COUNT(read); i++)
		cr_expect_str_eq(deep.items[i], test_path(FORMAT("top/%s", read[i])));
}

Test(source, root_refuses_a_file_of_another_user) {
	const char *path = test_write("a.yml", "");

	if (geteuid() == 0)
		cr_assert_eq(chown(path, 1, 1), 0);
	expect_contains(errors_reading("a.yml", true), "chown root");
	cr_expect_str_empty(errors_reading("a.yml", false));
}

Test(source, root_refuses_what_others_can_write_or_swap) {
	static const struct {
		mode_t file;
		mode_t directory;
		bool safe;
	} rows[] = {
		{ 0644, 0755, true },  { 0664, 0755, false }, { 0646, 0755, false },
		{ 0644, 0775, false }, { 0644, 0757, false }, { 0644, 01777, true },
	};

	if (geteuid() != 0)
		cr_skip_test("only root can make a file that root owns");
	test_write("d/a.yml", "");
	cr_assert_eq(symlink("d/a.yml", test_path("link.yml")), 0);
	for (size_t i = 0; i < COUNT(rows); i++) {
		chmod(test_path("d/a.yml"), rows[i].file);
		chmod(test_path("d"), rows[i].directory);
		cr_expect_eq(!*errors_reading("d/a.yml", true), rows[i].safe, "row %zu", i);
		cr_expect_eq(!*errors_reading("link.yml", true), rows[i].safe, "row %zu, by a link", i);
	}
}
