/* The wizard for entries of fstab that are mounted and unmounted through Sermo. */

#include "base/text.h"
#include "setup/literal.h"
#include "wizard/filesystems.h"
#include "wizard/type.h"

static int detect(Wizard *wizard, Error *error) {
	Filesystems entries;

	int r = filesystems_in_fstab(wizard->arena, &entries, error);
	if (r < 0)
		return r;
	/* Sermo never unmounts the root. */
	FOR_EACH (entry, entries)
		if (!streq(entry->path, "/"))
			wizard_offer(wizard,
				     (Target){ arena_format(wizard->arena, "mount-%s", entry->path),
					       entry->path, filesystem_describe(wizard->arena, entry) });
	return 0;
}

static void ask_own(Wizard *wizard, const Targets *sharing, Answers *answers) {
	bool *counts = answers->own = ARENA_NEW(wizard->arena, bool);

	*counts = ask_yes_no(&wizard->dialogue, "Count its users, so that only the last umount unmounts it");
}

static void draft(Wizard *wizard, const Target *target, const Answers *answers) {
	const bool *counts = answers->own;
	AUTO_FREE char *body =
		xformat("check: {type: storage, path: %s, mounted: true}\n"
			"mount: {refcount: %s}\n"
			"then: {notify: %s}\n",
			literal(wizard->arena, target->subject), *counts ? "true" : "false", answers->notify);

	wizard_draft(wizard, target->name, body, answers);
}

static const char *subject_of(const Configured *configured) {
	return node_get(configured->tree, "mount") ? watch_check_key(configured, "storage", "path") : NULL;
}

const WizardType wizard_mount = {
	.name = "mount",
	.summary = "Mount and unmount entries of fstab through Sermo",
	.plural = "mount points",
	.folder = "mounts",
	.has_no_schedule = true,
	.detect = detect,
	.ask = ask_own,
	.draft = draft,
	.subject_of = subject_of,
};
