#include <sys/stat.h>

#include "fixture.h"

TestSuite(store, .fini = close_store);

/* Last acted on a minute before `now`. */
static void save_sample(usec_t now) {
	const Progress progress = {
		true, { 2, now - 5 }, { 1, now - 6 }, { (Match[]){ { 3, now - 7 } }, 1 }
	};
	const ServiceRecord record = {
		.name = FORMAT("it's"),
		.pause = { true, CHANGED_BY_EXTERNAL_STOP, 1234 },
		.policy = { { (usec_t[]){ now - HOUR, now - MINUTE }, 2 }, .backoff = 8 * MINUTE },
		.rules = { (RuleRecord[]){ { FORMAT("wedged"), progress } }, 1 },
		.residuals = { (ProcessHandle[]){ { 42, 5000000000 } }, 1 },
		.intent = { ACTION_RESTART, .automatic = true },
	};

	store_save_service(store, &record, NULL, NULL);
}

Test(store, starts_empty_and_private) {
	struct stat status;

	reopen();
	cr_expect(snapshot.services.count == 0 && !snapshot.panic.on && snapshot.last_event_id == 0);
	cr_expect(stat(database_path(), &status) == 0 && (status.st_mode & 077) == 0);
}

Test(store, what_is_queued_at_closing_is_there_after_a_restart) {
	reopen();
	save_sample(0);
	store_save_panic(store, &(Switch){ true, CHANGED_BY_CLI, 99 }, NULL, NULL);
	reopen();

	cr_expect(snapshot.panic.on && snapshot.panic.source == CHANGED_BY_CLI &&
		  snapshot.panic.changed_at == 99);
	cr_assert_eq(snapshot.services.count, 1);
	const ServiceRecord *record = snapshot.services.items;
	cr_expect(streq(record->name, "it's") && !record->from_earlier_boot);
	cr_expect(record->pause.on && record->pause.source == CHANGED_BY_EXTERNAL_STOP &&
		  record->pause.changed_at == 1234);
	cr_expect(record->intent.action == ACTION_RESTART && record->intent.automatic &&
		  !record->intent.reported);
	cr_assert(record->policy.actions.count == 2 && record->residuals.count == 1 &&
		  record->rules.count == 1);
	cr_expect(record->policy.actions.items[1] == -MINUTE && record->policy.backoff == 8 * MINUTE);
	cr_expect(handle_equals(record->residuals.items[0], (ProcessHandle){ 42, 5000000000 }));

	const Progress *progress = &record->rules.items[0].progress;
	cr_expect(progress->firing && progress->true_streak.cycles == 2 && progress->true_streak.since == -5);
	cr_expect(progress->false_streak.cycles == 1 && progress->false_streak.since == -6);
	cr_assert_eq(progress->matches.count, 1);
	cr_expect(progress->matches.items[0].cycles_ago == 3 && progress->matches.items[0].at == -7);
}

Test(store, saving_replaces_the_whole_record) {
	reopen();
	save_sample(0);
	store_save_service(store, &(ServiceRecord){ FORMAT("it's") }, on_done, NULL);
	cr_expect_str_eq(await_answer(), "done");
	reopen();

	cr_assert_eq(snapshot.services.count, 1);
	const ServiceRecord *record = snapshot.services.items;
	cr_expect(!record->pause.on &&
		  record->policy.actions.count + record->rules.count + record->residuals.count == 0);
}

Test(store, a_cooldown_keeps_its_remaining_time_across_a_reboot) {
	static const struct {
		const char *name;
		bool rebooted;
		long long wall_moved;
		usec_t want_left;
	} rows[] = {
		{ "down for ten minutes", true, 10 * MINUTE, 49 * MINUTE },
		{ "down for longer than the cooldown", true, DAY, 0 },
		{ "the wall clock went back", true, -365 * DAY, 59 * MINUTE },
		{ "same boot, clock stepped forward", false, 365 * DAY, 59 * MINUTE },
		{ "same boot, clock stepped back", false, -HOUR, 59 * MINUTE },
	};

	reopen();
	for (size_t i = 0; i < COUNT(rows); i++) {
		usec_t began = clock_now();
		save_sample(began);
		edit(FORMAT("UPDATE services SET saved_wall = saved_wall - (%lld)", rows[i].wall_moved));
		/* That boot had been up for a month longer. */
		if (rows[i].rebooted)
			edit("UPDATE services SET boot_id = 'earlier', saved_at = saved_at + 2592000000000;"
			     "UPDATE actions SET at = at + 2592000000000");
		reopen();

		const ServiceRecord *record = snapshot.services.items;
		usec_t now = clock_now();
		usec_t left = policy_judge(&(Policy){ .cooldown = HOUR }, &record->policy, now).until - now;
		cr_expect_leq(llabs(left - rows[i].want_left), now - began + MSEC, "%s", rows[i].name);
		cr_expect_eq(record->from_earlier_boot, rows[i].rebooted, "%s", rows[i].name);
		cr_expect_eq(record->residuals.count, !rows[i].rebooted, "%s", rows[i].name);
	}
}

Test(store, a_cancelled_write_is_silent_but_happens) {
	reopen();
	Pending *pending = store_save_panic(store, &(Switch){ .on = true }, on_done, NULL);
	pending_cancel(&pending);
	cr_expect_str_empty(list((EventFilter){}));
	reopen();
	cr_expect(snapshot.panic.on);
}
