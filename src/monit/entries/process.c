/* `check process`: a service. A name pattern only selects; nothing here gives a right to kill. */

#include "base/text.h"
#include "monit/command.h"
#include "monit/connection.h"
#include "monit/quoting.h"
#include "monit/reaction.h"
#include "monit/service.h"
#include "monit/trial.h"

#define UNIT(unit) (1U << (unit))

typedef struct Resource {
	const char *qualifier; /* a word that comes first, if any */
	const char *keywords;
	const char *metric;
	unsigned units;
	const char *difference;
} Resource;

static const char is_summed[] = "it is the sum over all of the service's processes";
static const char is_of_all_cpus[] = "it is the share of all CPUs that all of the service's processes use; "
				     "the metric cpu_thread has one thread's";

static const Resource resources[] = {
	{ NULL, "cpu|totalcpu", "cpu", UNIT(AMOUNT_PERCENT), is_of_all_cpus },
	{ "total", "cpu", "cpu", UNIT(AMOUNT_PERCENT), is_of_all_cpus },
	{ NULL, "mem|memory", "memory", UNIT(AMOUNT_PERCENT) | UNIT(AMOUNT_BYTES), is_summed },
	{ NULL, "totalmem|totalmemory", "memory", UNIT(AMOUNT_PERCENT) | UNIT(AMOUNT_BYTES) },
	{ "total", "mem|memory", "memory", UNIT(AMOUNT_PERCENT) | UNIT(AMOUNT_BYTES) },
	{ NULL, "thread|threads", "threads", UNIT(AMOUNT_PLAIN), is_summed },
	{ NULL, "children", "process_count", UNIT(AMOUNT_PLAIN) },
	{ NULL, "filedescriptors", "fds", UNIT(AMOUNT_PLAIN), is_summed },
	{ "total", "filedescriptors", "fds", UNIT(AMOUNT_PLAIN) },
	{ "disk", "read", "io_read", UNIT(AMOUNT_BYTES_PER_SECOND), is_summed },
	{ "disk", "write", "io_write", UNIT(AMOUNT_BYTES_PER_SECOND), is_summed },
};

static bool must_not_run(const Entry *entry) {
	FOR_EACH (statement, entry->body)
		if (statement->kind == STATEMENT_TEST && token_is(statement->words.items, "exist|exists"))
			return true;
	return false;
}

static bool begin(Translation *translation, Entry *entry) {
	const char *pidfile = entry_option(entry, "pidfile|path");
	const char *pattern = entry_option(entry, "match|matching");
	const char *unit = entry->unit ?: entry->name;

	if (must_not_run(entry))
		return give_up(
			translation, entry->head,
			"a service is meant to run; for a process that is not, write a 'process' watch");
	if ((!pidfile && !pattern) || !is_unit_name(unit))
		return give_up(translation, entry->head,
			       "expected the name of a unit, and a pidfile or a pattern");

	json_t *service = service_draft(translation, entry, entry->name, unit);
	if (pidfile)
		map_set_text(service, "pidfile", pidfile);
	else if (!text_holds_secret(pattern))
		map_set_text(map_at(map_at(service, "processes"), "main"), "cmd", pattern);

	const char *objection = try_service(translation, service);
	if (objection)
		return give_up(translation, entry->head, "Sermo refuses it: %s", objection);
	if (!entry->unit)
		remark(translation, entry->head,
		       "no program of it names a unit, so that is taken to be %s; correct 'service' if it is "
		       "not",
		       unit);
	if (!pidfile)
		remark(translation, entry->head,
		       text_holds_secret(pattern)
			       ? "the pattern is left out, as it may hold a password"
			       : "processes of other units and of login sessions never match");
	entry->service = service;
	service_add(translation, service, unit);
	return true;
}

/* The unit of an init script stays active after its server has died. */
static void describe_absence(Test *test) {
	Translation *translation = test->translation;
	json_t *either = new_list(translation);
	json_t *unit_is_down = new_map(translation);
	json_t *process_is_gone = new_map(translation);

	map_set_text(map_at(unit_is_down, "failed"), "check", "service");
	if (json_object_get(test->entry->service, "pidfile"))
		map_set_text(map_at(process_is_gone, "failed"), "check", "pidfile");
	else
		map_set_comparison(
			map_at(map_at(map_at(process_is_gone, "active"), "process_count"), "count"),
			&(Amount){ "<", 1 });
	json_array_append(either, unit_is_down);
	json_array_append(either, process_is_gone);

	map_set_text(test_begin_check(test, "not-running", "service"), "expect", "active");
	test->condition = new_map(translation);
	json_object_set(test->condition, "or", either);
	test->message = "it is not running";
}

static const Resource *take_resource(Words *words) {
	for (size_t i = 0; i < COUNT(resources); i++) {
		Words rest = *words;

		if ((!resources[i].qualifier || words_take(&rest, resources[i].qualifier)) &&
		    words_take(&rest, resources[i].keywords)) {
			*words = rest;
			return &resources[i];
		}
	}
	return NULL;
}

static bool read_resource(Test *test, const Resource *resource) {
	Amount amount;

	if (!words_take_amount(&test->words, &amount) || !(resource->units & UNIT(amount.unit)))
		return test_give_up(test, "Sermo does not measure it in that unit");
	/* The count includes the parent. */
	amount.value += streq(resource->metric, "process_count");
	if (amount.unit != AMOUNT_PERCENT)
		amount = (Amount){ amount.op, (double)(int64_t)amount.value, AMOUNT_PLAIN };

	json_t *check = test_begin_check(test, resource->metric, "metric");
	map_set_text(check, "name", resource->metric);
	map_set_comparison(check, &amount);
	/* Otherwise the service would count as failed before the window has filled. */
	map_set_text(check, "reports", "value");
	test->message = "${check.metric} is ${check.value} (${check.op} ${check.threshold})";
	if (resource->difference)
		remark(test->translation, test->statement, "%s", resource->difference);
	return true;
}

static bool read_test(Test *test) {
	const Resource *resource = take_resource(&test->words);

	if (resource)
		return read_resource(test, resource);
	if (test_take_existence(test) == 0) {
		describe_absence(test);
		return true;
	}
	if (is_connection_test(&test->words))
		return read_connection_test(test, "localhost");
	if (words_take(&test->words, "changed") && words_take(&test->words, "pid"))
		return test_give_up(test, "engine.service_restart_notice can tell of this, for all services");
	return false;
}

static void finish(Translation *translation, Entry *entry) {
	Test test = test_of(translation, entry, entry->head);

	/* A service that is down is told of without any rule. */
	if (entry->has_existence_test || !entry_allows(entry, DEED_RESTART))
		return;
	describe_absence(&test);
	add_implicit_test(&test, DEED_RESTART);
}

const EntryType monit_process = { "process", begin, read_test, finish };
