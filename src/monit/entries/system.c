/* `check system`: a watch for each of the host's resources. */

#include "base/text.h"
#include "monit/reaction.h"

static bool read_load(Test *test) {
	static const Pair spans[] = { { "load1", "1min" }, { "load5", "5min" }, { "load15", "15min" } };
	const char *key = spans[0].name;
	Amount amount;

	for (size_t i = 0; i < COUNT(spans); i++)
		if (words_take(&test->words, spans[i].value))
			key = spans[i].name;

	bool is_per_cpu = words_take(&test->words, "core");
	if (!words_take_amount(&test->words, &amount))
		return false;
	map_set_comparison(map_at(test_begin_check(test, key, "load"), key), &amount);
	if (is_per_cpu)
		map_set_boolean(test->check, "per_cpu", true);
	return true;
}

static bool read_cpu(Test *test) {
	Amount amount;

	if (!words_take_amount(&test->words, &amount) || amount.unit != AMOUNT_PERCENT)
		return test_give_up(test,
				    "no watch has the kinds of CPU time; a 'pressure' watch comes closest");
	map_set_comparison(map_at(test_begin_check(test, "cpu", "load"), "load1"),
			   &(Amount){ amount.op, amount.value / 100 });
	map_set_boolean(test->check, "per_cpu", true);
	remark(test->translation, test->statement,
	       "the load per CPU stands in for their use, and also counts tasks that wait for a disk");
	return true;
}

/* `count_key` may be NULL. */
static bool read_use(Test *test, const char *type, const char *count_key) {
	Amount amount;

	if (!words_take_amount(&test->words, &amount) ||
	    (amount.unit != AMOUNT_PERCENT && !(amount.unit == AMOUNT_PLAIN && count_key)))
		return test_give_up(test, "Sermo does not measure it in that unit; give a percentage");

	json_t *check = test_begin_check(test, type, type);
	if (streq(type, "swap"))
		map_set_text(check, "metric", "usage");
	map_set_comparison(map_at(check, amount.unit == AMOUNT_PERCENT ? "used_pct" : count_key), &amount);
	return true;
}

static bool read_test(Test *test) {
	Words *words = &test->words;

	if (words_take(words, "loadavg"))
		return read_load(test);
	if (words_take(words, "cpu"))
		return read_cpu(test);
	if (words_take(words, "mem|memory"))
		return read_use(test, "memory", NULL);
	if (words_take(words, "swap"))
		return read_use(test, "swap", NULL);
	return words_take(words, "filedescriptors") && read_use(test, "fds", "allocated");
}

const EntryType monit_system = { "system", .read_test = read_test };
