/* The flow that every wizard follows. Until its last question nothing is written, so any signal may end it.
 */

#include "wizard/wizard.h"

#include "base/text.h"
#include "terminal/output.h"
#include "wizard/leftovers.h"
#include "wizard/questions.h"

#define PREVIEW_INDENT 2

static const WizardType *const types[] = {
	&wizard_service, &wizard_docker, &wizard_vm,     &wizard_mount,
	&wizard_volume,  &wizard_net,    &wizard_uplink,
};

static int abort_at_end_of_input(void) {
	return fail(EXIT_ERROR, "the input ended, so nothing was written");
}

static const WizardType *find_type(const char *name) {
	for (size_t i = 0; i < COUNT(types); i++)
		if (streq(types[i]->name, name))
			return types[i];
	return NULL;
}

static int refuse_type(const char *name) {
	AUTO(buffer_clear) Buffer known = {};

	for (size_t i = 0; i < COUNT(types); i++) {
		buffer_separate(&known, ", ");
		buffer_puts(&known, types[i]->name);
	}
	return fail(EXIT_USAGE, "there is no wizard '%s'; expected one of %s", name, known.data);
}

static const WizardType *choose_type(Dialogue *dialogue) {
	Option options[COUNT(types)];
	Menu menu = { options, COUNT(options), .takes_one = true };

	for (size_t i = 0; i < COUNT(types); i++)
		options[i] = (Option){ types[i]->name, .detail = types[i]->summary };
	ask_menu(dialogue, "What to set up", &menu);
	for (size_t i = 0; i < COUNT(types) && !dialogue->has_ended; i++)
		if (options[i].is_chosen)
			return types[i];
	return NULL;
}

static Targets choose_targets(Wizard *wizard) {
	Menu menu = { .keyword = wizard->type->keyword, .takes_none = true };
	Targets chosen = {};

	FOR_EACH (target, wizard->offered)
		*ARENA_PUSH(wizard->arena, menu) =
			(Option){ target->name, target->subject, target->detail, target->is_favoured };
	if (menu.count == 0) {
		print(STYLE_PLAIN, "There are no %s to add.\n", wizard->type->plural);
		return chosen;
	}
	ask_menu(&wizard->dialogue, arena_format(wizard->arena, "Which %s", wizard->type->plural), &menu);
	for (size_t i = 0; i < menu.count; i++)
		if (menu.items[i].is_chosen)
			*ARENA_PUSH(wizard->arena, chosen) = wizard->offered.items[i];
	return chosen;
}

static void interview(Wizard *wizard, const Targets *chosen) {
	Dialogue *dialogue = &wizard->dialogue;

	if (wizard->type->ask_each)
		wizard->type->ask_each(wizard, chosen);

	bool are_shared =
		chosen->count == 1 || ask_yes_no(dialogue, "Use the same answers for all %zu", chosen->count);
	size_t step = are_shared ? chosen->count : 1;
	for (size_t i = 0; i < chosen->count && !dialogue->has_ended; i += step) {
		const Targets sharing = { chosen->items + i, step };

		if (!are_shared)
			print(STYLE_PLAIN, "For %s:\n", sharing.items->name);
		const Answers answers = questions_ask(wizard, &sharing);
		FOR_EACH (target, sharing)
			if (!dialogue->has_ended)
				wizard->type->draft(wizard, target, &answers);
	}
}

static void preview(const Batch *batch) {
	const Existing *existing = batch->existing;

	FOR_EACH (entry, batch->drafts) {
		const Draft *draft = *entry;

		print(STYLE_PLAIN, "\n");
		if (draft->fault) {
			warning("%s is left out, since it would be invalid: %s", draft->name, draft->fault);
			continue;
		}
		print(STYLE_BOLD, "%s\n", draft->path);
		print_block(PREVIEW_INDENT, draft->text);
	}
	print(STYLE_PLAIN, "\n");
	if (batch->new_main && existing->lacks_main_file)
		print(STYLE_PLAIN, "%s will be created.\n", existing->main_file);
	if (batch->extends_paths)
		print(STYLE_PLAIN, "'%s' will be added to paths.%s in %s.\n", batch->folder, batch->folder,
		      existing->main_file);
}

static void report_written(const Batch *batch) {
	FOR_EACH (draft, batch->drafts)
		if (!(*draft)->fault)
			print(STYLE_PLAIN, "Wrote %s\n", (*draft)->path);
	if (batch->backup)
		print(STYLE_PLAIN, "Changed %s, and kept the old one as %s\n", batch->existing->main_file,
		      batch->backup);
	else if (batch->new_main)
		print(STYLE_PLAIN, "Wrote %s\n", batch->existing->main_file);
}

static int confirm_and_write(Wizard *wizard) {
	Batch *batch = &wizard->batch;
	Error error;

	int r = batch_judge(batch, &error);
	if (r < 0)
		return batch_report_failure(r, &error);
	preview(batch);

	size_t count = batch_count(batch);
	if (count == 0)
		return fail(EXIT_CONFIG, "nothing valid is left to write");
	if (!ask_yes_no(&wizard->dialogue, "Write %zu file%s", count, count == 1 ? "" : "s")) {
		if (wizard->dialogue.has_ended)
			return abort_at_end_of_input();
		print(STYLE_PLAIN, "Nothing was written.\n");
		return EXIT_NO;
	}

	/* The question may have stood for hours. */
	r = batch_confirm(batch, &error);
	if (r >= 0)
		r = batch_write(batch, &error);
	if (r < 0)
		return batch_report_failure(r, &error);
	report_written(batch);
	return EXIT_OK;
}

static int run(Wizard *wizard) {
	Error error;

	wizard->batch = batch_begin(wizard->existing, wizard->type->folder);
	if (wizard->type->detect(wizard, &error) < 0)
		return fail(EXIT_ERROR, "cannot list the %s: %s", wizard->type->plural, error.message);

	const Targets chosen = wizard->dialogue.has_ended ? (Targets){} : choose_targets(wizard);
	if (chosen.count > 0)
		interview(wizard, &chosen);
	if (wizard->dialogue.has_ended)
		return abort_at_end_of_input();

	int status = chosen.count > 0 ? confirm_and_write(wizard) : EXIT_OK;
	if (status != EXIT_OK)
		return status;

	size_t n_deleted = 0;
	status = leftovers_offer(wizard, &n_deleted);
	if (chosen.count + n_deleted > 0)
		hint("run 'sermoctl daemon reload' for this to take effect");
	return status;
}

static int start(const LoadOptions *load, const char *name) {
	if (name && !find_type(name))
		return refuse_type(name);

	AUTO(existing_free) Existing *existing = existing_load(load);
	if (existing->errors)
		return existing_refuse(existing);

	Wizard wizard = { .arena = existing->arena,
			  .existing = existing,
			  .finder.backend = existing->backend,
			  .dialogue.arena = existing->arena };
	wizard.type = name ? find_type(name) : choose_type(&wizard.dialogue);
	int status = wizard.type ? run(&wizard) : abort_at_end_of_input();
	unit_finder_clear(&wizard.finder);
	return status;
}

int wizard_main(const LoadOptions *load, const char *type, bool json) {
	output_open(json, false);
	return output_close(json ? fail(EXIT_USAGE, "a wizard is a dialogue, and has no --json")
				 : start(load, type));
}
