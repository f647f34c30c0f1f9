#include "daemon/watch/mounting.h"

#include "base/text.h"
#include "check/action/mount.h"
#include "daemon/event-log.h"
#include "daemon/watch/kill.h"
#include "daemon/watch/mount-count.h"

const char *const mount_verb_names[] = { "mount", "umount", "blockers", "alert", NULL };

typedef struct Victim {
	Mounting *mounting;
	Prey prey;
	Pending *hunt;
} Victim;

struct Mounting {
	Link link;
	Pending pending;
	Watch *watch;
	Generation *generation; /* in which `spec` lives */
	const MountSpec *spec;
	Arena *arena;
	MountRequest request; /* each way to insist is struck off once it has been tried */
	Caller caller;
	Timer *beginning; /* NULL once it has begun */
	MountStep step;
	Pending *waiting;
	CheckResult result; /* of the latest step */
	Victim victims[CHECK_INCIDENTS_MAX];
	size_t n_victims;
	size_t n_hunts;
	Buffer notes; /* what became of each victim */
	MountOutcome outcome;
	MountDoneFn done;
	void *userdata;
};

static void take_step(Mounting *mounting, MountStep step);

static void mounting_free(Mounting *mounting) {
	list_remove(&mounting->link);
	timer_free(mounting->beginning);
	pending_cancel(&mounting->waiting);
	for (size_t i = 0; i < mounting->n_victims; i++) {
		pending_cancel(&mounting->victims[i].hunt);
		prey_release(&mounting->victims[i].prey);
	}
	check_result_clear(&mounting->result);
	buffer_clear(&mounting->notes);
	generation_unref(mounting->generation);
	arena_free(mounting->arena);
}

void mountings_abandon(Watch *watch) {
	LIST_FOR_EACH (Mounting, mounting, watch->mountings)
		mounting_free(mounting);
}

static int read_count(const Mounting *mounting, MountCount *ret, Error *error) {
	return mount_count_read(mounting->watch->manager->site.runtime, mounting->spec, ret, error);
}

static uint32_t count_users(const Mounting *mounting) {
	MountCount count = {};

	read_count(mounting, &count, NULL);
	return count.users;
}

static void finish(Mounting *mounting, const char *status, const char *message) {
	MountOutcome *outcome = &mounting->outcome;
	const Event event = {
		.kind = streq(status, "ok") ? EVENT_ACTION : EVENT_ERROR,
		.watch = mounting->watch->name,
		.action = mount_verb_names[outcome->verb],
		.status = status,
		.output = mounting->result.output,
	};

	outcome->status = status;
	outcome->message = arena_format(mounting->arena, "%s%s", message, buffer_text(&mounting->notes));
	outcome->output = mounting->result.output;
	outcome->users = count_users(mounting);
	outcome->blockers = &mounting->result.incidents;
	if (outcome->verb != VERB_BLOCKERS)
		event_log(mounting->watch->manager, event_by(event, &mounting->caller), "%s",
			  outcome->message);
	if (mounting->done)
		mounting->done(outcome, mounting->userdata);
	mounting_free(mounting);
}

static void on_hunted(CheckResult *result, Pace pace, void *userdata) {
	Victim *victim = userdata;
	Mounting *mounting = victim->mounting;

	victim->hunt = NULL;
	buffer_printf(&mounting->notes, "; %s", result->message);
	if (check_find_datum(result, "signal"))
		*ARENA_PUSH(mounting->arena, mounting->outcome.signalled) = victim->prey.handle.pid;
	if (--mounting->n_hunts == 0)
		take_step(mounting, MOUNT_DETACH);
}

/* Returns whether there is any to wait for. */
static bool hunt_blockers(Mounting *mounting) {
	FOR_EACH (blocker, mounting->result.incidents) {
		const Datum *killable = data_find(&blocker->data, "killable");
		Victim *victim = &mounting->victims[mounting->n_victims];

		if (!killable || !killable->integer ||
		    !prey_of_data(mounting->arena, &blocker->data, &victim->prey))
			continue;
		victim->mounting = mounting;
		victim->hunt = kill_blocker(mounting->watch, mounting->outcome.spec, &victim->prey, on_hunted,
					    victim);
		mounting->n_victims++;
	}
	mounting->n_hunts = mounting->n_victims;
	if (mounting->n_hunts == 0)
		buffer_puts(&mounting->notes, "; no blocker matches mount.stop_policy.kill_only_if");
	return mounting->n_hunts > 0;
}

/* Returns whether another way is being tried. */
static bool insist(Mounting *mounting) {
	MountRequest *request = &mounting->request;

	if (mounting->result.status == CHECK_NOT_OK || count_users(mounting) == 0)
		return false;
	if (request->kill_blockers && mounting->result.incidents.count > 0) {
		request->kill_blockers = false;
		if (hunt_blockers(mounting))
			return true;
	}
	if (request->force) {
		request->force = false;
		take_step(mounting, MOUNT_DETACH_BY_FORCE);
	} else if (request->lazy) {
		request->lazy = false;
		take_step(mounting, MOUNT_DETACH_LAZILY);
	}
	return mounting->waiting;
}

/* A tool's word is not enough: `nofail` hides a failure, and mounts can be stacked. */
static void verify(Mounting *mounting) {
	MountOutcome *outcome = &mounting->outcome;
	bool is_mounted = count_users(mounting) > 0;

	if (outcome->verb == VERB_MOUNT && !is_mounted) {
		finish(mounting, "failed",
		       "mount reported no error, but nothing is mounted at exactly that path");
	} else if (outcome->verb == VERB_UMOUNT && is_mounted) {
		finish(mounting, "failed", "umount reported no error, but something is still mounted there");
	} else {
		outcome->forced = mounting->step == MOUNT_DETACH_BY_FORCE;
		outcome->lazy = mounting->step == MOUNT_DETACH_LAZILY;
		finish(mounting, "ok",
		       arena_format(mounting->arena, "%s%s%s", mounting->result.message,
				    outcome->forced ? " by force" : "", outcome->lazy ? " lazily" : ""));
	}
}

static void on_step(CheckResult *result, Pace pace, void *userdata) {
	Mounting *mounting = userdata;

	mounting->waiting = NULL;
	check_result_assign(&mounting->result, result);
	if (result->status == CHECK_OK)
		verify(mounting);
	else if (mounting->request.verb == VERB_ALERT)
		finish(mounting, "failed", result->message);
	else if (!insist(mounting))
		finish(mounting, result->incidents.count > 0 ? "blocked" : "failed", result->message);
}

static void take_step(Mounting *mounting, MountStep step) {
	Pair variable = { "step", mount_step_names[step] };
	const CheckContext context = { .variables = &(Pairs){ &variable, 1 }, .asked_at = clock_now() };

	mounting->step = step;
	mounting->waiting = check_submit(mounting->watch->manager->site.pool, mounting->spec->action,
					 &context, PACE_UNKNOWN, on_step, mounting);
}

static void recount(Mounting *mounting, MountCount count, int change) {
	Error error;

	if (mounting->spec->refcount)
		count.users += change;
	if (mount_count_write(mounting->watch->manager->site.runtime, mounting->spec, &count, &error) < 0)
		finish(mounting, "failed", error.message);
	else
		finish(mounting, "ok",
		       arena_format(mounting->arena, "%s %s mounted; its count is %u", mounting->spec->path,
				    change > 0 ? "was already" : "stays", count.users));
}

static bool only_looks(const Mounting *mounting) {
	return mounting->request.verb == VERB_BLOCKERS;
}

/* Two watches may name one path. A search for blockers holds up only its like. */
static bool has_rival(const Mounting *mounting) {
	LIST_FOR_EACH (Watch, watch, mounting->watch->manager->watches)
		LIST_FOR_EACH (Mounting, other, watch->mountings)
			if (other != mounting && !other->beginning &&
			    only_looks(other) == only_looks(mounting) &&
			    streq(other->spec->path, mounting->spec->path))
				return true;
	return false;
}

static void begin(void *userdata) {
	Mounting *mounting = userdata;
	MountVerb verb = mounting->request.verb;
	MountCount count;
	Error error;

	timer_free(MOVE(mounting->beginning));
	if (verb == VERB_UMOUNT && streq(mounting->spec->path, "/"))
		finish(mounting, "failed", "/ is never unmounted");
	else if (has_rival(mounting))
		finish(mounting, "blocked", "an earlier request for this mount is still under way");
	else if (read_count(mounting, &count, &error) < 0)
		finish(mounting, "failed", error.message);
	else if (verb == VERB_BLOCKERS)
		take_step(mounting, MOUNT_FIND_BLOCKERS);
	else if (verb == VERB_ALERT)
		take_step(mounting, MOUNT_ALERT_BLOCKERS);
	else if (verb == VERB_MOUNT && count.users > 0)
		recount(mounting, count, 1);
	else if (verb == VERB_UMOUNT && count.users > 1)
		recount(mounting, count, -1);
	else
		take_step(mounting, verb == VERB_MOUNT ? MOUNT_ATTACH : MOUNT_DETACH);
}

static void silence(Pending *pending) {
	CONTAINER_OF(pending, Mounting, pending)->done = NULL;
}

Pending *mounting_start(Watch *watch, const MountRequest *request, const Caller *caller, MountDoneFn done,
			void *userdata) {
	Arena *arena = arena_new();
	Mounting *mounting = ARENA_NEW(arena, Mounting);

	*mounting = (Mounting){
		.pending.cancel = silence,
		.watch = watch,
		.generation = generation_ref(watch->manager->generation),
		.spec = &watch->spec->mount,
		.arena = arena,
		.request = *request,
		.caller = caller_copy(caller),
		.beginning = timer_new(begin, mounting),
		.outcome = { .verb = request->verb, .spec = watch->spec },
		.done = done,
		.userdata = userdata,
	};
	list_append(&watch->mountings, &mounting->link);
	timer_set(mounting->beginning, 0);
	return &mounting->pending;
}
