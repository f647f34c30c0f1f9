/* `check network`: watches of an interface. */

#include "monit/reaction.h"

static bool begin(Translation *translation, Entry *entry) {
	return entry_option(entry, "interface") ||
	       give_up(translation, entry->head, "Sermo knows an interface by its name, not by an address");
}

static json_t *begin_net_check(Test *test, const char *name, const char *metric) {
	json_t *check = test_begin_check(test, name, "net");

	map_set_text(check, "interface", entry_option(test->entry, "interface"));
	map_set_text(check, "metric", metric);
	return check;
}

static bool watch_state(Test *test, const char *unwanted) {
	map_set_text(begin_net_check(test, NULL, "state"), "expect", unwanted);
	test->entry->has_existence_test = true;
	return true;
}

static bool read_test(Test *test) {
	Words *words = &test->words;

	if (words_take(words, "changed") && words_take(words, "link")) {
		map_set_text(begin_net_check(test, "link", "speed"), "on", "change");
		test->is_change = true;
		remark(test->translation, test->statement, "it notices a change of speed, but not of duplex");
		return true;
	}
	if (words_take(words, "failed") && words_take(words, "link"))
		return watch_state(test, "down");
	if (words_take(words, "link") && words_start_with(words, "up|down"))
		return watch_state(test, is_one_of(words_take_value(words), "up") ? "up" : "down");
	if (words_start_with(words, "saturation|upload|download|total"))
		return test_give_up(test, "Sermo does not measure a link's traffic");
	return false;
}

static void finish(Translation *translation, Entry *entry) {
	Test test = test_of(translation, entry, entry->head);

	if (entry->has_existence_test)
		return;
	watch_state(&test, "down");
	add_implicit_test(&test, DEED_ALERT);
}

const EntryType monit_network = { "network", begin, read_test, finish };
