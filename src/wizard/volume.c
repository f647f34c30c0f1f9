/* The wizard for the space on filesystems. */

#include "base/quantity.h"
#include "base/text.h"
#include "setup/literal.h"
#include "wizard/filesystems.h"
#include "wizard/type.h"

typedef struct Yardstick {
	const char *field; /* begins with this */
	const char *op;
	const char *question;
	const char *percent;
	const char *size;
} Yardstick;

static const char *const yardstick_names[] = { "free", "used", NULL };
static const Yardstick yardsticks[] = {
	{ "free", "<", "Alert when the free space is below", "10%", "10G" },
	{ "used", ">=", "Alert when the used space reaches", "90%", "100G" },
};
static const char *const unit_names[] = { "percent", "size", NULL };

typedef struct VolumeAnswers {
	const Yardstick *yardstick;
	const char *limit;
	const char *cycles;
	const char *step; /* NULL unless it is to grow */
	const char *cooldown;
} VolumeAnswers;

static int detect(Wizard *wizard, Error *error) {
	Arena *arena = wizard->arena;
	Filesystems mounted;
	Filesystems listed;

	int r = filesystems_mounted(arena, &mounted, &wizard->present, error);
	if (r >= 0)
		r = filesystems_in_fstab(arena, &listed, error);
	if (r < 0)
		return r;
	/* One that has failed to mount has not gone: that is what its watch is for. */
	FOR_EACH (entry, listed)
		strings_add_in(arena, &wizard->present, entry->path);
	FOR_EACH (volume, mounted)
		wizard_offer(wizard,
			     (Target){ arena_format(arena, "storage-%s",
						    streq(volume->path, "/") ? "root" : volume->path),
				       volume->path, filesystem_describe(arena, volume), .own = volume });
	return 0;
}

static const char *test_size(const char *answer, const void *userdata) {
	int64_t size;

	return parse_size(answer, &size, NULL) >= 0 && size > 0
		       ? NULL
		       : "Give a size with its unit, such as 500M or 5G.";
}

static const char *test_percent(const char *answer, const void *userdata) {
	AUTO_FREE char *digits = xstrndup(answer, strlen(answer) - ends_with(answer, "%"));
	double number;

	bool is_plain = !digits[strspn(digits, "0123456789.")];
	return is_plain && parse_number(digits, &number) >= 0 && number > 0 && number <= 100
		       ? NULL
		       : "Give a percentage above 0, up to 100.";
}

static void ask_limit(Wizard *wizard, VolumeAnswers *own) {
	Dialogue *dialogue = &wizard->dialogue;
	const Yardstick *yardstick = own->yardstick =
		&yardsticks[ask_word(dialogue, "Judge by the space that is", yardstick_names)];

	if (streq(unit_names[ask_word(dialogue, "Measure it as", unit_names)], "size")) {
		own->limit = ask(dialogue, &(Question){ yardstick->question, yardstick->size, test_size });
		return;
	}
	own->limit = ask(dialogue, &(Question){ yardstick->question, yardstick->percent, test_percent });
	if (!ends_with(own->limit, "%"))
		own->limit = arena_format(wizard->arena, "%s%%", own->limit);
}

static bool can_grow(const Target *target) {
	const Filesystem *volume = target->own;

	return volume->can_grow;
}

static void ask_own(Wizard *wizard, const Targets *sharing, Answers *answers) {
	VolumeAnswers *own = answers->own = ARENA_NEW(wizard->arena, VolumeAnswers);
	Dialogue *dialogue = &wizard->dialogue;
	AUTO(buffer_clear) Buffer on_lvm = {};

	ask_limit(wizard, own);
	own->cycles = ask_cycles(wizard);
	FOR_EACH (target, *sharing) {
		if (can_grow(target)) {
			buffer_separate(&on_lvm, ", ");
			buffer_puts(&on_lvm, target->subject);
		}
	}
	answers->acts =
		on_lvm.size > 0 && ask_yes_no(dialogue, "Then also grow the LVM volume of %s", on_lvm.data);
	if (!answers->acts)
		return;
	own->step = ask(dialogue, &(Question){ "Grow it by", "5G", test_size });
	own->cooldown = ask_duration(dialogue, "Wait between two steps", "30m");
}

static void draft(Wizard *wizard, const Target *target, const Answers *answers) {
	Arena *arena = wizard->arena;
	const VolumeAnswers *own = answers->own;
	AUTO(buffer_clear) Buffer body = {};
	Answers its = *answers;

	its.acts &= can_grow(target);
	buffer_printf(&body, "check:\n  type: storage\n  path: %s\n", literal(arena, target->subject));
	/* Or it would measure the filesystem beneath, once this one is missing. */
	if (!streq(target->subject, "/"))
		buffer_puts(&body, "  mounted: true\n");
	buffer_printf(&body, "  %s_%s: {op: \"%s\", value: %s}\n", own->yardstick->field,
		      ends_with(own->limit, "%") ? "pct" : "bytes", own->yardstick->op,
		      literal(arena, own->limit));
	buffer_printf(&body, "for: {cycles: %s}\nthen:\n  notify: %s\n", own->cycles, answers->notify);
	if (its.acts)
		buffer_printf(&body, "  expand: {by: %s}\npolicy: {cooldown: %s}\n",
			      literal(arena, own->step), literal(arena, own->cooldown));
	wizard_draft(wizard, target->name, body.data, &its);
}

static const char *subject_of(const Configured *configured) {
	NODE_FOR_EACH (key, node_get(configured->tree, "check"))
		if (after_prefix(key->key ?: "", "free_") || after_prefix(key->key ?: "", "used_"))
			return watch_check_key(configured, "storage", "path");
	return NULL;
}

const WizardType wizard_volume = {
	.name = "volume",
	.summary = "Watch the space on filesystems, and grow LVM volumes",
	.plural = "volumes",
	.folder = "storages",
	.detect = detect,
	.ask = ask_own,
	.draft = draft,
	.subject_of = subject_of,
};
