#include "support.h"

static bool same_values(const Node *a, const Node *b) {
	AUTO(buffer_clear) Buffer left = {};
	AUTO(buffer_clear) Buffer right = {};

	node_encode(a, &left);
	node_encode(b, &right);
	return left.size == right.size && memcmp(left.data, right.data, left.size) == 0;
}

Test(node, mappings_merge_and_anything_else_is_replaced) {
	static const struct {
		const char *lower;
		const char *upper;
		const char *want;
	} rows[] = {
		{ "{a: 1, b: 1}", "{b: 2, c: 2}", "{a: 1, b: 2, c: 2}" },
		{ "a: {b: {c: 1, d: 1}}", "a: {b: {d: 2}}", "a: {b: {c: 1, d: 2}}" },
		{ "a: {b: 1}", "a: {}", "a: {b: 1}" },
		{ "a: [1, 2]", "a: [3]", "a: [3]" },
		{ "a: {b: 1}", "a: null", "a: null" },
		{ "a: 1", "a: {b: 2}", "a: {b: 2}" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		const Node *lower = test_yaml(rows[i].lower);
		const Node *merged = node_merge(test_arena(), lower, test_yaml(rows[i].upper));
		cr_expect(same_values(merged, test_yaml(rows[i].want)), "row %zu", i);
		cr_expect(same_values(lower, test_yaml(rows[i].lower)), "row %zu changed its source", i);
	}
}

Test(node, a_merged_value_knows_its_line_and_path) {
	const Node *merged =
		node_merge(test_arena(), test_yaml("a:\n  b:\n  - x\n  - y"), test_yaml("a: {c: 1}"));
	const Node *item = node_get(node_get(merged, "a"), "b")->last;
	AUTO_FREE char *path = node_path(item);

	cr_expect_str_eq(path, "a.b[1]");
	cr_expect_eq(item->at.line, 4);
}

Test(node, survives_the_wire) {
	const Node *document = test_yaml("{a: [1, '1', null, {}], b: {c: ''}}");
	AUTO(buffer_clear) Buffer message = {};

	node_encode(document, &message);
	cr_expect(same_values(node_decode(test_arena(), &(Wire){ message.data, message.size }), document));
}
