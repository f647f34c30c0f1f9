/* What must also be so when nobody asked, and Sermo acts by a rule. */

#include "oracle/deed.h"
#include "trace.h"

static void judge_mandate(const Deed *deed) {
	const Profile *now = &wishes.setup->profiles[unit_index(deed->unit)];

	bool is_wanted = !now->absent && !now->dry_run && (deed->follows || now->remedy == deed->action);

	if (!is_wanted && is_old_news(wishes.setup_since))
		violation("mandate", "#%u acts though no rule may ask for that", deed->number);
}

static void judge_holds(const Deed *deed) {
	const Unit *unit = deed->unit;

	if (is_old_news(wishes.panic_since))
		violation("panic", "#%u acts in panic mode", deed->number);
	if (!deed->follows && is_old_news(wishes.paused_since[unit_index(unit)]))
		violation("pause", "#%u acts on a paused service", deed->number);
	if (unit_is_in_transition(unit) && is_old_news(unit->changed_at))
		violation("transition", "#%u acts while %s is %s", deed->number, unit->name,
			  phase_names[unit->phase]);
}

static void judge_surroundings(const Deed *deed) {
	const Profile *now = &wishes.setup->profiles[unit_index(deed->unit)];
	usec_t time_of_day = clock_wall() % DAY;
	usec_t latest_start = MAX(deed->unit->run_began_at, deed->unit->active_at);

	if (is_old_news(world.shutting_down_since))
		violation("shutdown", "#%u acts while the host shuts down", deed->number);
	if (is_old_news(world.upgrading_since))
		violation("packages", "#%u acts while dpkg is at work", deed->number);
	if (!is_old_news(wishes.setup_since))
		return;
	/* An operation ends under the configuration with which it began. */
	if (now->has_maintenance && deed->profile->has_maintenance &&
	    time_of_day > MAINTENANCE_FROM + NEWS_DELAY && time_of_day < MAINTENANCE_TO)
		violation("maintenance", "#%u acts in the maintenance window", deed->number);
	if (is_old_news(latest_start) && clock_now() - latest_start < now->start_grace)
		violation("start-grace", "#%u acts too soon after a start", deed->number);
}

/* Counts what really reached the world, whichever daemon did it and whatever the disk remembers. */
static void judge_budget(const Deed *deed) {
	const Profile *profile = deed->profile;
	unsigned in_window = 0;

	FOR_EACH (entry, deeds) {
		const Deed *earlier = *entry;
		if (earlier == deed || earlier->unit != deed->unit || !earlier->automatic || !earlier->acted)
			continue;

		usec_t age = clock_now() - earlier->charged_at;
		if (age < profile->cooldown)
			violation("cooldown", "#%u follows #%u too soon", deed->number, earlier->number);
		in_window += age < BUDGET_WINDOW;
	}
	if (profile->max_actions > 0 && in_window >= profile->max_actions)
		violation("max-actions", "#%u comes after %u others in the window", deed->number, in_window);
}

void judge_automatic_act(const Deed *deed) {
	judge_mandate(deed);
	judge_holds(deed);
	judge_surroundings(deed);
	if (!deed->follows)
		judge_budget(deed);
}
