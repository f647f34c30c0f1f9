/* `check host`: a watch for each ping and port. */

#include "base/text.h"
#include "monit/connection.h"
#include "monit/reaction.h"

static bool take_ping_option(Test *test) {
	Words *words = &test->words;

	if (words_take(words, "count")) {
		map_set_integer(test->check, "count", words_take_count(words));
	} else if (words_take(words, "timeout")) {
		map_set_duration(test->check, "timeout", words_take_duration(words));
	} else if (words_take(words, "address")) {
		map_set_text(test->check, "interface", words_take_value(words) ?: "");
	} else if (words_take(words, "size")) {
		words_take_count(words);
		remark(test->translation, test->statement, "the size of a ping is fixed");
	} else if (words_take(words, "responsetime")) {
		words_take_operator(words);
		words_take_duration(words);
		remark(test->translation, test->statement,
		       "its response time is not judged; see the metric 'latency'");
	} else {
		return words_take(words, "type|echo");
	}
	return true;
}

static bool read_test(Test *test) {
	const char *address = entry_option(test->entry, "address") ?: "";

	if (is_connection_test(&test->words))
		return read_connection_test(test, address);

	bool must_be_down = words_take(&test->words, "succeeded");
	if (!must_be_down && !words_take(&test->words, "failed"))
		return false;
	if (words_take(&test->words, "ping6") || strchr(address, ':'))
		return test_give_up(test, "Sermo pings only over IPv4");
	if (!words_take(&test->words, "ping|ping4|icmp"))
		return false;

	json_t *check = test_begin_check(test, "ping", "icmp");
	map_set_text(check, "host", address);
	map_set_text(check, "metric", "state");
	map_set_text(check, "expect", must_be_down ? "up" : "down");
	while (take_ping_option(test))
		continue;
	return true;
}

const EntryType monit_host = { "host", .read_test = read_test };
