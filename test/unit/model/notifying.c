#include "fixture.h"

#define NOTIFIERS "notifiers: {ops: {type: wall}, dba: {type: wall}, off: {enabled: false}}\n"
#define ALERT "type: alert, if: {file: {path: /a}}, then: {action: alert, message: m}"

static const char *names(const Strings *notifiers) {
	AUTO_FREE char *joined = strings_join(notifiers, " ");
	return FORMAT("%s", joined);
}

Test(notifying, a_rule_inherits_from_its_service_and_that_from_the_global_file) {
	write_global(NOTIFIERS
		     "notify: ops\ndefaults: {notify_interval: 1h, escalate: [{after: 5m, notify: off}]}");
	const ServiceSpec *spec =
		load_service("notify: [dba, tty]\n"
			     "rules:\n"
			     "  a: {" ALERT "}\n"
			     "  b: {" ALERT ", notify: default}\n"
			     "  c: {" ALERT ", notify: none}\n"
			     "watches:\n"
			     "  d: {check: " TCP ", then: {action: restart, notify: wall}}\n");
	const char *const expected[] = { "dba tty", "ops", "", "wall" };

	for (size_t i = 0; i < COUNT(expected); i++) {
		cr_expect_str_eq(names(&spec->rules.items[i].recipients.notifiers), expected[i]);
		cr_expect_eq(spec->rules.items[i].recipients.escalations.count, 0);
	}
	cr_expect_eq(spec->recipients.reminder_interval, HOUR);
	cr_expect_eq(spec->recipients.escalations.items[0].after, 5 * MINUTE);
	cr_expect_str_eq(names(&load_service("notify: []")->recipients.notifiers), "ops");
}

Test(notifying, mistakes_are_named) {
	static const char *const rows[][2] = {
		{ "notify: opz", "unknown notifier 'opz'; did you mean 'ops'?" },
		{ "notify: [ops, none]", "'none' must stand alone" },
		{ "escalate: [{notify: ops}]", "the key 'after' is required" },
		{ "escalate: {after: 1m, notify: ops}", "expected a list" },
		{ "watches: {w: {check: " TCP ", then: {action: restart, escalate: []}}}",
		  "no effect on a rule of type remediation" },
		{ "watches: {w: {check: " TCP
		  ", then: {action: block, message: m, blocks: stop, notify: ops}}}",
		  "no effect on a rule of type guard" },
	};

	write_global(NOTIFIERS);
	for (size_t i = 0; i < COUNT(rows); i++)
		expect_contains(errors_of_service(rows[i][0]), rows[i][1]);
}
