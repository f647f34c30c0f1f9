#include "config/yaml.h"

#include "base/text.h"
#include "support.h"

static const char *errors_of(const char *text, size_t size) {
	Node *document = yaml_parse(test_arena(), "test.yml", text, size, test_parser()->issues);
	const char *errors = test_errors();

	cr_expect_eq(!document, !is_empty(errors), "%s", errors);
	return errors;
}

static const char *errors_in(const char *text) {
	return errors_of(text, strlen(text));
}

Test(yaml, reads_what_editors_save) {
	static const char *const rows[] = {
		"a: 1\nb: two\n",
		"a: 1\nb: two",
		"\ufeffa: 1\nb: two\n",
		"a: 1\r\nb: two\r\n",
		"--- # start\nb: 'two' # note\na: 1\n...\n",
		"a: &x two\nb: *x\n",
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		const Node *member = node_get(test_yaml(rows[i]), "b");
		cr_expect(streq(member->text, "two") && member->at.line == 2, "row %zu", i);
	}
}

Test(yaml, an_empty_file_is_an_empty_mapping) {
	static const char *const rows[] = { "", "\n", "# nothing\n", "---\n", "\xef\xbb\xbf" };

	for (size_t i = 0; i < COUNT(rows); i++) {
		const Node *document = test_yaml(rows[i]);
		cr_expect(document->kind == NODE_MAP && document->count == 0, "row %zu", i);
	}
}

Test(yaml, scalars_stay_as_written) {
	const Node *document = test_yaml("{a: 0640, b: 1.10, c: no, d: 'null', e: null, f: ~}");

	cr_expect_str_eq(node_get_text(document, "a"), "0640");
	cr_expect_str_eq(node_get_text(document, "b"), "1.10");
	cr_expect_str_eq(node_get_text(document, "c"), "no");
	cr_expect_str_eq(node_get_text(document, "d"), "null");
	cr_expect(node_is(node_get(document, "e"), NODE_NULL) && node_is(node_get(document, "f"), NODE_NULL));
}

Test(yaml, own_keys_beat_merged_ones_and_earlier_sources_beat_later) {
	const Node *map = node_get(
		test_yaml("x: &x {a: x, b: x}\ny: &y {a: y, b: y, c: y}\nm: {<<: [*x, *y], a: own}"), "m");

	cr_expect_eq(map->count, 3);
	cr_expect_str_eq(node_get_text(map, "a"), "own");
	cr_expect_str_eq(node_get_text(map, "b"), "x");
	cr_expect_str_eq(node_get_text(map, "c"), "y");
}

Test(yaml, a_refusal_names_the_line_and_the_cause) {
	static const char *const rows[][2] = {
		{ "a: 1\nb: 2\n'a': 3", "test.yml:3: key 'a' is repeated; it is also on line 1" },
		{ "a:\n  b: {c: 1, c: 1}", "test.yml:2: key 'c' is repeated" },
		{ "a: 1\n---\nb: 2", "test.yml:3: a second document" },
		{ "a: 1\nb: \"x\\0y\"", "test.yml:2: a value holds a NUL" },
		{ "a:\n\tb: 1", "test.yml:2: invalid YAML: this line is indented with a tab" },
		{ "a: 1\nb: caf\xe9 noir\n", "UTF-8" },
		{ "a: [${x}, b]", "needs quotes" },
		{ "a: &loop [*loop]", "test.yml:1: alias *loop" },
		{ "a: &loop\n  <<: *loop", "test.yml:2: alias *loop" },
		{ "a: *nowhere", "alias *nowhere" },
		{ "a: {<<: word}", "<< takes a mapping" },
		{ "a: !secret x", "tags are not supported" },
		{ "a: !include [x]", "tags are not supported" },
		{ "[a]: 1", "a key must be a word" },
		{ "- a", "expected 'key: value' lines" },
		{ "# pasted\na:\u00a01\nb: 2", "test.yml:2: this line has a no-break space" },
		{ "a:\n\u00a0b: 1\n  c: 2", "test.yml:2: this line has a no-break space" },
		{ "name:nginx", "expected 'key: value' lines" },
	};

	for (size_t i = 0; i < COUNT(rows); i++)
		expect_contains(errors_in(rows[i][0]), rows[i][1]);
	expect_contains(errors_of("a: 1\nb: 2\0\nc: 3", 15), "test.yml:2: ");
}

static const char *nested(size_t levels, const char *core) {
	return FORMAT("%s%s%s", repeat("[", levels), core, repeat("]", levels));
}

Test(yaml, nesting_is_limited_also_through_aliases) {
	cr_expect_str_empty(errors_in(FORMAT("a: %s", nested(63, "x"))));
	expect_contains(errors_in(FORMAT("a: %s", nested(64, "x"))), "deeper than 64");
	expect_contains(errors_in(FORMAT("a: %s", nested(100000, "x"))), "deeper than 64");

	cr_expect_str_empty(errors_in(FORMAT("a: &a %s\nb: %s", nested(40, "x"), nested(23, "*a"))));
	expect_contains(errors_in(FORMAT("a: &a %s\nb: %s", nested(40, "x"), nested(24, "*a"))),
			"deeper than 64");
}

Test(yaml, size_is_limited_after_aliases_are_expanded) {
	/* The document and its two keys are 3 nodes, each `a` is 1,000, and `b` itself is 1. */
	const char *start = FORMAT("a: &a [%s]\nb: [%s", repeat("x,", 999), repeat("*a,", 198));

	cr_expect_str_empty(errors_in(FORMAT("%s%s]", start, repeat("x,", 996))));
	expect_contains(errors_in(FORMAT("%s%s]", start, repeat("x,", 997))), "more than 200000 values");

	const char *bomb = "k0: &k0 x\n";
	for (int i = 1; i < 30; i++)
		bomb = FORMAT("%sk%d: &k%d [%s]\n", bomb, i, i, repeat(FORMAT("*k%d,", i - 1), 9));
	expect_contains(errors_in(bomb), "more than 200000 values");
	expect_contains(errors_in(FORMAT("a: &a %s\nb: [%s]", repeat("x", 10000), repeat("*a,", 1000))),
			"more than 8 MiB");
}
