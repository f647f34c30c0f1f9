#include "rule/rule.h"

#include "base/placeholders.h"
#include "base/quantity.h"
#include "base/text.h"
#include "check/measure.h"

typedef struct Firing {
	const Rule *rule;
	const MessageFacts *facts;
} Firing;

static char *check_value(const MessageFacts *facts, const char *name) {
	if (streq(name, "name"))
		return xstrdup(facts->check_name);
	if (streq(name, "type"))
		return xstrdup(facts->check_type);
	return facts->result ? format_datum(facts->result, name) : NULL;
}

static bool is_about_a_change(const MessageFacts *facts) {
	return streq(facts->check_type, "changed") || streq(facts->check_type, "version_changed");
}

static bool expand(const char *name, Buffer *output, void *userdata) {
	const Firing *firing = userdata;
	AUTO_FREE char *value = NULL;

	if (streq(name, "date"))
		value = xstrdup(format_timestamp(firing->facts->wall_time).text);
	else if (streq(name, "event"))
		value = xstrdup(firing->rule->name);
	else if (streq(name, "action"))
		value = xstrdup(action_names[firing->facts->action]);
	else if (streq(name, "rule.duration"))
		value = window_describe_span(&firing->rule->window);
	else if (streq(name, "rule.window"))
		value = window_describe(&firing->rule->window);
	else if (after_prefix(name, "check."))
		value = check_value(firing->facts, after_prefix(name, "check."));
	else if (after_prefix(name, "change."))
		value = is_about_a_change(firing->facts)
				? check_value(firing->facts, after_prefix(name, "change."))
				: NULL;
	else
		return false;

	buffer_puts(output, value ?: "");
	return true;
}

char *rule_format_message(const Rule *rule, const char *text, const MessageFacts *facts) {
	return placeholders_expand(text, expand, &(Firing){ rule, facts });
}
