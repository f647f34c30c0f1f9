/* Follows every operation from its start to its end, by standing between the daemon and the engine. */

#include "coverage.h"
#include "fakes/loop.h"
#include "fakes/wrap.h"
#include "oracle/deed.h"
#include "trace.h"

WRAPPED(operation_start);

Wishes wishes;
Deeds deeds;

void oracle_reset(void) {
	FOR_EACH (deed, deeds)
		free(*deed);
	free(deeds.items);
	deeds = (Deeds){};
	wishes = (Wishes){};
	results_reset();
	stops_reset();
}

size_t oracle_count_operations(void) {
	return deeds.count;
}

bool oracle_is_waiting(size_t count) {
	for (size_t i = 0; i < count; i++)
		if (!deeds.items[i]->ended)
			return true;
	return false;
}

bool oracle_is_acting(void) {
	return loop_cause && loop_cause->charged_at != 0;
}

const Deed *deed_rival(const Deed *deed) {
	FOR_EACH (other, deeds)
		if (*other != deed && (*other)->unit == deed->unit && !(*other)->ended)
			return *other;
	return NULL;
}

void oracle_on_probe(const Unit *unit, Flag flag, bool is_up) {
	if (!loop_cause || loop_cause->unit != unit)
		return;
	trace("probe", "#%u finds that %s is %s%s", loop_cause->number, unit->name, is_up ? "" : "not ",
	      flag_names[flag]);
	loop_cause->answers[flag] = is_up ? ANSWER_UP : ANSWER_DOWN;
	if (flag == FLAG_BUSY && is_up)
		cover("operation under a guard");
}

static void on_step(const StepReport *report, void *userdata) {
	Deed *deed = userdata;

	if (report->state == STEP_RUNNING && !world.daemon_is_dead)
		trace("engine", "#%u %s", deed->number, report->name);
	deed->real_observer->step(report, deed->real_userdata);
}

static void on_locked(void *userdata) {
	Deed *deed = userdata;
	deed->real_observer->locked(deed->real_userdata);
}

static char *on_objection(const UnitState *unit, const Surroundings *surroundings, void *userdata) {
	Deed *deed = userdata;
	char *objection = deed->real_observer->objection(unit, surroundings, deed->real_userdata);

	if (objection)
		cover("automatic action refused at the last moment");
	return objection;
}

static void on_cascade_done(const char *failure, void *userdata) {
	Deed *deed = userdata;

	loop_cause = deed;
	deed->cascade_done(failure, deed->cascade_token);
}

static Pending *on_cascade(CascadeDoneFn done, void *token, void *userdata) {
	Deed *deed = userdata;

	deed->cascade_done = done;
	deed->cascade_token = token;
	return deed->real_observer->cascade(on_cascade_done, deed, deed->real_userdata);
}

static void on_acting(void *userdata) {
	Deed *deed = userdata;

	judge_gates(deed);
	deed->cleared = true;
	deed->real_observer->acting(deed->real_userdata);
}

static void on_overdue(const char *message, void *userdata) {
	Deed *deed = userdata;
	deed->real_observer->overdue(message, deed->real_userdata);
}

static void on_finished(const Outcome *outcome, void *userdata) {
	Deed *deed = userdata;

	/* What the daemon does next is its own doing. */
	loop_cause = NULL;
	results_expect(deed, outcome);
	deed->real_observer->finished(outcome, deed->real_userdata);
	results_confirm();
}

static void cover_circumstances(const Deed *deed) {
	if (deed_rival(deed))
		cover("operations overlap");
	if (unit_is_locked(deed->unit))
		cover("operation under a named lock");
	if (deed->action == ACTION_RESTART && unit_is_unrecognised(deed))
		cover("restart of an unrecognised process");
	if (deed->action == ACTION_START && deed_find_residual(deed))
		cover("start asked beside a residual");
}

Operation *__wrap_operation_start(const OperationRequest *request) {
	static const OperationObserver observer = {
		.step = on_step,
		.locked = on_locked,
		.objection = on_objection,
		.cascade = on_cascade,
		.acting = on_acting,
		.overdue = on_overdue,
		.finished = on_finished,
	};
	const Unit *unit = unit_find(request->spec->name);
	Deed *deed = NEW(Deed);

	*deed = (Deed){
		.number = deeds.count + 1,
		.unit = unit,
		.profile = &setup_of(request->generation)->profiles[unit_index(unit)],
		.action = request->action,
		.automatic = request->mode == MODE_AUTOMATIC,
		.resumes = request->resumes,
		.follows = !wishes.is_asking && !request->resumes && !request->judged_on,
		.began_at = clock_now(),
		.real_observer = request->observer,
		.real_userdata = request->userdata,
	};
	*PUSH(deeds) = deed;
	trace("engine", "#%u is %s %s of %s", deed->number, deed->automatic ? "an automatic" : "a manual",
	      action_names[deed->action], unit->name);
	cover_circumstances(deed);
	if (deed->follows)
		judge_cascade(deed);

	OperationRequest observed = *request;
	observed.observer = &observer;
	observed.userdata = deed;

	Deed *outer = loop_cause;
	loop_cause = deed;
	Operation *operation = __real_operation_start(&observed);
	loop_cause = outer;
	return operation;
}
