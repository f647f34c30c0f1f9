#include "daemon/inquiry.h"

#include "daemon/publish.h"

typedef struct Inquiry {
	Pending pending;
	Service *service;
	Generation *generation;
	const ServiceSpec *spec;
	Facts facts;
	Pending *gathering;
	InquiryFn done;
	void *userdata;
} Inquiry;

static void cancel(Pending *pending) {
	Inquiry *inquiry = CONTAINER_OF(pending, Inquiry, pending);

	pending_cancel(&inquiry->gathering);
	facts_clear(&inquiry->facts);
	generation_unref(inquiry->generation);
	free(inquiry);
}

/* Or `sermoctl wait` could end in success beside a state that still says "failed". */
static void share_results(const Inquiry *inquiry) {
	Service *service = inquiry->service;

	if (service->spec != inquiry->spec || !service_is_monitored(service) || service->task ||
	    !unit_is_same_run(&inquiry->facts.unit, &service->unit))
		return;
	for (size_t i = 0; i < service->findings.count; i++)
		if (inquiry->facts.findings.items[i].known)
			finding_assign(&service->findings.items[i], &inquiry->facts.findings.items[i]);
	service_publish(service, 0);
}

static void on_gathered(void *userdata) {
	Inquiry *inquiry = userdata;

	inquiry->gathering = NULL;
	share_results(inquiry);
	inquiry->done(inquiry->spec, &inquiry->facts, inquiry->userdata);
	cancel(&inquiry->pending);
}

Pending *inquiry_start(Service *service, InquiryKind kind, InquiryFn done, void *userdata) {
	static const unsigned goals[] = {
		[INQUIRE_HEALTH] = GOAL_CHECKS,
		[INQUIRE_PREFLIGHT] = GOAL_PREFLIGHT,
		[INQUIRE_SURROUNDINGS] = 0,
	};
	Inquiry *inquiry = NEW(Inquiry);

	*inquiry = (Inquiry){
		.pending.cancel = cancel,
		.service = service,
		.generation = generation_ref(service->manager->generation),
		.spec = service->spec,
		.facts.findings = findings_copy(&service->findings),
		.done = done,
		.userdata = userdata,
	};
	findings_forget(&inquiry->facts.findings);

	const FactsRequest request = {
		.site = &service->manager->site,
		.spec = service->spec,
		.surroundings = kind == INQUIRE_SURROUNDINGS,
		.unit = true,
		.processes = kind == INQUIRE_PROCESSES || kind == INQUIRE_PROCESSES_IN_PASSING ||
			     kind == INQUIRE_STRAYS,
		.in_passing = kind == INQUIRE_PROCESSES_IN_PASSING,
		.authority = kind == INQUIRE_STRAYS ? &service->spec->reap : NULL,
		.goals = goals[kind],
		.with_details = true,
		.remembered = &service->record.residuals,
	};
	inquiry->gathering = facts_gather(&request, &inquiry->facts, on_gathered, inquiry);
	return &inquiry->pending;
}
