#include "base/text.h"
#include "support.h"

typedef struct Inner {
	const char *name;
	usec_t wait;
} Inner;

typedef struct Sample {
	bool flag;
	int64_t count;
	int64_t port;
	int64_t pin;
	usec_t timeout;
	usec_t delay;
	unsigned colour;
	const char *user;
	const char *file;
	const Regex *match;
	Strings names;
	Strings command;
	Pairs env;
	Inner inner;
} Sample;

static const char *const colours[] = { "", "red", "green", NULL };

static const Field inner_fields[] = {
	{ FIELD(Inner, name, string), .required = true },
	{ FIELD(Inner, wait, duration), .fallback = "3s" },
	{},
};

static const Field fields[] = {
	{ FIELD(Sample, flag, boolean) },
	{ FIELD(Sample, count, integer), .min = 2, .max = 5, .fallback = "3" },
	{ FIELD(Sample, port, port) },
	{ FIELD(Sample, pin, integer), .secret = true },
	{ FIELD(Sample, timeout, duration) },
	{ FIELD(Sample, delay, delay) },
	{ FIELD(Sample, colour, choice), .choices = colours },
	{ FIELD(Sample, user, string) },
	{ FIELD(Sample, file, path) },
	{ FIELD(Sample, match, regex) },
	{ FIELD(Sample, names, strings) },
	{ FIELD(Sample, command, argv) },
	{ FIELD(Sample, env, pairs) },
	{ FIELD_NESTED(Sample, inner, inner_fields) },
	{},
};

static Sample parse(const char *text) {
	Sample sample = {};

	cr_assert(fields_parse(test_parser(), test_yaml(text), fields, &sample), "%s", test_errors());
	return sample;
}

static const char *errors_in(const char *text) {
	cr_expect_not(fields_parse(test_parser(), test_yaml(text), fields, &(Sample){}), "%s", text);
	return test_errors();
}

Test(field, absent_keys_get_their_fallbacks) {
	cr_expect_eq(parse("").count, 3);
	cr_expect_eq(parse("").inner.wait, 3 * SECOND);
	cr_expect_eq(parse("inner: {name: a}").inner.wait, 3 * SECOND);
}

Test(field, a_table_that_is_read_elsewhere_writes_nothing_here) {
	static const Field outer[] = { { FIELD_ELSEWHERE("inner"), .fields = inner_fields }, {} };
	Inner bystander = {};

	cr_assert(fields_parse(test_parser(), test_yaml(""), outer, &bystander));
	cr_expect_eq(bystander.wait, 0);
}

Test(field, a_scalar_becomes_what_its_key_expects) {
	cr_expect(parse("flag: TRUE").flag && parse("flag: Yes").flag && parse("flag: 'on'").flag);
	cr_expect_not(parse("flag: false").flag || parse("flag: NO").flag || parse("flag: off").flag);
	cr_expect(parse("count: 2").count == 2 && parse("count: '5'").count == 5);
	cr_expect(parse("port: 1").port == 1 && parse("port: 65535").port == 65535);
	cr_expect(parse("timeout: 1us").timeout == 1 && parse("delay: 0").delay == 0);
	cr_expect_eq(parse("colour: green").colour, 2);
	cr_expect_str_eq(parse("user: 007").user, "007");
	cr_expect(parse("names: a").names.count == 1 && parse("names: [a, b]").names.count == 2);
	cr_expect_null(parse("command: [a, b]").command.items[2]);
}

Test(field, extension_keys_are_ignored_unless_keys_are_data) {
	cr_expect_eq(parse("{x-note: [1], env: {x-id: 1}}").env.count, 1);
}

Test(field, a_bad_value_is_refused_with_its_path) {
	static const char *const rows[][2] = {
		{ "flag: 1", "flag: expected true or false; found '1'" },
		{ "flag:", "flag: expected a single value, found nothing" },
		{ "count: 1", "count: expected a whole number from 2 to 5" },
		{ "count: 6", "count: expected a whole number from 2 to 5" },
		{ "port: 0", "from 1 to 65535" },
		{ "port: 65536", "from 1 to 65535" },
		{ "timeout: 0", "above zero" },
		{ "timeout: 30", "needs a unit" },
		{ "colour: ''", "expected one of red, green" },
		{ "user: ''", "user: the value is empty" },
		{ "file: run/x", "expected an absolute path" },
		{ "match: (", "invalid regular expression" },
		{ "names: [a, [b]]", "names[1]: expected a single value" },
		{ "command: ls -l", "nothing runs through a shell" },
		{ "command: []", "expected a list of the program" },
		{ "command: [ls, '']", "command[1]: the value is empty" },
		{ "env: {A: [1]}", "env.A: expected a single value" },
		{ "inner: 1", "inner: expected a mapping" },
		{ "inner: {}", "inner: the key 'name' is required" },
		{ "zzzzzz: 1", "the nearest valid one is" },
	};

	for (size_t i = 0; i < COUNT(rows); i++)
		expect_contains(errors_in(rows[i][0]), rows[i][1]);
}

Test(field, one_parse_reports_every_mistake) {
	const char *errors = errors_in("prot: 1\ncount: 9\ninner:\n  name: a\n  wiat: 1s");

	expect_contains(errors, "test.yml:1: prot: unknown key 'prot'; did you mean 'port'?");
	expect_contains(errors, "test.yml:2: count: ");
	expect_contains(errors, "test.yml:5: inner.wiat: unknown key 'wiat'; did you mean 'wait'?");
}

Test(field, a_secret_is_collected_and_never_repeated) {
	Parser parser = *test_parser();
	Strings secrets = {};

	cr_expect_null(strstr(errors_in("pin: hunter2"), "hunter2"));
	parser.secrets = &secrets;
	cr_assert(fields_parse(&parser, test_yaml("{pin: 1234, user: a}"), fields, &(Sample){}));
	cr_expect(secrets.count == 1 && streq(secrets.items[0], "1234"));
}

Test(field, a_name_is_safe_as_a_file_name) {
	const char *const good[] = { "a", "...", "postgresql@15-main", "café", repeat("a", 120) };
	const char *const bad[] = { "", ".", "..", "a/b", "a\\b", "a\nb", "\xff", repeat("a", 121) };

	for (size_t i = 0; i < COUNT(good); i++)
		cr_expect_null(name_problem(good[i]), "%s", good[i]);
	for (size_t i = 0; i < COUNT(bad); i++)
		cr_expect_not_null(name_problem(bad[i]), "row %zu", i);
}
