#include "daemon/notify/episode.h"

#include "base/text.h"
#include "support.h"

#define BEGAN (100 * SECOND)

static Recipients recipients;
static Episode *episode;

static void set_up(void) {
	Escalation *step = ARENA_PUSH(test_arena(), recipients.escalations);

	step->after = 30 * MINUTE;
	strings_add_in(test_arena(), &step->notifiers, "boss");
	strings_add_in(test_arena(), &step->notifiers, "ops");
	strings_add_in(test_arena(), &recipients.notifiers, "ops");
	recipients.reminder_interval = 4 * HOUR;
	episode = episode_new(TOPIC_FAILED, BEGAN, "down");
}

static void tear_down(void) {
	episode_free(episode);
}

TestSuite(episode, .init = set_up, .fini = tear_down);

/* Tells those who are due once it has lasted that long, and names them. */
static const char *tell_after(usec_t lasted) {
	AUTO(strings_clear) Strings due = episode_due(episode, &recipients, BEGAN + lasted);
	AUTO_FREE char *names = strings_join(&due, " ");

	if (due.count > 0)
		episode_note_told(episode, &due, BEGAN + lasted);
	return FORMAT("%s", names);
}

static usec_t next_after(usec_t lasted) {
	return episode_next_due(episode, &recipients, BEGAN + lasted) - BEGAN;
}

Test(episode, an_escalation_reaches_only_the_new_and_a_reminder_reaches_all) {
	cr_expect_str_eq(tell_after(0), "ops");
	cr_expect_eq(next_after(0), 30 * MINUTE);
	cr_expect_str_empty(tell_after(30 * MINUTE - 1));
	cr_expect_str_eq(tell_after(30 * MINUTE), "boss");
	cr_expect_eq(next_after(30 * MINUTE), 4 * HOUR);
	cr_expect_str_empty(tell_after(4 * HOUR - 1));
	cr_expect_str_eq(tell_after(4 * HOUR), "ops boss");
	cr_expect_eq(next_after(4 * HOUR), 8 * HOUR);
}

Test(episode, a_quiet_one_is_told_only_if_it_lasts) {
	recipients = (Recipients){ .notifiers = recipients.notifiers };
	episode->quiet_for = 15 * MINUTE;
	cr_expect_str_empty(tell_after(15 * MINUTE - 1));
	cr_expect_eq(next_after(0), 15 * MINUTE);
	cr_expect_str_eq(tell_after(15 * MINUTE), "ops");
	cr_expect_str_empty(tell_after(10 * DAY));
	cr_expect_eq(episode_next_due(episode, &recipients, BEGAN + 10 * DAY), 0);
}

Test(episode, one_that_has_ended_untold_is_told_unless_it_was_withheld) {
	episode->ending = xstrdup("over");
	episode->ended_at = BEGAN + SECOND;
	episode->was_withheld = true;
	cr_expect_str_empty(tell_after(HOUR));
	episode->was_withheld = false;
	cr_expect_str_eq(tell_after(HOUR), "ops");
}

Test(episode, it_keeps_its_age_and_its_audience_across_a_reboot) {
	const usec_t wall = 20000 * DAY;

	tell_after(0);
	AUTO_FREE char *stored = episode_encode(episode, BEGAN + 10 * MINUTE, wall);
	episode_free(episode);

	/* Ten minutes later, BEGAN after the boot. */
	episode = episode_decode(TOPIC_FAILED, stored, BEGAN, wall + 10 * MINUTE);
	cr_assert(episode);
	cr_expect_str_eq(episode->message, "down");
	cr_expect_str_empty(tell_after(10 * MINUTE - 1));
	cr_expect_str_eq(tell_after(10 * MINUTE), "boss");
	cr_expect_null(episode_decode(TOPIC_FAILED, "{\"since\": 1}", BEGAN, wall));
}
