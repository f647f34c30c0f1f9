#include "setup/literal.h"
#include "support.h"

Test(literal, any_possible_text_reads_back_as_itself) {
	static const char *const texts[] = {
		"/usr/bin/a",
		"a: b #c",
		"- x",
		"\"q\" 'r' \\n",
		"{a, b}",
		"[x]",
		"*alias",
		"&anchor",
		"!tag",
		"null",
		"~",
		"yes",
		"Off",
		" edges ",
		"@at",
		"%percent",
		"a$b {c}",
		"naïve 日本",
		"foo@a\\x2db.service",
		"| >",
	};

	for (size_t i = 0; i < COUNT(texts); i++) {
		const char *scalar = literal(test_arena(), texts[i]);
		const Node *tree =
			test_yaml(FORMAT("block: %s\nflow: {key: %s, after: 1}\n", scalar, scalar));

		cr_expect_str_eq(node_get_text(tree, "block"), texts[i]);
		cr_expect_str_eq(node_get_text(node_get(tree, "flow"), "key"), texts[i]);
	}
}

Test(literal, refuses_what_would_be_substituted_or_break_a_line) {
	static const char *const texts[] = {
		"", "/srv/${env:SECRET}", "a\nforce_kill: true", "\033[2J", "\xff", "a\u2028b"
	};

	for (size_t i = 0; i < COUNT(texts); i++)
		cr_expect_not(literal_is_possible(texts[i]), "row %zu", i);
}

Test(literal, names_are_plain_file_names) {
	static const char *const rows[][2] = {
		{ "storage-/srv/my data", "storage-srv-my-data" },
		{ "net-eth0.100", "net-eth0.100" },
		{ "postgresql@15-main", "postgresql-15-main" },
		{ "../../etc/passwd", "etc-passwd" },
		{ ".#a.dpkg-old", "a-dpkg-old" },
		{ "日本", "" },
	};

	for (size_t i = 0; i < COUNT(rows); i++)
		cr_expect_str_eq(literal_name(test_arena(), rows[i][0]), rows[i][1]);
	cr_expect_null(name_problem(literal_name(test_arena(), repeat("long/", 100))));
	cr_expect_null(name_problem(literal_name(test_arena(), repeat("x", 500))));
}
