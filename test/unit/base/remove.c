#include <unistd.h>

#include "base/io.h"
#include "base/remove.h"
#include "base/text.h"
#include "support.h"

static bool exists(const char *name) {
	return access(test_path(name), F_OK) == 0;
}

Test(remove, a_directory_goes_only_if_it_is_empty_or_the_removal_recursive) {
	test_write("tree/branch/leaf", "");

	cr_expect_eq(remove_path(test_path("tree"), false), -ENOTEMPTY);
	cr_expect(exists("tree/branch/leaf"));
	cr_expect_eq(remove_path(test_path("tree"), true), 0);
	cr_expect(!exists("tree"));
	cr_expect_eq(remove_path(test_path("tree"), true), -ENOENT);
}

Test(remove, follows_no_link_above_or_inside_a_tree) {
	test_write("precious/data/table", "");
	test_write("tree/file", "");
	cr_assert_eq(symlink(test_path("precious"), test_path("tree/link")), 0);

	cr_expect_eq(remove_path(test_path("tree/link/data"), true), -ELOOP);
	cr_expect_eq(remove_path(test_path("tree/link/data/table"), false), -ELOOP);
	cr_expect_eq(remove_path(test_path("tree"), true), 0);
	cr_expect(exists("precious/data/table"));
}

Test(remove, a_path_is_judged_in_its_normal_form) {
	static const char *const rows[][2] = {
		{ "/run//a/./b/", "/run/a/b" },   { "/var/run/a", "/run/a" },
		{ "/var/runner", "/var/runner" }, { "//", "/" },
		{ "/run/../etc", NULL },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		AUTO_FREE char *normal = path_normalize(rows[i][0]);
		cr_expect(streq(normal, rows[i][1]), "%s", rows[i][0]);
	}
}
