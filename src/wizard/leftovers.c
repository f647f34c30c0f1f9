#include "wizard/leftovers.h"

#include <unistd.h>

#include "base/text.h"
#include "terminal/output.h"

static bool is_left_over(Wizard *wizard, const Configured *configured) {
	const WizardType *type = wizard->type;
	const char *subject = type->subject_of(configured);
	bool is_ours = streq(after_prefix(configured->author ?: "", "wizard "), type->name) ||
		       (type == &wizard_service && streq(configured->author, "discover"));

	if (!is_ours || !subject)
		return false;
	return type->has_gone ? type->has_gone(wizard, configured)
			      : !strings_contains(&wizard->present, subject);
}

/* Another service may name it, or an override may rest on it. */
static bool is_needed(const Wizard *wizard, const Configured *configured) {
	AUTO(issues_clear) Issues issues = {};

	if (existing_judge(wizard->existing, &(Proposals){ &(Proposal){ configured->file }, 1 }, &issues))
		return false;

	AUTO_FREE char *errors = issues_describe_errors(&issues, 1);
	wizard_note("%s has gone, but without %s the configuration would be invalid: %s",
		    wizard->type->subject_of(configured), configured->file, errors);
	return true;
}

int leftovers_offer(Wizard *wizard, size_t *n_deleted) {
	FOR_EACH (configured, wizard->existing->configured) {
		if (wizard->dialogue.has_ended || !is_left_over(wizard, configured) ||
		    is_needed(wizard, configured))
			continue;
		if (!ask_yes_no(&wizard->dialogue, "%s has gone. Delete %s",
				wizard->type->subject_of(configured), configured->file))
			continue;
		if (unlink(configured->file) < 0 && errno != ENOENT)
			return fail(EXIT_ERROR, "cannot delete %s: %s", configured->file, errno_text(errno));
		print(STYLE_PLAIN, "Deleted %s\n", configured->file);
		++*n_deleted;
	}
	return wizard->dialogue.has_ended ? fail(EXIT_ERROR, "the input ended, so the rest was kept")
					  : EXIT_OK;
}
