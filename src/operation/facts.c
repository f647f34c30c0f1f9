#include "operation/facts.h"

#include "base/text.h"
#include "operation/census.h"

typedef struct Gathering {
	Pending pending;
	FactsRequest request; /* what is still to do */
	Facts *facts;
	Pending *waiting;
	Timer *already_done;
	LoopFn done;
	void *userdata;
} Gathering;

static bool ask_next(Gathering *gathering);

void facts_clear(Facts *facts) {
	facts->surroundings = (Surroundings){};
	unit_state_clear(&facts->unit);
	findings_clear(&facts->findings);
	roster_clear(&facts->roster);
	replace_string(&facts->roster_failure, NULL);
}

static void cancel(Pending *pending) {
	Gathering *gathering = CONTAINER_OF(pending, Gathering, pending);

	pending_cancel(&gathering->waiting);
	timer_free(gathering->already_done);
	free(gathering);
}

static void proceed(void *userdata) {
	Gathering *gathering = userdata;
	LoopFn done = gathering->done;
	void *owner = gathering->userdata;

	gathering->waiting = NULL;
	if (ask_next(gathering))
		return;
	cancel(&gathering->pending);
	done(owner);
}

static void on_unit(const UnitState *state, void *userdata) {
	Gathering *gathering = userdata;

	unit_state_assign(&gathering->facts->unit, state);
	proceed(gathering);
}

static void set_roster(Facts *facts, Roster *roster, const char *failure) {
	roster_clear(&facts->roster);
	if (roster)
		facts->roster = MOVE(*roster);
	replace_string(&facts->roster_failure, xstrdup(failure));
}

static void on_confirmation(const UnitState *state, void *userdata) {
	Gathering *gathering = userdata;
	const UnitState *earlier = &gathering->facts->unit;

	if (!unit_is_same_run(state, earlier) || state->has_job != earlier->has_job ||
	    state->main_pid != earlier->main_pid)
		set_roster(gathering->facts, NULL, "the unit was changing while they were read");
	on_unit(state, gathering);
}

static void on_surroundings(const Surroundings *surroundings, void *userdata) {
	Gathering *gathering = userdata;

	gathering->facts->surroundings = *surroundings;
	proceed(gathering);
}

static void on_census(Roster *roster, const char *failure, void *userdata) {
	Gathering *gathering = userdata;

	set_roster(gathering->facts, roster, failure);
	proceed(gathering);
}

static Pending *ask_for_processes(Gathering *gathering) {
	const FactsRequest *request = &gathering->request;
	const UnitState *unit = &gathering->facts->unit;

	/* Without the unit's control group the list would look empty, rather than be in doubt. */
	if (site_has_backend(request->site, request->spec) && !unit->answered) {
		set_roster(gathering->facts, NULL, unit_trouble(unit));
		return NULL;
	}
	Discovery discovery = site_discovery(request->site, request->spec, unit);
	discovery.cgroup = unit->cgroup ?: request->former_cgroup;
	discovery.asked_at = request->asked_at;
	discovery.with_details = request->with_details;
	if (request->remembered)
		discovery.remembered = *request->remembered;
	if (request->authority)
		discovery.authority = *request->authority;
	return census_start(request->site->pool, request->spec->name, &discovery, request->in_passing,
			    on_census, gathering);
}

/* Returns whether there is something to wait for. */
static bool ask_next(Gathering *gathering) {
	FactsRequest *request = &gathering->request;
	bool has_backend = site_has_backend(request->site, request->spec);

	if (MOVE(request->surroundings))
		gathering->waiting =
			surroundings_look(request->site, request->spec, on_surroundings, gathering);
	if (!gathering->waiting && MOVE(request->unit) && has_backend)
		gathering->waiting = site_query(request->site, request->spec, on_unit, gathering);
	if (!gathering->waiting && MOVE(request->processes))
		gathering->waiting = ask_for_processes(gathering);
	if (!gathering->waiting && MOVE(request->confirm) && has_backend)
		gathering->waiting = site_query(request->site, request->spec, on_confirmation, gathering);
	if (!gathering->waiting && request->goals) {
		const SurveyRequest survey = {
			.site = request->site,
			.spec = request->spec,
			.unit = &gathering->facts->unit,
			.goals = MOVE(request->goals),
			.action = request->action,
			.findings = &gathering->facts->findings,
		};
		gathering->waiting = survey_start(&survey, proceed, gathering);
	}
	return gathering->waiting;
}

Pending *facts_gather(const FactsRequest *request, Facts *facts, LoopFn done, void *userdata) {
	Gathering *gathering = NEW(Gathering);

	*gathering = (Gathering){ .pending.cancel = cancel,
				  .request = *request,
				  .facts = facts,
				  .done = done,
				  .userdata = userdata };
	if (!ask_next(gathering)) {
		gathering->already_done = timer_new(proceed, gathering);
		timer_set(gathering->already_done, 0);
	}
	return &gathering->pending;
}
