#pragma once

/* The results of a service's checks, in the order of its spec. */

#include "model/spec.h"
#include "worker/pool.h"

typedef struct Finding {
	bool known;
	Pace pace;     /* outlasts the result */
	int64_t age;   /* in cycles, for a check with an interval of its own */
	Buffer memory; /* the check's baseline; it too outlasts the result */
	CheckResult result;
} Finding;

typedef struct Findings {
	Finding *items;
	size_t count;
	uint64_t n_reloads; /* of the service, each of which renews some baselines */
} Findings;

/* With nothing known. */
Findings findings_new(const ServiceSpec *spec);
Findings findings_copy(const Findings *findings);
void findings_clear(Findings *findings);
DEFINE_AUTO_CLEAR(Findings, findings_clear)

void finding_assign(Finding *target, const Finding *source);
void finding_forget(Finding *finding);
void findings_forget(Findings *findings);
/* The results stay, but none serves from the cache any more. */
void findings_expire(Findings *findings);

/* The first preflight check, or verify check under `checks`, that is neither optional nor OK; or -1. */
ssize_t findings_first_blocker(const Findings *findings, const ServiceSpec *spec, CheckSection section);

Judgement findings_judge(const Findings *findings, const Rule *rule);
/* "check http: no answer within 5s". The caller frees it. */
char *findings_describe(const Findings *findings, const ServiceSpec *spec, size_t check);
/* The rule's text with its placeholders filled in. */
char *findings_format_message(const Findings *findings, const ServiceSpec *spec, const Rule *rule,
			      const char *text, Action action);

typedef struct GuardVerdict {
	Judgement judgement; /* TRUTH_FALSE: nothing forbids it */
	const Rule *guard;
} GuardVerdict;

/* The first guard of that action that is true; else the first that is undecided. */
GuardVerdict findings_judge_guards(const Findings *findings, const ServiceSpec *spec, Action action);
/* For a verdict other than TRUTH_FALSE. */
char *guard_verdict_describe(const GuardVerdict *verdict, const Findings *findings, const ServiceSpec *spec,
			     Action action);
