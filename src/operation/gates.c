/* The steps that decide whether an operation may act at all. */

#include "base/log.h"
#include "base/text.h"
#include "operation/step.h"

#define RETRY_DELAY (10 * MSEC)
#define CENSUS_TRIES 3
#define STORE_TIMEOUT (5 * SECOND)

static bool stops(Action action) {
	return action == ACTION_STOP || action == ACTION_RESTART;
}

static Next judge_reloadable(Operation *operation, const char *state) {
	const char *name = operation->request.spec->unit;
	const UnitState *unit = &operation->facts.unit;

	if (unit->status != UNIT_ACTIVE)
		return refuse(operation, STATUS_FAILED, "%s is %s, so there is nothing to reload; start it",
			      name, state);
	if (!unit->can_reload && !operation->request.spec->reload.command &&
	    !operation->request.spec->reload.signal)
		return refuse(operation, STATUS_FAILED,
			      "%s has no way to reload; restart it, or give it a 'reload' command or signal",
			      name);
	return pass(operation, "%s is %s", name, state);
}

Next judge_enabled(Operation *operation) {
	return operation->request.spec->enabled
		       ? NEXT_STEP
		       : refuse(operation, STATUS_FAILED, "the service is disabled by 'enabled: false'");
}

Next judge_usable(Operation *operation) {
	const ServiceSpec *spec = operation->request.spec;
	const UnitState *unit = &operation->facts.unit;
	Action action = operation->request.action;
	AUTO_FREE char *state = unit_state_describe(unit);

	if (judge_enabled(operation) == NEXT_END)
		return NEXT_END;
	if (!site_has_backend(operation->request.site, spec))
		return refuse(operation, STATUS_FAILED,
			      "there is no init system here (backend none) to %s it with",
			      action_names[action]);
	/* One that runs without its unit file can be stopped, but would not come back. */
	if (!unit->answered || (!unit->loaded && !(action == ACTION_STOP && unit->status == UNIT_ACTIVE)))
		return refuse(operation, STATUS_FAILED, "%s is %s", spec->unit, state);
	if (judge_controllable(operation) == NEXT_END)
		return NEXT_END;
	if (unit_is_umbrella(unit)) {
		AUTO_FREE char *instances = strings_join(&unit->relations[RELATION_CONSISTS_OF], ", ");
		return refuse(operation, STATUS_FAILED,
			      "%s runs nothing itself and only groups %s; supervise one of those", spec->unit,
			      instances);
	}
	if (stops(action) && unit->has_job)
		return refuse(operation, STATUS_BLOCKED,
			      "%s is %s and has a job pending, which a stop would cancel", spec->unit, state);
	/* What the init system runs for a start or a reload would look like a stray. */
	if (action == ACTION_REAP && (unit->has_job || unit->in_transition))
		return refuse(operation, STATUS_BLOCKED, "%s is %s; try again when it has come to rest",
			      spec->unit, state);
	if (action == ACTION_REPAIR && !unit_is_down(unit))
		return refuse(operation, STATUS_FAILED,
			      "%s is %s; only a failed or inactive unit can be repaired", spec->unit, state);
	/* Only at the last look, since a lock or a guard is the earlier reason to give. */
	if (action == ACTION_RELOAD && operation->holds_lock)
		return judge_reloadable(operation, state);
	return pass(operation, "%s is %s", spec->unit, state);
}

Next judge_operation_lock(Operation *operation) {
	const OperationRequest *request = &operation->request;
	Error error;

	if (!operation_is_real(operation))
		return operation_lock_is_held(request->site->runtime, request->spec->name)
			       ? refuse(operation, STATUS_BLOCKED, "operation in progress")
			       : NEXT_STEP;

	int r = operation_lock_take(request->site->runtime, request->spec->name, &error);
	if (r == -EAGAIN)
		return look_again(operation, RETRY_DELAY);
	if (r < 0)
		return refuse(operation, r == -EEXIST ? STATUS_BLOCKED : STATUS_FAILED, "%s", error.message);

	operation->holds_lock = true;
	locks_reclaim(request->site->runtime, request->spec->name);
	if (request->observer->locked)
		request->observer->locked(request->userdata);
	return NEXT_STEP;
}

Next judge_named_locks(Operation *operation) {
	AUTO(buffer_clear) Buffer held = {};
	Error error;

	locks_clear(&operation->locks);
	if (locks_list_active(operation->request.site->runtime, operation->request.spec->name,
			      &operation->locks, &error) < 0)
		return refuse(operation, STATUS_FAILED, "%s", error.message);

	FOR_EACH (lock, operation->locks) {
		AUTO_FREE char *description = lock_describe(lock);
		buffer_separate(&held, "; ");
		buffer_puts(&held, description);
	}
	return held.size > 0 ? refuse(operation, STATUS_BLOCKED, "%s", held.data) : NEXT_STEP;
}

bool has_preflight(const Operation *operation) {
	FOR_EACH (entry, operation->request.spec->checks)
		if (entry->section == SECTION_PREFLIGHT)
			return true;
	return !operation_is_real(operation);
}

Next judge_preflight(Operation *operation) {
	ssize_t failed = operation_first_failure(operation, SECTION_PREFLIGHT);
	if (failed < 0)
		return NEXT_STEP;

	AUTO_FREE char *why = findings_describe(&operation->checks, operation->request.spec, failed);
	operation->undecided = !operation->checks.items[failed].known;
	if (operation->undecided)
		return refuse(operation, STATUS_PREFLIGHT_FAILED, "no stored result; running it needs root");
	return refuse(operation, STATUS_PREFLIGHT_FAILED, "%s", why);
}

bool has_guards(const Operation *operation) {
	FOR_EACH (rule, operation->request.spec->rules)
		if (rule->blocks & ACTION_BIT(operation->request.action))
			return true;
	return !operation_is_real(operation);
}

Next judge_guards(Operation *operation) {
	const OperationRequest *request = &operation->request;
	const Findings *findings = &operation->facts.findings;
	GuardVerdict verdict = findings_judge_guards(findings, request->spec, request->action);

	if (verdict.judgement.truth == TRUTH_FALSE)
		return NEXT_STEP;

	AUTO_FREE char *why = guard_verdict_describe(&verdict, findings, request->spec, request->action);
	operation->undecided = verdict.judgement.truth == TRUTH_PENDING;
	return refuse(operation, verdict.judgement.truth == TRUTH_TRUE ? STATUS_BLOCKED : STATUS_FAILED, "%s",
		      why);
}

static bool has_strict_member(const Roster *roster) {
	FOR_EACH (member, *roster)
		if (member->strict)
			return true;
	return false;
}

static bool has_known_residual(const Roster *roster, const ProcessHandles *residuals) {
	FOR_EACH (member, *roster)
		if (!member->delegated && handles_contain(residuals, member->process.stat.handle))
			return true;
	return false;
}

static Next judge_strays(Operation *operation) {
	Roster *roster = &operation->facts.roster;

	keep_strays(roster);
	unit_state_assign(&operation->before, &operation->facts.unit);
	operation->has_leftovers = roster->count > 0;
	if (roster->count == 0 || has_killable(roster))
		return pass(operation, "%zu stray", roster->count);

	AUTO_FREE char *list = roster_describe(roster);
	operation->residuals = MOVE(*roster);
	return refuse(operation, STATUS_BLOCKED, "reap.kill_only_if authorises none of its strays: %s", list);
}

/* What is running although the unit is down, or since an earlier stop, must be gone before a start. */
static Next judge_survivors(Operation *operation) {
	const OperationRequest *request = &operation->request;
	const Roster *roster = &operation->facts.roster;
	bool restarts = request->action == ACTION_RESTART || request->resumes;
	bool are_residuals = unit_is_down(&operation->facts.unit) && roster->count > 0;

	if (restarts && are_residuals && (request->resumes || has_killable(roster)))
		operation->has_leftovers = true;
	else if (has_known_residual(roster, &request->record->residuals))
		return refuse_orphans(operation, "still running from an earlier stop");
	else if ((restarts || request->action == ACTION_REPAIR || request->record->stop_unproven) &&
		 are_residuals)
		return refuse_orphans(operation, "still running though the unit is down");
	return NEXT_STEP;
}

/* They would outlast the stop and bar the start, which for an SSH server locks everybody out. */
static Next judge_logins(Operation *operation) {
	const OperationRequest *request = &operation->request;
	bool is_native =
		request->action == ACTION_RESTART && request->spec->restart_policy.mode == RESTART_NATIVE;

	if (!stops(request->action) || is_native || unit_is_down(&operation->facts.unit))
		return NEXT_STEP;
	FOR_EACH (member, operation->facts.roster)
		if (member->in_login)
			return refuse(operation, STATUS_BLOCKED,
				      "pid %d belongs to a login session, which would outlast the stop and "
				      "bar the next start; set 'restart_policy: {mode: native}', or mark "
				      "such processes as 'delegated'",
				      member->process.stat.handle.pid);
	return NEXT_STEP;
}

Next judge_processes(Operation *operation) {
	const OperationRequest *request = &operation->request;
	const UnitState *unit = &operation->facts.unit;
	Roster *roster = &operation->facts.roster;

	if (operation->facts.roster_failure && unit->answered && ++operation->cursor < CENSUS_TRIES)
		return look_again(operation, RETRY_DELAY);
	if (operation->facts.roster_failure)
		return refuse(operation, STATUS_FAILED, "its processes cannot be identified: %s",
			      operation->facts.roster_failure);
	if (request->action == ACTION_RESTART && unit->status == UNIT_ACTIVE &&
	    identity_is_strict(&request->spec->identity) && !has_strict_member(roster))
		return refuse(
			operation, STATUS_BLOCKED,
			"%s is active, but none of its processes fits the exe and user under 'processes'",
			request->spec->unit);
	FOR_EACH (warning, roster->warnings)
		operation_warn(operation, "%s", *warning);

	roster_drop_delegated(roster);
	if (request->action == ACTION_REAP)
		return judge_strays(operation);
	if (judge_logins(operation) == NEXT_END)
		return NEXT_END;
	if (request->action != ACTION_STOP && judge_survivors(operation) == NEXT_END)
		return NEXT_END;

	/* A child that loses its parent and leaves the control group can be found no other way. */
	operation->remembered.count = 0;
	FOR_EACH (member, *roster)
		*PUSH(operation->remembered) = member->process.stat.handle;
	if (roster_principal(roster))
		operation->old_principal = roster_principal(roster)->process.stat.handle;
	unit_state_assign(&operation->before, unit);
	return pass(operation, "%zu found", roster->count);
}

Next judge_moment(Operation *operation) {
	const OperationRequest *request = &operation->request;
	const UnitState *unit = &operation->facts.unit;
	AUTO_FREE char *state = unit_state_describe(unit);

	if (judge_usable(operation) == NEXT_END || judge_named_locks(operation) == NEXT_END)
		return NEXT_END;
	if (!operation->before.answered)
		unit_state_assign(&operation->before, unit);
	if (!unit_is_same_run(unit, &operation->before) ||
	    (operation->judged_on.answered && !unit_is_same_run(unit, &operation->judged_on)))
		return refuse(operation, STATUS_BLOCKED, "%s was started or stopped meanwhile, and is now %s",
			      request->spec->unit, state);
	return judge_mandate(operation);
}

/* Once it has stopped the unit, only a person's own stop withholds a restart's start. */
Next judge_mandate(Operation *operation) {
	const OperationRequest *request = &operation->request;

	if (operation->overruled && operation->stage < STAGE_STARTING)
		return refuse(operation, STATUS_BLOCKED, "someone else has stopped %s meanwhile",
			      request->spec->unit);
	if (request->mode != MODE_AUTOMATIC || operation->stage > STAGE_COMMITTED)
		return NEXT_STEP;

	AUTO_FREE char *objection = request->observer->objection(
		&operation->facts.unit, &operation->facts.surroundings, request->userdata);
	return objection ? refuse(operation, STATUS_BLOCKED, "%s", objection) : NEXT_STEP;
}

static void on_intent_stored(const char *failure, void *userdata) {
	operation_acted(userdata, failure);
}

static void give_up_on_store(Operation *operation) {
	pending_cancel(&operation->pending);
	operation_acted(operation,
			operation->request.site->store ? "it does not answer" : "it could not be opened");
}

void store_intent(Operation *operation) {
	const OperationRequest *request = &operation->request;
	Store *store = request->site->store;

	operation->stage = STAGE_COMMITTED;
	intent_clear(&request->record->intent);
	request->record->intent = (Intent){ .dependents = strings_copy(&operation->dependents),
					    .since = clock_now(),
					    .action = request->resumes ? ACTION_RESTART : request->action,
					    .automatic = request->mode == MODE_AUTOMATIC };
	request->record->stop_unproven |= stops(request->action) && unit_needs_stop(operation);
	if (request->mode == MODE_AUTOMATIC)
		policy_charge(&request->spec->policy, &request->record->policy, clock_now());

	if (store)
		operation->pending = store_save_service(store, request->record, on_intent_stored, operation);
	operation_pause(operation, store ? STORE_TIMEOUT : 0, give_up_on_store);
}

Next judge_intent(Operation *operation) {
	if (!operation->failure)
		return NEXT_STEP;
	/* A budget that a crash could forget is no budget. A person, though, must still be able to act. */
	if (operation->request.mode == MODE_AUTOMATIC)
		return refuse(operation, STATUS_FAILED, "automatic actions need the state database, but: %s",
			      operation->failure);
	log_warning("%s: going on without a stored intent; the state database failed: %s",
		    operation->request.spec->name, operation->failure);
	return NEXT_STEP;
}

Next judge_last_look(Operation *operation) {
	if (judge_moment(operation) == NEXT_END)
		return NEXT_END;
	operation_announce(operation);
	return NEXT_STEP;
}
