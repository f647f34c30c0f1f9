#include "daemon/explain.h"

#include "daemon/holds.h"
#include "daemon/inquiry.h"
#include "daemon/publish.h"
#include "daemon/watch/rule-watch.h"

typedef struct Explainer {
	Pending pending;
	Service *service;
	bool afresh;
	Pending *inquiry;
	Surroundings surroundings;
	Operation *rehearsal;
	Explanation explanation;
	ExplainFn done;
	void *userdata;
} Explainer;

static void explainer_free(Explainer *explainer) {
	pending_cancel(&explainer->inquiry);
	FOR_EACH (gate, explainer->explanation.gates)
		free(gate->reason);
	free(explainer->explanation.gates.items);
	strings_clear(&explainer->explanation.reasons);
	free(explainer);
}

static void on_step(const StepReport *report, void *userdata) {
	Explainer *explainer = userdata;

	if (report->state != STEP_RUNNING)
		*PUSH(explainer->explanation.gates) =
			(Gate){ report->name, report->state, xstrdup(report->message) };
}

static void add_automatic_gate(Explanation *explanation, const char *name, char *reason) {
	*PUSH(explanation->gates) = (Gate){ name, reason ? STEP_FAILED : STEP_OK, reason, true };
}

static void add_hold(Explanation *explanation, const Situation *now, const Hold *hold) {
	char *reason = hold->reason(now);

	if (!reason && hold->remark)
		*PUSH(explanation->gates) = (Gate){ hold->name, STEP_OK, hold->remark(now->service), true };
	else
		add_automatic_gate(explanation, hold->name, reason);
}

static void add_rule_progress(Explanation *explanation, const Service *service) {
	for (size_t i = 0; i < service->spec->rules.count; i++) {
		const Rule *rule = &service->spec->rules.items[i];
		const Progress *progress = &service->record.rules.items[i].progress;
		const char *deed = rule->action ? action_names[rule->action] : "alert";
		AUTO_FREE char *count = window_describe_progress(&rule->window, progress, clock_now());

		if (rule_is_paused(service, rule))
			strings_take(&explanation->reasons, xformat("rule %s (%s) is paused, as the watch %s",
								    rule->name, deed, rule->watch->name));
		if (progress->true_streak.cycles == 0 && progress->matches.count == 0)
			continue;
		if (window_is_met(&rule->window, progress, clock_now()) && progress->firing)
			strings_take(&explanation->reasons,
				     xformat("rule %s (%s) is firing", rule->name, deed));
		else
			strings_take(&explanation->reasons,
				     xformat("rule %s (%s) has seen %s", rule->name, deed, count));
	}
}

static void complete(Explanation *explanation, const Service *service, const Surroundings *surroundings) {
	const Situation now = { service, &service->unit, surroundings };

	explanation->state = service->published.state;
	explanation->reasons = service_reasons(service);
	if (explanation->reasons.count == 0)
		strings_add(&explanation->reasons, site_has_backend(&service->manager->site, service->spec)
							   ? "the unit is active and every check passes"
							   : "every check passes");
	add_rule_progress(explanation, service);

	add_hold(explanation, &now, &pause_hold);
	for (const Hold *hold = holds; hold->name; hold++)
		add_hold(explanation, &now, hold);
	add_hold(explanation, &now, &policy_hold);
	add_automatic_gate(explanation, "dry_run",
			   service->spec->dry_run ? xstrdup("actions are only reported") : NULL);
	add_hold(explanation, &now, &panic_hold);
}

static void conclude(Explainer *explainer) {
	bool configured = explainer->service->spec;

	if (explainer->done && configured)
		complete(&explainer->explanation, explainer->service, &explainer->surroundings);
	if (explainer->done)
		explainer->done(configured ? &explainer->explanation : NULL, explainer->userdata);
	explainer_free(explainer);
}

static void on_rehearsed(const Outcome *outcome, void *userdata) {
	conclude(userdata);
}

static void rehearse(Explainer *explainer) {
	static const OperationObserver observer = { .step = on_step, .finished = on_rehearsed };
	Service *service = explainer->service;
	const OperationRequest request = {
		.action = ACTION_RESTART,
		.mode = explainer->afresh ? MODE_REHEARSAL : MODE_RECOLLECTION,
		.site = &service->manager->site,
		.generation = service->manager->generation,
		.spec = service->spec,
		.record = &service->record,
		.findings = &service->findings,
		.observer = &observer,
		.userdata = explainer,
	};
	explainer->rehearsal = operation_start(&request);
}

static void on_probed(const ServiceSpec *spec, const Facts *facts, void *userdata) {
	Explainer *explainer = userdata;

	explainer->inquiry = NULL;
	if (explainer->service->spec)
		rehearse(explainer);
	else
		conclude(explainer);
}

static void on_looked_around(const ServiceSpec *spec, const Facts *facts, void *userdata) {
	Explainer *explainer = userdata;
	Service *service = explainer->service;

	explainer->surroundings = facts->surroundings;
	if (explainer->afresh && service_is_monitored(service) && !service->task)
		explainer->inquiry = inquiry_start(service, INQUIRE_HEALTH, on_probed, explainer);
	else
		on_probed(spec, facts, explainer);
}

static void cancel(Pending *pending) {
	Explainer *explainer = CONTAINER_OF(pending, Explainer, pending);

	explainer->done = NULL;
	if (explainer->rehearsal)
		operation_abort(explainer->rehearsal);
	else
		explainer_free(explainer);
}

Pending *explain_start(Service *service, bool afresh, ExplainFn done, void *userdata) {
	Explainer *explainer = NEW(Explainer);

	*explainer = (Explainer){ .pending.cancel = cancel,
				  .service = service,
				  .afresh = afresh,
				  .done = done,
				  .userdata = userdata };
	explainer->inquiry = inquiry_start(service, INQUIRE_SURROUNDINGS, on_looked_around, explainer);
	return &explainer->pending;
}
