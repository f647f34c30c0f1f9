/* `check program`: a `command` check for each test. */

#include "base/text.h"
#include "check/threshold.h"
#include "monit/command.h"
#include "monit/connection.h"
#include "monit/reaction.h"

#define STATUS_MAX 255

static Strings command_of(Translation *translation, const Entry *entry) {
	return command_split(translation->arena, entry_option(entry, "path") ?: "");
}

static bool begin(Translation *translation, Entry *entry) {
	const Strings argv = command_of(translation, entry);
	const char *objection = argv.count > 0 ? command_objection(&argv) : "expected a path";

	if (objection)
		return give_up(translation, entry->head, "%s", objection);
	if (entry_option(entry, "gid"))
		remark(translation, entry->head, "it runs in the groups of its user");
	return true;
}

static json_t *begin_command_check(Test *test) {
	Translation *translation = test->translation;
	Entry *entry = test->entry;
	const Strings argv = command_of(translation, entry);
	const Token seconds = { .text = entry_option(entry, "timeout") ?: "" };
	json_t *check = test_begin_check(test, NULL, "command");

	/* Once, so that its secrets have one name. */
	if (!entry->command)
		map_set_command(translation, entry->head, entry->command = new_map(translation), &argv);
	json_object_update(check, entry->command);
	if (entry_option(entry, "uid"))
		map_set_text(check, "user", entry_option(entry, "uid"));
	map_set_duration(check, "timeout",
			 words_take_duration(&(Words){ &seconds, 1 }) ?: translation->program_timeout);
	if (entry->n_tests > 0)
		remark(translation, test->statement,
		       "the program runs once more in each cycle, for this test");
	return check;
}

static bool read_status(Test *test) {
	const char *op = words_take_operator(&test->words);
	const Predicate fails = { .op = table_index(predicate_operator_names, op),
				  .value = (double)words_take_count(&test->words) };
	json_t *passing = new_list(test->translation);

	if (fails.value < 0)
		return false;
	for (int status = 0; status <= STATUS_MAX; status++)
		if (!predicate_holds(&fails, status))
			json_array_append_new(passing, json_integer(status));
	json_object_set(begin_command_check(test), "expect_exit",
			json_array_size(passing) == 1 ? json_array_get(passing, 0) : passing);
	return true;
}

static bool read_content(Test *test, bool is_change) {
	bool must_match = streq(words_take_operator(&test->words), "!=");
	const char *pattern = is_change ? "" : words_take_value(&test->words);

	if (!pattern)
		return false;

	json_t *check = begin_command_check(test);
	if (is_change)
		map_set_boolean(check, "on_change", true);
	else
		map_set_pattern(test->translation, map_at(check, "expect_stdout"), pattern, must_match);
	test->is_change = is_change;
	remark(test->translation, test->statement,
	       "only stdout is read, and a status other than 0 fails too");
	return true;
}

static bool read_test(Test *test) {
	bool is_change = words_take(&test->words, "changed");

	if (words_take(&test->words, "content"))
		return read_content(test, is_change);
	return !is_change && words_take(&test->words, "status") && read_status(test);
}

const EntryType monit_program = { "program", begin, read_test };
