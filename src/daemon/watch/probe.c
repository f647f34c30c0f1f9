#include "daemon/watch/probe.h"

#include "base/text.h"

typedef struct Answer {
	Pending pending;
	Timer *timer;
	CheckResult result;
	CheckDoneFn done;
	void *userdata;
} Answer;

static void cancel_answer(Pending *pending) {
	Answer *answer = CONTAINER_OF(pending, Answer, pending);

	timer_free(answer->timer);
	check_result_clear(&answer->result);
	free(answer);
}

static void deliver_answer(void *userdata) {
	Answer *answer = userdata;

	answer->done(&answer->result, PACE_PROMPT, answer->userdata);
	cancel_answer(&answer->pending);
}

static Pending *answer_from_memory(const Watch *watch, const UnitState *unit, CheckDoneFn done,
				   void *userdata) {
	const Site *site = &watch->manager->site;
	bool has_unit = unit && site_has_backend(site, watch_service(watch)->spec);
	Answer *answer = NEW(Answer);

	*answer = (Answer){ .pending.cancel = cancel_answer,
			    .timer = timer_new(deliver_answer, answer),
			    .done = done,
			    .userdata = userdata };
	check_answer(&watch->spec->check, &(Knowledge){ has_unit ? unit : NULL, &site->heartbeats },
		     &answer->result);
	timer_set(answer->timer, 0);
	return &answer->pending;
}

Pending *watch_probe(const Watch *watch, CheckDoneFn done, void *userdata) {
	const Site *site = &watch->manager->site;
	const Check *check = &watch->spec->check;
	const Service *service = watch_service(watch);
	CheckContext context = { .asked_at = clock_now(), .memory = &watch->finding.memory };
	Discovery discovery;

	if (check->type->answer)
		return answer_from_memory(watch, service ? &service->unit : NULL, done, userdata);
	if (service) {
		context.service = service->spec->name;
		context.unit = service->spec->control ? NULL : service->spec->unit;
		context.main_pid = principal_live_pid(&service->principal);
		context.run = hash_text(service->unit.invocation, 0);
	}
	if (service && check->type->needs_processes &&
	    (!site_has_backend(site, service->spec) || service->unit.answered)) {
		discovery = site_discovery(site, service->spec, &service->unit);
		discovery.main_pid = context.main_pid;
		discovery.asked_at = context.asked_at;
		context.discovery = &discovery;
	}
	return check_submit(site->pool, check, &context, watch->finding.pace, done, userdata);
}

Pending *watch_run(const Watch *watch, const Check *action, const Pairs *variables, CheckDoneFn done,
		   void *userdata) {
	const CheckContext context = { .service = watch->spec->service,
				       .variables = variables,
				       .asked_at = clock_now() };

	return check_submit(watch->manager->site.pool, action, &context, PACE_UNKNOWN, done, userdata);
}
