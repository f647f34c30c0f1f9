#include "daemon/cycle.h"

#include "daemon/event-log.h"
#include "daemon/publish.h"
#include "daemon/react.h"
#include "daemon/sampling.h"

static void set_tick(Service *service) {
	const Generation *generation = service->manager->generation;

	manager_set_tick(service->manager, &service->cycle.tick, service->spec->interval,
			 service->spec - generation->services.items, generation->services.count);
}

static bool is_due(const Service *service, const Check *check, const Finding *finding) {
	int64_t every = MAX(1, (check->interval + service->spec->interval / 2) / service->spec->interval);

	/* A change that could not be acted on at once may have been undone, or be unreadable by now. */
	if (check->type->internal && finding->result.status == CHECK_OK)
		return true;
	return finding->result.status == CHECK_SKIPPED || every == 1 || finding->age >= every;
}

/* Leaves in the findings only what is to serve from the cache. */
static void forget_what_is_due(const Service *service, Findings *findings, CycleKind kind) {
	const ServiceChecks *checks = &service->spec->checks;

	for (size_t i = 0; i < findings->count; i++) {
		findings->items[i].age += kind == CYCLE_GRID;
		if (is_due(service, &checks->items[i].check, &findings->items[i]))
			finding_forget(&findings->items[i]);
	}
}

static void log_new_blindness(const Service *service, size_t check) {
	const Finding *before = &service->findings.items[check];
	const Findings *findings = &service->cycle.facts.findings;
	bool took_baseline = before->memory.size == 0 && findings->items[check].memory.size > 0;

	if (findings->items[check].result.status != CHECK_UNAVAILABLE || took_baseline ||
	    (before->known && before->result.status == CHECK_UNAVAILABLE))
		return;
	AUTO_FREE char *what = findings_describe(findings, service->spec, check);
	service_log(service, LOG_WARNING, "%s", what);
}

/* A launcher has exited, and the init system names no process in its place. */
static void follow_heir(Service *service, const Member *heir) {
	Backend *backend = service->manager->site.backend;

	if (service->unit.main_pid != 0 || service->unit.status != UNIT_ACTIVE)
		return;
	if (heir && !service->spec->control && backend->type->note_process)
		backend->type->note_process(backend, service->unit_name, heir->process.stat.handle.pid);
	if (heir)
		principal_follow(&service->principal, heir->process.stat.handle.pid);
	/* Unless the configuration expects a process, the one that ended may have been a passing helper. */
	else if (service->principal.exited && !identity_names_processes(&service->spec->identity))
		principal_follow(&service->principal, 0);
}

static void adopt_results(Service *service) {
	const Facts *facts = &service->cycle.facts;

	/* What is cached for the next cycles must not be about a run that has ended. */
	bool outdated = !unit_is_same_run(&facts->unit, &service->unit);

	for (size_t i = 0; i < facts->findings.count; i++) {
		if (!facts->findings.items[i].known)
			continue;
		log_new_blindness(service, i);
		finding_assign(&service->findings.items[i], &facts->findings.items[i]);
	}
	if (outdated)
		findings_expire(&service->findings);
	service->process_found = facts->roster.count > 0;
	service->exact_process_found = false;
	FOR_EACH (member, facts->roster)
		service->exact_process_found |= member->strict;
	service->observed = true;

	follow_heir(service, roster_principal(&facts->roster));
}

static void conclude(void *userdata) {
	Service *service = userdata;
	Cycle *cycle = &service->cycle;
	CycleKind kind = MOVE(cycle->running);
	Facts facts = MOVE(cycle->facts);
	/* A job that is under way is about to bring another extra cycle, which will know how it ended. */
	bool too_early = kind == CYCLE_EXTRA && facts.unit.has_job;

	cycle->gathering = NULL;
	if (kind == CYCLE_GRID)
		sampling_note_cycle(service, &facts);
	if (kind != CYCLE_OBSERVE && !too_early && !facts.surroundings.shutting_down)
		service_react(service, &facts, kind);
	facts_clear(&facts);
	cycle_start_wanted(service);
}

static void on_gathered(void *userdata) {
	Service *service = userdata;
	Cycle *cycle = &service->cycle;
	const FactsRequest request = { .site = &service->manager->site,
				       .spec = service->spec,
				       .surroundings = true };

	cycle->gathering = NULL;
	adopt_results(service);
	service_publish(service, 0);
	if (sampling_needs_surroundings(service) ||
	    (cycle->running != CYCLE_OBSERVE && service_may_react(service->spec, &cycle->facts.findings)))
		cycle->gathering = facts_gather(&request, &cycle->facts, conclude, service);
	else
		conclude(service);
}

/* A live main process answers the question for nothing; /proc is read only when there is none. */
static bool must_look_for_processes(const Service *service) {
	const Identity *identity = &service->spec->identity;

	if (service->unit.status == UNIT_FAILED)
		return identity_is_strict(identity);
	return service->unit.status == UNIT_ACTIVE && principal_live_pid(&service->principal) == 0 &&
	       (identity_names_processes(identity) || service->unit.cgroup);
}

static bool can_start(const Service *service) {
	return service_is_monitored(service) && service->unit_heard && !service->cycle.running &&
	       !service->task && !service->inquest && !service->manager->stopping &&
	       clock_now() >= service->manager->epoch;
}

static void start(Service *service, CycleKind kind) {
	Cycle *cycle = &service->cycle;
	bool first = !service->observed;

	if (first || cycle->wanted == CYCLE_OBSERVE)
		kind = CYCLE_OBSERVE;
	cycle->wanted = CYCLE_NONE;
	cycle->running = kind;
	unit_state_assign(&cycle->facts.unit, &service->unit);
	cycle->facts.unit.main_pid = principal_live_pid(&service->principal);
	cycle->facts.findings = findings_copy(&service->findings);
	forget_what_is_due(service, &cycle->facts.findings, kind);

	FactsRequest request = {
		.site = &service->manager->site,
		.spec = service->spec,
		.asked_at = clock_now(),
		.processes = must_look_for_processes(service),
		.goals = kind == CYCLE_OBSERVE ? GOAL_CHECKS : GOAL_CHECKS | GOAL_RULES,
	};
	if (first && unit_is_down(&service->unit))
		request.goals = 0;
	cycle->gathering = facts_gather(&request, &cycle->facts, on_gathered, service);
}

static void on_tick(void *userdata) {
	Service *service = userdata;

	set_tick(service);
	if (can_start(service))
		start(service, CYCLE_GRID);
}

void cycle_start_wanted(Service *service) {
	if (service->cycle.wanted && can_start(service))
		start(service, service->cycle.wanted);
}

void cycle_request(Service *service, CycleKind kind) {
	if (service->cycle.wanted != CYCLE_OBSERVE)
		service->cycle.wanted = kind;
	cycle_start_wanted(service);
}

void cycle_schedule(Service *service) {
	bool incomplete = !service->observed;

	if (service->manager->stopping)
		return;
	set_tick(service);

	for (size_t i = 0; i < service->findings.count; i++)
		incomplete |= service->spec->checks.items[i].section == SECTION_CHECKS &&
			      !service->findings.items[i].known;
	if (incomplete)
		cycle_request(service, CYCLE_OBSERVE);
	else
		cycle_start_wanted(service);
}

void cycle_abandon(Service *service) {
	Cycle *cycle = &service->cycle;

	/* Whatever called for one off the grid still does. */
	if (cycle->running && cycle->running != CYCLE_GRID && cycle->wanted != CYCLE_OBSERVE)
		cycle->wanted = cycle->running;
	cycle->running = CYCLE_NONE;
	pending_cancel(&cycle->gathering);
	facts_clear(&cycle->facts);
}

void cycle_stop(Service *service) {
	pending_cancel(&service->inquest);
	cycle_abandon(service);
	tick_stop(&service->cycle.tick);
}

void cycle_init(Service *service) {
	service->cycle.tick = (Tick){ .fired = on_tick, .userdata = service };
}

void cycle_clear(Service *service) {
	cycle_abandon(service);
	tick_stop(&service->cycle.tick);
}
