/* `check file`, `directory` and `fifo`. Sermo notices changes, where Monit can also compare with a value. */

#include "monit/entries/file.h"

#include "base/text.h"
#include "monit/reaction.h"

static json_t *begin_file_check(Test *test, const char *path) {
	map_set_text(test_begin_check(test, NULL, "file"), "path", path);
	return test->check;
}

bool read_ownership_test(Test *test, const char *path) {
	Words rest = test->words;
	bool has_value = words_take(&rest, "failed");

	if (!has_value && !words_take(&rest, "changed"))
		return false;

	bool is_mode = words_take(&rest, "perm|permission|permissions");
	if ((!is_mode && !words_take(&rest, "uid|gid")) || (has_value && !words_take_value(&rest)))
		return false;
	test->words = rest;
	map_set_text(map_at(begin_file_check(test, path), is_mode ? "permissions" : "owner"), "on", "change");
	if (has_value)
		remark(test->translation, test->statement,
		       "it fires on any change of the %s, and expects no value",
		       is_mode ? "permissions" : "owner or group");
	return true;
}

/* Takes the name of a timestamp that follows a change of the content. */
static bool take_timestamp(Test *test) {
	Words *words = &test->words;

	if (words_take(words, "timestamp|time|mtime"))
		return true;
	if (words_start_with(words, "change|ctime"))
		remark(test->translation, test->statement, "it looks at the time of modification");
	return words_take(words, "ctime") ||
	       (words_take(words, "change|modification") && words_take(words, "time"));
}

static bool watch_for_change(Test *test, const char *path) {
	json_t *check = test_begin_check(test, "changed", "config");

	map_set_text(check, "path", path);
	map_set_boolean(check, "on_change", true);
	test->is_change = true;
	return true;
}

static bool read_checksum(Test *test, const char *path) {
	words_take(&test->words, "md5|sha1");
	if (!words_take(&test->words, "checksum"))
		return false;
	if (words_take(&test->words, "expect"))
		words_take_value(&test->words);
	remark(test->translation, test->statement,
	       "there is no checksum: it fires when the size or the time of modification changes");
	return watch_for_change(test, path);
}

static bool read_change(Test *test, const char *path) {
	if (words_take(&test->words, "size")) {
		map_set_text(map_at(begin_file_check(test, path), "size"), "on", "change");
		return true;
	}
	return take_timestamp(test) ? watch_for_change(test, path) : read_checksum(test, path);
}

static bool read_age(Test *test, const char *path) {
	const char *op = words_take_operator(&test->words);
	usec_t age = words_take_duration(&test->words);

	if (op[0] != '>' || age == 0)
		return test_give_up(test, "Sermo can only tell when a file is older than a limit");
	map_set_duration(begin_file_check(test, path), "older_than", age);
	return true;
}

static bool read_size(Test *test, const char *path) {
	Amount amount;

	if (!words_take_amount(&test->words, &amount))
		return false;
	map_set_comparison(map_at(begin_file_check(test, path), "size"), &amount);
	return true;
}

static bool read_existence(Test *test, const char *path, bool must_be_absent) {
	if (must_be_absent) {
		/* Whatever exists has a size. */
		map_set_comparison(map_at(begin_file_check(test, path), "size"), &(Amount){ ">=", 0 });
		map_set_boolean(test->check, "absent_ok", true);
	} else {
		map_set_text(test_begin_check(test, NULL, "file_exists"), "path", path);
	}
	return true;
}

static bool read_test(Test *test) {
	const char *path = entry_option(test->entry, "path");
	int existence = test_take_existence(test);

	if (existence >= 0)
		return read_existence(test, path, existence);
	if (read_ownership_test(test, path))
		return true;
	if (words_take(&test->words, "changed"))
		return read_change(test, path);
	if (words_take(&test->words, "failed"))
		return read_checksum(test, path);
	if (words_take(&test->words, "size"))
		return read_size(test, path);
	if (words_start_with(&test->words, "content|match|not"))
		return test_give_up(
			test, "Sermo does not read the content of files; a 'journal' check reads a log");
	return take_timestamp(test) && read_age(test, path);
}

static bool begin(Translation *translation, Entry *entry) {
	const char *path = entry_option(entry, "path") ?: "";

	return path[0] == '/' || give_up(translation, entry->head, "expected an absolute path");
}

static void finish(Translation *translation, Entry *entry) {
	Test test = test_of(translation, entry, entry->head);

	/* A watch of the type `file` fails without its file anyway. */
	if (entry->has_existence_test || entry->file_watch)
		return;
	read_existence(&test, entry_option(entry, "path"), false);
	add_implicit_test(&test, DEED_ALERT);
}

const EntryType monit_file = { "file|directory|fifo", begin, read_test, finish };
