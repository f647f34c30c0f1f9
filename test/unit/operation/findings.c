#include "operation/findings.h"

#include "base/text.h"
#include "support.h"

static Findings findings_of(const ServiceSpec *spec, const CheckStatus *statuses) {
	Findings findings = findings_new(spec);

	for (size_t i = 0; i < findings.count; i++)
		findings.items[i] = (Finding){ .known = true, .result.status = statuses[i] };
	return findings;
}

Test(findings, the_first_true_guard_gives_the_reason_and_an_undecided_one_denies) {
	static const struct {
		CheckStatus statuses[2];
		Action action;
		Truth truth;
		const char *guard;
	} rows[] = {
		{ { CHECK_NOT_OK, CHECK_NOT_OK }, ACTION_RESTART, TRUTH_FALSE },
		{ { CHECK_OK, CHECK_OK }, ACTION_RESTART, TRUTH_TRUE, "a" },
		{ { CHECK_OK, CHECK_OK }, ACTION_STOP, TRUTH_TRUE, "b" },
		{ { CHECK_OK, CHECK_OK }, ACTION_START, TRUTH_FALSE },
		{ { CHECK_UNAVAILABLE, CHECK_OK }, ACTION_RESTART, TRUTH_TRUE, "b" },
		{ { CHECK_UNAVAILABLE, CHECK_NOT_OK }, ACTION_RESTART, TRUTH_UNKNOWN, "a" },
	};
	Rule guards[] = {
		{ "a", RULE_GUARD, { CONDITION_ACTIVE, 0 }, .blocks = action_covers(ACTION_RESTART) },
		{ "b", RULE_GUARD, { CONDITION_ACTIVE, 1 }, .blocks = action_covers(ACTION_STOP) },
	};
	const ServiceSpec spec = { .checks.count = 2, .rules = { guards, COUNT(guards) } };

	for (size_t i = 0; i < COUNT(rows); i++) {
		AUTO(findings_clear) Findings findings = findings_of(&spec, rows[i].statuses);
		GuardVerdict verdict = findings_judge_guards(&findings, &spec, rows[i].action);
		cr_expect_eq(verdict.judgement.truth, rows[i].truth, "row %zu", i);
		cr_expect(streq(verdict.guard ? verdict.guard->name : NULL, rows[i].guard), "row %zu", i);
	}
}

Test(findings, only_a_pass_satisfies_a_preflight_or_verify_check) {
	static const struct {
		ServiceCheck entry;
		CheckStatus status;
		bool blocks;
	} rows[] = {
		{ { {}, SECTION_PREFLIGHT }, CHECK_OK, false },
		{ { {}, SECTION_PREFLIGHT }, CHECK_NOT_OK, true },
		{ { {}, SECTION_PREFLIGHT }, CHECK_UNAVAILABLE, true },
		{ { { .optional = true }, SECTION_PREFLIGHT }, CHECK_NOT_OK, false },
		{ { {}, SECTION_CHECKS }, CHECK_NOT_OK, false },
		{ { { .verify = true }, SECTION_CHECKS }, CHECK_SKIPPED, true },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		ServiceCheck entry = rows[i].entry;
		const ServiceSpec spec = { .checks = { &entry, 1 } };
		AUTO(findings_clear) Findings findings = findings_of(&spec, &rows[i].status);
		cr_expect_eq(findings_first_blocker(&findings, &spec, entry.section), rows[i].blocks ? 0 : -1,
			     "row %zu", i);
	}
}
