#include "rule/window.h"

#include "support.h"

/* A letter for each cycle, 10 s apart. In: T true, f false, ? unknown, R the service was restarted. */
static const char *play(const Window *window, const Window *clear, const char *cycles) {
	static const char letters[] = {
		[TRANSITION_QUIET] = '.',  [TRANSITION_BEGAN] = 'B', [TRANSITION_HOLDS] = 'H',
		[TRANSITION_FADING] = '~', [TRANSITION_ENDED] = 'E',
	};
	char *story = FORMAT("%s", cycles);
	Progress progress = {};

	for (int i = 0; cycles[i]; i++) {
		if (cycles[i] == 'R')
			progress_restart(&progress);
		else if (cycles[i] != '?')
			story[i] = letters[window_advance(window, clear, &progress, cycles[i] == 'T',
							  i * (10 * SECOND))];
	}
	progress_clear(&progress);
	return story;
}

Test(window, fires_once_the_evidence_suffices) {
	static const struct {
		Window window;
		const char *cycles;
		const char *want;
	} rows[] = {
		{ {}, "fTTfT", ".BHEB" },
		{ { WINDOW_FOR, 1 }, "fTTfT", ".BHEB" },
		{ { WINDOW_FOR, 3 }, "TTfTTTTf", ".....BHE" },
		{ { WINDOW_FOR, 3 }, "TT?T", "..?B" },
		{ { WINDOW_FOR, 2 }, "TTRTT", ".BR~H" },
		{ { WINDOW_FOR, .duration = 20 * SECOND }, "TTfTTT", ".....B" },
		{ { WINDOW_FOR, .duration = 20 * SECOND + 1 }, "TTTT", "...B" },
		{ { WINDOW_WITHIN, 3, .min_matches = 1 }, "Tfff", "BHHE" },
		{ { WINDOW_WITHIN, 4, .min_matches = 2 }, "TffTf", "...BE" },
		{ { WINDOW_WITHIN, 4, .min_matches = 2 }, "TfffT", "....." },
		{ { WINDOW_WITHIN, 4, .min_matches = 2 }, "TRTT", ".R.B" },
		{ { WINDOW_WITHIN, 0, 20 * SECOND + 1, 2 }, "TfT", "..B" },
		{ { WINDOW_WITHIN, 0, 20 * SECOND, 2 }, "TfT", "..." },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		const char *story = play(&rows[i].window, &(Window){}, rows[i].cycles);
		cr_expect_str_eq(story, rows[i].want, "row %zu: %s", i, story);
	}
}

Test(window, an_episode_ends_once_the_condition_has_stayed_false) {
	static const struct {
		Window clear;
		const char *cycles;
		const char *want;
	} rows[] = {
		{ { .cycles = 1 }, "TTff", ".BE." },
		{ { .cycles = 3 }, "TTffff", ".B~~E." },
		{ { .cycles = 3 }, "TTffTfff", ".B~~~~~E" },
		{ { .cycles = 3 }, "TTffTT", ".B~~~H" },
		{ { .duration = 20 * SECOND }, "TTfff", ".B~~E" },
		{ { .duration = 20 * SECOND + 1 }, "TTffff", ".B~~~E" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		const char *story = play(&(Window){ .cycles = 2 }, &rows[i].clear, rows[i].cycles);
		cr_expect_str_eq(story, rows[i].want, "row %zu: %s", i, story);
	}
}

Test(window, remembers_no_more_matches_than_it_needs) {
	const Window window = { WINDOW_WITHIN, .duration = DAY, .min_matches = 3 };
	Progress progress = {};

	for (usec_t now = 0; now < 100; now++)
		window_advance(&window, &(Window){}, &progress, true, now);
	cr_expect_eq(progress.matches.count, 3);
	progress_clear(&progress);
}
