#include "daemon/watch/errand.h"

#include "daemon/event-log.h"
#include "daemon/watch/deeds.h"
#include "daemon/watch/probe.h"

const char *const errand_names[] = { "probe", "expand", "pause", "resume", "replication-start", NULL };

struct Errand {
	Pending pending;
	Watch *watch;
	Generation *generation; /* in which `spec` lives */
	const WatchSpec *spec;
	ErrandKind kind;
	Caller caller;
	Pending *waiting;
	ErrandDoneFn done;
	void *userdata;
};

static const Check *action_of(const WatchSpec *spec, ErrandKind kind) {
	const Check *const actions[] = {
		[ERRAND_PROBE] = spec->controls.self_test,
		[ERRAND_EXPAND] = spec->expand,
		[ERRAND_PAUSE_REBUILD] = spec->controls.raid_pause,
		[ERRAND_RESUME_REBUILD] = spec->controls.raid_resume,
		[ERRAND_START_REPLICATION] = spec->controls.replication_start,
	};

	return actions[kind];
}

bool errand_is_offered(const WatchSpec *spec, ErrandKind kind) {
	return spec->enabled && !spec->rule && (kind == ERRAND_PROBE || action_of(spec, kind));
}

const char *errand_refusal(const Watch *watch, ErrandKind kind) {
	static const char *const unless_configured[] = {
		[ERRAND_EXPAND] = "it has no 'then.expand'",
		[ERRAND_PAUSE_REBUILD] = "it has no 'raid_control.pause_resume'",
		[ERRAND_RESUME_REBUILD] = "it has no 'raid_control.pause_resume'",
		[ERRAND_START_REPLICATION] = "it has no 'replication_control.start'",
	};

	if (!watch->spec->enabled)
		return "it is disabled by 'enabled: false'";
	if (watch->spec->rule)
		return "it is a check of its service; see 'sermoctl explain' for that";
	if (watch->errand)
		return "it is busy with an earlier request";
	if (kind == ERRAND_EXPAND && watch->acting)
		return "it is acting by itself at this moment";
	if (kind == ERRAND_PROBE)
		return NULL;
	return action_of(watch->spec, kind) ? deed_service_obstacle(watch) : unless_configured[kind];
}

bool errand_expands(const Watch *watch) {
	return watch->errand && watch->errand->kind == ERRAND_EXPAND;
}

void errand_free(Errand *errand) {
	if (!errand)
		return;
	errand->watch->errand = NULL;
	pending_cancel(&errand->waiting);
	generation_unref(errand->generation);
	free(errand);
}

static void finish(CheckResult *result, Pace pace, void *userdata) {
	Errand *errand = userdata;

	errand->waiting = NULL;
	if (errand->done)
		errand->done(errand->spec, result, errand->userdata);
	errand_free(errand);
}

static void log_result(const Errand *errand, const CheckResult *result) {
	bool is_done = result->status == CHECK_OK;
	const Event event = {
		.kind = is_done ? EVENT_ACTION : EVENT_ERROR,
		.watch = errand->watch->name,
		.action = errand->kind == ERRAND_PROBE ? "self-test" : errand_names[errand->kind],
		.status = is_done ? "ok" : "failed",
		.output = result->output,
	};

	if (errand->kind == ERRAND_EXPAND)
		deed_report(errand->watch, DEED_EXPAND, result, &errand->caller);
	else
		event_log(errand->watch->manager, event_by(event, &errand->caller), "%s", result->message);
}

static void on_acted(CheckResult *result, Pace pace, void *userdata) {
	Errand *errand = userdata;

	log_result(errand, result);
	if (errand->kind != ERRAND_PROBE) {
		finish(result, pace, errand);
	} else if (errand->watch->spec == errand->spec) {
		errand->waiting = watch_probe(errand->watch, finish, errand);
	} else {
		check_conclude(result, CHECK_UNAVAILABLE, "the configuration was reloaded meanwhile");
		finish(result, pace, errand);
	}
}

static void silence(Pending *pending) {
	CONTAINER_OF(pending, Errand, pending)->done = NULL;
}

Pending *errand_start(Watch *watch, ErrandKind kind, const Caller *caller, ErrandDoneFn done,
		      void *userdata) {
	const Check *action = action_of(watch->spec, kind);
	Errand *errand = NEW(Errand);

	*errand = (Errand){
		.pending.cancel = silence,
		.watch = watch,
		.generation = generation_ref(watch->manager->generation),
		.spec = watch->spec,
		.kind = kind,
		.caller = caller_copy(caller),
		.done = done,
		.userdata = userdata,
	};
	errand->waiting = action ? watch_run(watch, action, NULL, on_acted, errand)
				 : watch_probe(watch, finish, errand);
	watch->errand = errand;
	return &errand->pending;
}
