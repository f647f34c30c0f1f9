/*
 * The steps that signal a service's processes. Each signals only what the worker that has just found them
 * says is authorised, and only through process_signal(), which proves every one's identity again.
 */

#include <signal.h>

#include "base/io.h"
#include "base/quantity.h"
#include "base/text.h"
#include "operation/step.h"
#include "process/signal.h"

#define EXIT_POLL (100 * MSEC)

void victims_clear(Victims *victims) {
	FOR_EACH (victim, *victims)
		fd_close(&victim->pidfd);
	free(victims->items);
	*victims = (Victims){};
}

/* A skip is noted, and is neither a delivery nor, by itself, a failure. */
static int send_to(Operation *operation, const Member *member, int pidfd, int number) {
	const Process *process = &member->process;
	const SignalTarget target = {
		.handle = process->stat.handle, .pidfd = pidfd, .exe = process->exe, .uid = process->uid
	};
	Error error;

	int r = process->exe ? process_signal(&target, number, &error)
			     : error_set(&error, -ESTALE, "skipped signal to pid %d: identity unproven",
					 target.handle.pid);
	if (r < 0)
		operation_warn(operation, "%s", error.message);
	return r;
}

static bool is_skip(int r) {
	return r == -ESRCH || r == -ESTALE || r == -EDOM;
}

static const Victim *find_victim(const Operation *operation, const Member *member) {
	FOR_EACH (victim, operation->victims)
		if (handle_equals(victim->handle, member->process.stat.handle))
			return victim;
	return NULL;
}

static void choose_victims(Operation *operation) {
	FOR_EACH (member, operation->facts.roster) {
		ProcessHandle handle = member->process.stat.handle;
		if (member->killable)
			*PUSH(operation->victims) = (Victim){ handle, pidfd_acquire(handle.pid) };
	}
}

/* Those that were chosen for SIGTERM, are still there, and are still authorised. */
static size_t count_victims(const Operation *operation) {
	size_t count = 0;

	FOR_EACH (member, operation->facts.roster)
		count += member->killable && find_victim(operation, member);
	return count;
}

static void signal_victims(Operation *operation, int number) {
	AUTO(buffer_clear) Buffer reached = {};

	FOR_EACH (member, operation->facts.roster) {
		const Victim *victim = member->killable ? find_victim(operation, member) : NULL;
		if (!victim)
			continue;
		int r = send_to(operation, member, victim->pidfd, number);
		operation->delivery_failed |= r < 0 && !is_skip(r);
		if (r >= 0 && reached.size < 200)
			buffer_printf(&reached, "%s%d", reached.size > 0 ? ", " : "", victim->handle.pid);
	}
	if (reached.size > 0)
		operation_warn(operation, "sent %s to pid %s", number == SIGTERM ? "SIGTERM" : "SIGKILL",
			       reached.data);
}

static bool is_no_stray(const Member *member) {
	return !member->stray;
}

void keep_strays(Roster *roster) {
	roster_drop_if(roster, is_no_stray);
}

bool has_killable(const Roster *roster) {
	FOR_EACH (member, *roster)
		if (member->killable)
			return true;
	return false;
}

static Next give_up(Operation *operation) {
	if (operation->request.action == ACTION_REAP && operation->delivery_failed)
		return refuse(operation, STATUS_FAILED, "a signal could not be delivered");
	return refuse_orphans(operation, operation->request.action == ACTION_REAP
						 ? "strays are left"
						 : "still running after the stop");
}

static Next judge_phase(Operation *operation, int number, usec_t patience) {
	const UnitState *unit = &operation->facts.unit;
	Roster *roster = &operation->facts.roster;
	bool reaps = operation->request.action == ACTION_REAP;

	/* While the unit has a job, what runs may be its start or its stop at work. */
	if (operation->facts.roster_failure || unit->has_job || unit->in_transition)
		return look_again(operation, EXIT_POLL);
	if (reaps && !unit_is_same_run(unit, &operation->before))
		return refuse(operation, STATUS_FAILED, "%s was started or stopped meanwhile",
			      operation->request.spec->unit);

	roster_drop_delegated(roster);
	if (reaps)
		keep_strays(roster);
	else if (!unit_is_down(unit))
		return judge_reactivation(operation);
	if (roster->count == 0)
		return all_gone(operation);
	if (operation->cancelled)
		return look_again(operation, EXIT_POLL);

	if (operation->cursor++ == 0) {
		if (number == SIGTERM)
			choose_victims(operation);
		if (count_victims(operation) == 0)
			return give_up(operation);
		if (operation->stage == STAGE_COMMITTED && judge_mandate(operation) == NEXT_END)
			return NEXT_END;
		signal_victims(operation, number);
		operation->step_began = clock_now();
	}
	if (clock_now() - operation->step_began < patience)
		return look_again(operation, EXIT_POLL);
	if (number == SIGKILL || count_victims(operation) == 0)
		return give_up(operation);
	return pass(operation, "%zu still running after %s", count_victims(operation),
		    format_duration(patience).text);
}

bool has_leftovers(const Operation *operation) {
	return operation->has_leftovers;
}

/* Of a unit that was down already: waiting for its leftovers outdates the last look before any job. */
bool may_have_waited(const Operation *operation) {
	return operation->stage == STAGE_COMMITTED && unit_is_down(&operation->before) &&
	       (operation->request.action == ACTION_RESTART || operation->request.resumes);
}

Next judge_term(Operation *operation) {
	return judge_phase(operation, SIGTERM, operation->request.spec->stop_policy.term_timeout);
}

Next judge_kill(Operation *operation) {
	return judge_phase(operation, SIGKILL, operation->request.spec->stop_policy.kill_timeout);
}

static const Member *find_reload_target(const Operation *operation) {
	pid_t main_pid = operation->facts.unit.main_pid;
	bool must_be_strict = main_pid == 0 || operation->request.spec->identity.selectors.count > 0;

	FOR_EACH (member, operation->facts.roster) {
		bool named = main_pid > 0 ? member->process.stat.handle.pid == main_pid : member->in_pidfile;
		if (named && !member->delegated && (member->strict || !must_be_strict))
			return member;
	}
	return NULL;
}

Next judge_reload_signal(Operation *operation) {
	const ServiceSpec *spec = operation->request.spec;
	const UnitState *unit = &operation->facts.unit;

	if (operation->facts.roster_failure)
		return refuse(operation, STATUS_FAILED, "its processes cannot be identified: %s",
			      operation->facts.roster_failure);
	if (!unit_is_same_run(unit, &operation->before) || unit->has_job)
		return refuse(operation, STATUS_FAILED, "%s was started or stopped meanwhile", spec->unit);

	const Member *target = find_reload_target(operation);
	if (!target)
		return refuse(operation, STATUS_FAILED,
			      "no signal was sent: neither its main process nor its pidfile's fits an exe "
			      "and user under 'processes'");
	if (send_to(operation, target, -1, spec->reload.signal) < 0)
		return refuse(operation, STATUS_FAILED, "the reload signal was not delivered");
	return pass(operation, "sent SIG%s to pid %d", sigabbrev_np(spec->reload.signal),
		    target->process.stat.handle.pid);
}
