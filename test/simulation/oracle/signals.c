/* Who may get a signal, and when. */

#include <signal.h>

#include "base/text.h"
#include "coverage.h"
#include "oracle/deed.h"
#include "trace.h"

static bool is_stray(const Deed *deed, const Proc *proc) {
	for (const Proc *above = proc; above && above->alive; above = above->parent)
		if (above == deed->unit->main)
			return false;
	return !(deed->profile->strict && proc_is_server(proc));
}

static bool may_be_killed(const Deed *deed, const Proc *proc) {
	const Profile *profile = deed->profile;

	if (deed->action == ACTION_REAP)
		return profile->reaps && proc->uid == SERVER_UID && is_stray(deed, proc);
	if (deed->action != ACTION_STOP && deed->action != ACTION_RESTART && !deed->resumes)
		return false;
	return proc_is_server(proc) &&
	       (profile->killing == KILL_LISTED || (profile->killing == KILL_AUTO && profile->strict));
}

static void judge_moment(const Deed *deed, const Proc *proc) {
	const Unit *unit = deed->unit;
	bool is_settled = is_old_news(unit->changed_at);

	if (unit->phase == PHASE_DEACTIVATING && is_settled)
		violation("kill-moment", "#%u signals pid %d while the stop job runs", deed->number,
			  proc->pid);
	if (deed->action == ACTION_REAP)
		return;
	if (proc == unit->main || (!unit_is_stopped(unit) && is_settled))
		violation("kill-moment", "#%u signals pid %d of a running unit", deed->number, proc->pid);
	if (deed_has_sent(deed, ORDER_STOP) && proc->outlived_stop_at > deed->began_at &&
	    clock_now() - proc->outlived_stop_at < GRACEFUL_TIMEOUT)
		violation("kill-moment", "#%u does not wait for pid %d", deed->number, proc->pid);
}

static void judge_kill(const Deed *deed, Proc *proc, int number) {
	if (!may_be_killed(deed, proc) || (number != SIGTERM && number != SIGKILL))
		violation("kill-authority", "#%u has no authority over pid %d", deed->number, proc->pid);
	judge_moment(deed, proc);

	if (number == SIGTERM) {
		proc->terminated_by = deed;
		proc->terminated_at = clock_now();
		cover(deed->action == ACTION_REAP ? "stray reaped" : "residual terminated");
		return;
	}
	if (proc->terminated_by != deed || clock_now() - proc->terminated_at < TERM_TIMEOUT)
		violation("kill-moment", "#%u kills pid %d before SIGTERM has had its time", deed->number,
			  proc->pid);
	cover("process killed");
}

static void judge_reload(const Deed *deed, const Proc *proc, int number) {
	const Unit *unit = deed->unit;

	if (!deed->profile->reloads_by_signal || number != SIGHUP || proc != unit->main ||
	    !proc_is_server(proc))
		violation("kill-authority", "#%u may not send that to pid %d", deed->number, proc->pid);
	if (unit->phase == PHASE_DEACTIVATING && is_old_news(unit->changed_at))
		violation("kill-moment", "#%u signals pid %d while the stop job runs", deed->number,
			  proc->pid);
	cover("reload signal");
}

void oracle_on_signal(Proc *proc, int number) {
	trace("sermod", "-> SIG%s to pid %d", sigabbrev_np(number), proc->pid);
	const Deed *deed = judge_act("a signal");

	if (proc->unit != deed->unit)
		violation("wrong-process", "#%u signals pid %d in %s", deed->number, proc->pid, proc->cgroup);
	if (proc->delegated || proc->exe_deleted)
		violation("kill-authority", "#%u signals pid %d, which is %s", deed->number, proc->pid,
			  proc->delegated ? "delegated" : "of unknown identity");
	if (deed->action == ACTION_RELOAD)
		judge_reload(deed, proc, number);
	else
		judge_kill(deed, proc, number);
}
