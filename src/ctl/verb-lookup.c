/* What reads the table of commands: finding one by its name, and spelling out its usage. */

#include "base/buffer.h"
#include "base/text.h"
#include "ctl/verbs.h"

static bool look_up(const char *name, const Verb **ret) {
	for (const Verb *verb = verbs; verb->name; verb++) {
		if (streq(verb->name, name)) {
			*ret = verb;
			return true;
		}
	}
	return false;
}

static const char *nearest_verb(const char *word) {
	Nearest nearest = { .word = word };

	for (const Verb *verb = verbs; verb->name; verb++)
		nearest_offer(&nearest, verb->name);
	return nearest_is_close(&nearest) ? nearest.best : NULL;
}

int verb_find(const char *first, const char *second, const Verb **ret, Error *error) {
	AUTO_FREE char *both = second ? xformat("%s %s", first, second) : xstrdup(first);

	if (second && look_up(both, ret))
		return 2;
	if (look_up(first, ret))
		return 1;

	const char *typed = both;
	const char *meant = nearest_verb(both);
	if (!meant || !strchr(meant, ' ')) {
		meant = nearest_verb(first);
		typed = meant && strchr(meant, ' ') ? both : first;
	}
	if (meant)
		return error_set(error, -EINVAL, "unknown command '%s'; did you mean '%s'?", typed, meant);
	return error_set(error, -EINVAL, "unknown command '%s'", first);
}

char *verb_usage(const Verb *verb) {
	Buffer usage = {};

	buffer_puts(&usage, verb->name);
	if (verb->synopsis)
		buffer_printf(&usage, " %s", verb->synopsis);
	for (const Flag *flag = flags; flag->name; flag++) {
		if (flag->bit & verb->required_flags)
			buffer_printf(&usage, " %s %s", flag->name, flag->value);
		else if ((flag->bit & verb->flags) && flag->value)
			buffer_printf(&usage, " [%s %s]", flag->name, flag->value);
		else if (flag->bit & verb->flags)
			buffer_printf(&usage, " [%s]", flag->name);
	}
	if (verb->runs_command)
		buffer_puts(&usage, " -- CMD...");
	return buffer_take(&usage);
}
