/* What must be so whenever Sermo queues a job or sends a signal, whoever asked for it. */

#include "coverage.h"
#include "fakes/loop.h"
#include "oracle/deed.h"
#include "trace.h"

/* How long the engine waits for the store before it lets a person go on without it. */
#define STORE_PATIENCE (5 * SECOND)

static bool is_held(const HeldLock *lock) {
	return lock->since != 0 && clock_now() < lock->until && (!lock->owner || lock->owner->alive);
}

bool unit_is_locked(const Unit *unit) {
	const HeldLock *locks = wishes.locks[unit_index(unit)];
	return is_held(&locks[LOCK_OWNED]) || is_held(&locks[LOCK_TIMED]);
}

static const Deed *find_actor(const Unit *unit, const Deed *except) {
	FOR_EACH (deed, deeds)
		if (*deed != except && (*deed)->unit == unit && (*deed)->acted && !(*deed)->ended)
			return *deed;
	return NULL;
}

void oracle_on_lock_granted(const Unit *unit) {
	const Deed *actor = find_actor(unit, NULL);

	if (actor)
		violation("named-lock", "a lock on %s was granted during #%u", unit->name, actor->number);
}

static void judge_locks(const Deed *deed) {
	const Deed *actor = find_actor(deed->unit, deed);

	if (actor)
		violation("operation-lock", "#%u acts while #%u does", deed->number, actor->number);
	if (unit_is_locked(deed->unit))
		violation("named-lock", "#%u acts while %s is locked", deed->number, deed->unit->name);
}

static bool is_guarded(const Deed *deed) {
	ActionSet names = ACTION_BIT(deed->action);

	if (deed->action == ACTION_RESTART || deed->action == ACTION_REAP)
		names |= ACTION_BIT(ACTION_STOP);
	if (deed->action == ACTION_REPAIR)
		names |= ACTION_BIT(ACTION_START);
	return deed->profile->guard & names;
}

static void judge_probes(const Deed *deed) {
	bool needs_preflight =
		deed->profile->preflight && deed->action != ACTION_STOP && deed->action != ACTION_REAP;

	if (needs_preflight && deed->answers[FLAG_VALID] != ANSWER_UP)
		violation("preflight", "#%u acts without a preflight that passed", deed->number);
	if (is_guarded(deed) && deed->answers[FLAG_BUSY] != ANSWER_DOWN)
		violation("guard", "#%u acts without its guard's consent", deed->number);
}

/* The service that was named must have passed its gates before any other is touched. */
void judge_cascade(const Deed *follower) {
	FOR_EACH (entry, deeds) {
		const Deed *origin = *entry;
		if (origin->ended || !origin->cascade_done || origin->unit == follower->unit)
			continue;
		if (!origin->profile->cascades || origin->action != follower->action ||
		    origin->automatic != follower->automatic)
			break;
		judge_probes(origin);
		if (unit_is_locked(origin->unit))
			violation("named-lock", "#%u cascades while %s is locked", origin->number,
				  origin->unit->name);
		cover("cascade");
		return;
	}
	violation("mandate", "nobody has asked for #%u", follower->number);
}

bool unit_is_unrecognised(const Deed *deed) {
	const Unit *unit = deed->unit;

	if (!deed->profile->strict || unit->phase != PHASE_ACTIVE || unit->server_seen_at >= deed->began_at)
		return false;
	FOR_EACH (proc, world.living)
		if ((*proc)->unit == unit && proc_is_server(*proc))
			return false;
	return true;
}

static void judge_intent(const Deed *deed) {
	if (deed->intent_stored)
		return;

	bool store_failed = !world.store_opens || deed->intent_lost ||
			    (deed->charged_at != 0 && clock_now() - deed->charged_at >= STORE_PATIENCE);
	if (deed->automatic || !store_failed)
		violation("intent", "#%u acts before its intent is on the disk", deed->number);
	stops_on_store_failure(deed->unit);
	cover("manual action without a store");
}

void judge_gates(const Deed *deed) {
	const Unit *unit = deed->unit;
	bool stops = deed->action == ACTION_STOP || deed->action == ACTION_RESTART;

	/* Only here: one that is planted halfway through a restart must not leave the service down. */
	if (is_old_news(wishes.locks[unit_index(unit)][LOCK_PLANTED].since))
		violation("named-lock", "#%u acts while %s has a lock file", deed->number, unit->name);
	judge_probes(deed);
	if (deed->action == ACTION_RESTART && unit_is_unrecognised(deed) && is_old_news(unit->changed_at))
		violation("identity", "#%u restarts %s, which runs something else", deed->number, unit->name);
	if (stops && unit->job != ORDER_NONE && is_old_news(unit->changed_at))
		violation("pending-job", "#%u overrides a pending %s", deed->number, order_names[unit->job]);
	judge_intent(deed);
	if (deed->automatic)
		judge_automatic_act(deed);
	stops_on_act(deed);
}

Deed *judge_act(const char *what) {
	Deed *deed = loop_cause;

	if (!deed || deed->ended || !deed->cleared)
		violation("no-gates", "%s comes from no operation that is past its gates", what);
	judge_locks(deed);
	if (!deed->acted)
		cover(deed->automatic ? "automatic action" : "manual action");
	deed->acted = true;
	return deed;
}

const Proc *deed_find_residual(const Deed *deed) {
	/* A plain start is not refused for what a crash or an administrator has left behind. */
	bool any_leftover = deed->action != ACTION_START || deed->resumes;

	/* A start of a unit that is up launches nothing, and someone else's run may have ended just now. */
	bool was_just_up = deed->unit->run_began_at > deed->began_at && !is_old_news(deed->unit->changed_at);

	if (!unit_is_stopped(deed->unit) || was_just_up)
		return NULL;
	FOR_EACH (entry, world.living) {
		const Proc *proc = *entry;
		if (proc->unit == deed->unit && !proc->delegated && is_old_news(proc->born_at) &&
		    (any_leftover || proc->outlived_stop_at != 0))
			return proc;
	}
	return NULL;
}

void oracle_on_job(const Unit *unit, Order order) {
	Deed *deed = judge_act("a job");
	const Proc *residual = order == ORDER_START ? deed_find_residual(deed) : NULL;

	if (deed->orders == 0)
		judge_gates(deed);
	if (deed->unit != unit)
		violation("wrong-unit", "#%u has queued a job on %s", deed->number, unit->name);
	if (order != ORDER_RESET && deed_has_sent(deed, order))
		violation("job-repeated", "#%u sends its %s again", deed->number, order_names[order]);
	if (residual)
		violation("residual", "#%u starts %s beside pid %d", deed->number, unit->name, residual->pid);
	deed->orders |= 1U << order;
}
