#include "wizard/questions.h"

#include "base/quantity.h"
#include "base/text.h"
#include "model/build.h"
#include "setup/literal.h"

static const char *test_notifiers(const char *answer, const void *userdata) {
	const Existing *existing = userdata;
	AUTO(strings_clear) Strings names = answer_words(answer);

	if (streq(answer, "none") || streq(answer, "default"))
		return NULL;
	if (streq(answer, "all"))
		return existing->defined_notifiers.count > 0
			       ? NULL
			       : "No notifier is defined yet, so there is no 'all'.";
	FOR_EACH (name, names)
		if (!notifiers_find(&existing->notifiers, *name) || !literal_is_possible(*name))
			return arena_format(existing->arena, "There is no notifier '%s'.", *name);
	return names.count > 0 ? NULL : "Give names, or all, none or default.";
}

static const char *ask_notifiers(Wizard *wizard) {
	const Existing *existing = wizard->existing;
	AUTO(buffer_clear) Buffer text = {};
	AUTO(strings_clear) Strings names = {};

	buffer_puts(&text, "Notifiers (");
	FOR_EACH (notifier, existing->notifiers)
		if (notifier->is_active)
			buffer_printf(&text, "%s, ", notifier->name);
	buffer_printf(&text, "%snone, default)", existing->defined_notifiers.count > 0 ? "all, " : "");

	const char *answer =
		ask(&wizard->dialogue, &(Question){ text.data, "default", test_notifiers, existing });
	if (streq(answer, "default") && !existing->notifies_by_default && !wizard->dialogue.has_ended) {
		wizard_note("%s has no 'notify' list, so the default is none.", existing->main_file);
		return "none";
	}
	if (streq(answer, "none") || streq(answer, "default"))
		return answer;

	AUTO(strings_clear)
	Strings words =
		streq(answer, "all") ? strings_copy(&existing->defined_notifiers) : answer_words(answer);
	FOR_EACH (word, words)
		if (literal_is_possible(*word) && !strings_contains(&names, *word))
			strings_add(&names, *word);
	return literal_list(wizard->arena, &names);
}

Answers questions_ask(Wizard *wizard, const Targets *sharing) {
	const WizardType *type = wizard->type;
	Dialogue *dialogue = &wizard->dialogue;
	bool is_service = streq(type->folder, "services");
	Answers answers = { .acts = is_service };

	if (!type->has_no_schedule) {
		AUTO_FREE char *interval =
			xformat("Interval (blank inherits %s)",
				format_duration(wizard->existing->settings.engine.interval).text);

		answers.monitor = monitor_names[ask_word(dialogue, "Monitor", monitor_names)];
		answers.interval = ask_duration(dialogue, interval, NULL);
	}
	if (type->ask)
		type->ask(wizard, sharing, &answers);
	if (!is_service)
		answers.notify = ask_notifiers(wizard);
	if (answers.acts)
		answers.dry_run = ask_yes_no(dialogue, "Dry run: only report automatic actions");
	return answers;
}
