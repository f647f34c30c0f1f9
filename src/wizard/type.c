#include "wizard/type.h"

#include "base/text.h"
#include "setup/literal.h"
#include "terminal/output.h"

#define CYCLES_MAX 1000

void wizard_note(const char *format, ...) {
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *text = xvformat(format, arguments);
	va_end(arguments);
	print(STYLE_DIM, "%s\n", text);
}

const char *ask_cycles(Wizard *wizard) {
	return ask_number(&wizard->dialogue, "Cycles in a row before it alerts", "3", CYCLES_MAX);
}

void wizard_offer(Wizard *wizard, Target target) {
	strings_add_in(wizard->arena, &wizard->present, target.subject);
	FOR_EACH (earlier, wizard->offered)
		if (streq(earlier->subject, target.subject))
			return;
	FOR_EACH (configured, wizard->existing->configured) {
		if (streq(wizard->type->subject_of(configured), target.subject)) {
			wizard_note("Skipped %s: it is configured as '%s'.", target.subject,
				    configured->name);
			return;
		}
	}
	if (!literal_is_possible(target.subject)) {
		wizard_note("Skipped %s: a configuration file cannot spell that.", target.subject);
		return;
	}
	target.name = batch_reserve_name(&wizard->batch, literal_name(wizard->arena, target.name));
	target.subject = arena_strdup(wizard->arena, target.subject);
	*ARENA_PUSH(wizard->arena, wizard->offered) = target;
}

void wizard_draft(Wizard *wizard, const char *name, const char *body, const Answers *answers) {
	AUTO(buffer_clear) Buffer text = {};

	buffer_printf(&text, GENERATED_MARK "wizard %s.\n%s", wizard->type->name, body);
	if (answers->monitor)
		buffer_printf(&text, "monitor: %s\n", answers->monitor);
	if (!is_empty(answers->interval))
		buffer_printf(&text, "interval: %s\n", literal(wizard->arena, answers->interval));
	if (answers->acts)
		buffer_printf(&text, "dry_run: %s\n", answers->dry_run ? "true" : "false");
	batch_add(&wizard->batch, name, text.data);
}

const char *watch_check_key(const Configured *configured, const char *type, const char *key) {
	const Node *check = configured->is_service ? NULL : node_get(configured->tree, "check");

	return streq(node_get_text(check, "type"), type) ? node_get_text(check, key) : NULL;
}
