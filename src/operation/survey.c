#include "operation/survey.h"

#include "base/text.h"
#include "check/run.h"

typedef struct Survey Survey;

typedef struct Probe {
	Survey *survey;
	Pending *running;
} Probe;

struct Survey {
	Pending pending;
	SurveyRequest request;
	usec_t asked_at;
	Probe *probes;
	size_t n_running;
	Timer *already_done;
	LoopFn done;
	void *userdata;
};

static void advance(Survey *survey);

static void cancel(Pending *pending) {
	Survey *survey = CONTAINER_OF(pending, Survey, pending);

	for (size_t i = 0; i < survey->request.spec->checks.count; i++)
		pending_cancel(&survey->probes[i].running);
	timer_free(survey->already_done);
	free(survey->probes);
	free(survey);
}

static void finish(void *userdata) {
	Survey *survey = userdata;
	LoopFn done = survey->done;
	void *owner = survey->userdata;

	cancel(&survey->pending);
	done(owner);
}

static void on_result(CheckResult *result, Pace pace, void *userdata) {
	Probe *probe = userdata;
	Survey *survey = probe->survey;
	Finding *finding = &survey->request.findings->items[probe - survey->probes];

	probe->running = NULL;
	survey->n_running--;
	finding_forget(finding);
	if (result->memory.size > 0) {
		buffer_clear(&finding->memory);
		finding->memory = MOVE(result->memory);
	}
	finding->known = true;
	finding->pace = pace;
	finding->result = MOVE(*result);

	advance(survey);
	if (survey->n_running == 0)
		finish(survey);
}

static void run(Survey *survey, size_t position) {
	const SurveyRequest *request = &survey->request;
	const ServiceCheck *entry = &request->spec->checks.items[position];
	const Check *check = &entry->check;
	Finding *finding = &request->findings->items[position];
	bool has_backend = site_has_backend(request->site, request->spec);

	if (check->type->answer) {
		const Knowledge known = { has_backend ? request->unit : NULL, &request->site->heartbeats };
		check_answer(check, &known, &finding->result);
		finding->known = true;
		return;
	}

	Discovery discovery = site_discovery(request->site, request->spec, request->unit);
	bool can_discover = !has_backend || request->unit->answered;
	discovery.asked_at = survey->asked_at;

	const CheckContext context = {
		.service = request->spec->name,
		.unit = request->spec->control ? NULL : request->unit->id ?: request->spec->unit,
		.asked_at = survey->asked_at,
		.main_pid = request->unit->main_pid,
		.discovery = check->type->needs_processes && can_discover ? &discovery : NULL,
		.memory = &finding->memory,
		.run = hash_text(request->unit->invocation,
				 entry->outlasts_reload ? 0 : request->findings->n_reloads),
	};
	Probe *probe = &survey->probes[position];
	probe->survey = survey;
	probe->running = check_submit(request->site->pool, check, &context, finding->pace, on_result, probe);
	survey->n_running++;
}

static bool want(Survey *survey, size_t position);

static void skip(Finding *finding, const char *subject, const char *why) {
	check_conclude(&finding->result, CHECK_SKIPPED, "skipped, because %s%s", subject, why);
	finding->known = true;
}

/* Returns whether the check may run now. It may have been skipped instead. */
static bool pass_gates(Survey *survey, size_t position) {
	const ServiceCheck *checks = survey->request.spec->checks.items;
	Finding *findings = survey->request.findings->items;
	bool ready = true;

	FOR_EACH (required, checks[position].requires) {
		if (!want(survey, *required))
			ready = false;
		else if (findings[*required].result.status != CHECK_OK)
			skip(&findings[position], checks[*required].check.name, " is not OK");
	}
	FOR_EACH (change, checks[position].skipped_by) {
		if (!want(survey, *change))
			ready = false;
		else if (findings[*change].result.status == CHECK_OK)
			skip(&findings[position], findings[*change].result.message, "");
	}
	return ready && !findings[position].known;
}

/* Sets the check, or what it waits for, in motion. Returns whether its result is there. */
static bool want(Survey *survey, size_t position) {
	const Finding *finding = &survey->request.findings->items[position];
	bool gated = survey->request.goals & GOAL_CHECKS;

	if (!finding->known && !survey->probes[position].running && (!gated || pass_gates(survey, position)))
		run(survey, position);
	return finding->known;
}

static void decide_guards(Survey *survey, Action action) {
	const SurveyRequest *request = &survey->request;
	Judgement judgement;

	do
		judgement = findings_judge_guards(request->findings, request->spec, action).judgement;
	while (judgement.truth == TRUTH_PENDING && want(survey, judgement.check));
}

static void decide_rule(Survey *survey, const Rule *rule) {
	Judgement judgement;

	do
		judgement = findings_judge(survey->request.findings, rule);
	while (judgement.truth == TRUTH_PENDING && want(survey, judgement.check));

	if (judgement.truth == TRUTH_TRUE && rule->type == RULE_REMEDIATION)
		decide_guards(survey, rule->action);
}

static unsigned goals_of(const ServiceCheck *entry) {
	switch (entry->section) {
	case SECTION_CHECKS:
		return GOAL_CHECKS | (entry->check.verify ? GOAL_VERIFY : 0);
	case SECTION_PREFLIGHT:
		return GOAL_PREFLIGHT;
	case SECTION_INLINE:
		/* It needs its baseline by the time that a rule or a guard first asks. */
		return entry->check.keeps_baseline ? GOAL_CHECKS : 0;
	}
	return 0;
}

static void advance(Survey *survey) {
	const ServiceSpec *spec = survey->request.spec;
	unsigned goals = survey->request.goals;

	for (size_t i = 0; i < spec->checks.count; i++)
		if (goals & goals_of(&spec->checks.items[i]))
			want(survey, i);
	if (goals & GOAL_GUARDS)
		decide_guards(survey, survey->request.action);
	FOR_EACH (rule, spec->rules)
		if ((goals & GOAL_RULES) && rule->type != RULE_GUARD)
			decide_rule(survey, rule);
}

Pending *survey_start(const SurveyRequest *request, LoopFn done, void *userdata) {
	Survey *survey = NEW(Survey);

	*survey = (Survey){
		.pending.cancel = cancel,
		.request = *request,
		.asked_at = clock_now(),
		.probes = xcalloc(request->spec->checks.count, sizeof(Probe)),
		.done = done,
		.userdata = userdata,
	};
	advance(survey);
	if (survey->n_running == 0) {
		survey->already_done = timer_new(finish, survey);
		timer_set(survey->already_done, 0);
	}
	return &survey->pending;
}
