#include "daemon/inquest.h"

#include "base/text.h"
#include "daemon/cycle.h"
#include "daemon/event-log.h"
#include "daemon/gate.h"
#include "daemon/task.h"
#include "init/init.h"

#define JOURNAL_TRIES 3
#define JOURNAL_TIMEOUT (30 * SECOND)
/* A unit that is bound to another follows it down within moments. */
#define TOGETHER (5 * SECOND)
/* One thing that follows from another does so within this: our stop from our intent, say. */
#define SOON (1 * MINUTE)

typedef struct Inquest {
	Pending pending;
	Service *service;
	bool is_recent; /* so what the host and other units are doing now says something about it */
	usec_t stopping_at;
	usec_t stopped_at;
	char invocation[33]; /* of the run that was stopped */
	Strings suspects;    /* the units that it needs, then those that it is part of */
	size_t n_needed;
	size_t cursor;
	unsigned n_failures;
	Pending *waiting;
} Inquest;

static void question_next(Inquest *inquest);

static void run_job(Wire *request, Buffer *reply) {
	const char *backend_name = wire_get_text(request);
	const char *unit = wire_get_text(request);
	const BackendType *backend = NULL;
	UnitHistory history = {};

	init_select(backend_name, INIT_AUTO, &backend, NULL);
	wire_put_int(reply, backend && unit ? backend->read_history(unit, &history) : -EINVAL);
	wire_put_int(reply, history.started_at);
	wire_put_int(reply, history.stopping_at);
	wire_put_int(reply, history.stopped_at);
}

const JobKind history_job = { .name = "history", .run = run_job };

static void read_history(Inquest *inquest, const char *unit, JobDoneFn done) {
	const Site *site = &inquest->service->manager->site;
	AUTO(buffer_clear) Buffer payload = {};
	const JobRequest request = job_request_for_daemon(&history_job, &payload, JOURNAL_TIMEOUT, unit);

	wire_put_text(&payload, site->backend->type->name);
	wire_put_text(&payload, unit);
	inquest->waiting = pool_submit(site->pool, &request, done, inquest);
}

/* Returns why there is none, or NULL. */
static const char *take_history(JobResult *job, UnitHistory *history) {
	int r = (int)wire_get_int(&job->reply);

	history->started_at = wire_get_int(&job->reply);
	history->stopping_at = wire_get_int(&job->reply);
	history->stopped_at = wire_get_int(&job->reply);
	return job->failure ?: r < 0 ? errno_text(r) : NULL;
}

static void cancel(Pending *pending) {
	Inquest *inquest = CONTAINER_OF(pending, Inquest, pending);

	pending_cancel(&inquest->waiting);
	strings_clear(&inquest->suspects);
	free(inquest);
}

static void close_inquest(Inquest *inquest, bool was_stopped) {
	Service *service = inquest->service;

	if (was_stopped) {
		service->record.accounted_until = clock_now();
		/* Whatever an earlier daemon left unfinished has been overtaken. */
		if (!service->task)
			intent_clear(&service->record.intent);
		service_save(service);
	}
	pending_cancel(&service->inquest);
	inquest_follow_cause(service);
	service_reconcile(service);
	cycle_request(service, CYCLE_EXTRA);
}

/* The gate can refuse a start sooner than the stop before it is judged. */
static bool start_was_refused(const Inquest *inquest) {
	const Service *service = inquest->service;

	return service->spec->gate && !gate_upholds_stop(service) && service->unit.status == UNIT_FAILED &&
	       !streq(service->unit.invocation, inquest->invocation);
}

static void blame_administrator(Inquest *inquest) {
	Service *service = inquest->service;
	const Event event = { .kind = EVENT_ACTION,
			      .service = service->record.name,
			      .action = "external-stop",
			      .status = "ok" };
	bool stays = unit_is_down(&service->unit) && !start_was_refused(inquest);

	if (stays)
		service_note_stop(service, CHANGED_BY_EXTERNAL_STOP);
	event_log(service->manager, event, "%s was stopped from outside Sermo%s", service->unit_name,
		  stays ? "; it stays stopped until someone starts it" : "");
	close_inquest(inquest, true);
}

/* Dependents stop first, so the cause may not have begun to. A start or a reload would not be waiting. */
static bool is_going_down(const UnitState *unit) {
	return streq(unit->active_state, "deactivating") ||
	       (unit->has_job && unit->status == UNIT_ACTIVE && !unit->in_transition);
}

static bool coincides(const Inquest *inquest, usec_t stopping_at) {
	return stopping_at > 0 && stopping_at >= inquest->stopping_at - TOGETHER &&
	       stopping_at <= inquest->stopped_at + SOON;
}

static void judge_suspect(Inquest *inquest, bool went_down_with) {
	Service *service = inquest->service;
	const char *name = inquest->suspects.items[inquest->cursor++];

	inquest->waiting = NULL;
	if (!went_down_with) {
		question_next(inquest);
		return;
	}
	pending_cancel(&service->cause_watch);
	replace_string(&service->record.awaited_unit, xstrdup(name));
	if (service_is_monitored(service))
		event_log(service->manager, (Event){ .kind = EVENT_ALERT, .service = service->record.name },
			  "%s went down with %s; its rules apply again once that is active",
			  service->unit_name, name);
	close_inquest(inquest, true);
}

static void on_suspect_history(JobResult *job, void *userdata) {
	UnitHistory history;

	const char *failure = take_history(job, &history);
	judge_suspect(userdata, !failure && coincides(userdata, history.stopping_at ?: history.stopped_at));
}

static void on_suspect(const UnitState *suspect, void *userdata) {
	Inquest *inquest = userdata;
	bool was_back_before =
		suspect->started_at > suspect->stopping_at && suspect->started_at < inquest->stopping_at;

	/* The init system forgets when a unit stopped as soon as it unloads it. */
	if (!unit_is_down(suspect) || suspect->stopping_at > 0)
		judge_suspect(inquest,
			      (inquest->is_recent && is_going_down(suspect)) ||
				      (coincides(inquest, suspect->stopping_at) && !was_back_before));
	else if (inquest->is_recent && inquest->cursor < inquest->n_needed && suspect->keeps_process)
		judge_suspect(inquest, true);
	else
		read_history(inquest, inquest->suspects.items[inquest->cursor], on_suspect_history);
}

static void question_next(Inquest *inquest) {
	Backend *backend = inquest->service->manager->site.backend;

	if (inquest->cursor == inquest->suspects.count)
		blame_administrator(inquest);
	else
		inquest->waiting = backend->type->query(backend, inquest->suspects.items[inquest->cursor],
							on_suspect, inquest);
}

/* If they cannot be told, it ends as the administrator's stop: the reading under which Sermo does nothing. */
static void on_surroundings(const Surroundings *surroundings, void *userdata) {
	Inquest *inquest = userdata;

	inquest->waiting = NULL;
	if (*surroundings->package_manager && !surroundings->shutting_down)
		service_log(inquest->service, LOG_INFO,
			    "%s was stopped while %s is at work; Sermo waits for that to end",
			    inquest->service->unit_name, surroundings->package_manager);
	if (surroundings->shutting_down || *surroundings->package_manager)
		close_inquest(inquest, true);
	else
		question_next(inquest);
}

static void look_around(Inquest *inquest) {
	const Service *service = inquest->service;
	inquest->waiting =
		surroundings_look(&service->manager->site, service->spec, on_surroundings, inquest);
}

static bool means_to_stop(const Intent *intent) {
	return (intent->action == ACTION_STOP || intent->action == ACTION_RESTART) && !intent->started;
}

/* Whether the stop in the history is the one that an earlier daemon's operation queued. */
static bool explains_stop(const Intent *intent, const UnitHistory *history) {
	return means_to_stop(intent) && history->stopping_at < intent->since + SOON;
}

/* OpenRC's history is a guess, which would find the same stop anew at every start of the daemon. */
static bool is_accounted_for(const Service *service, const UnitHistory *history) {
	return history->stopped_at <= MAX(service->record.accounted_until, 0) ||
	       (site_runs(&service->manager->site, "openrc") &&
		(service_is_stopped_by_hand(service) || service->record.awaited_unit));
}

static void on_history(JobResult *job, void *userdata) {
	Inquest *inquest = userdata;
	Service *service = inquest->service;
	Intent *intent = &service->record.intent;
	UnitHistory history;

	inquest->waiting = NULL;
	const char *failure = take_history(job, &history);
	if (failure && ++inquest->n_failures < JOURNAL_TRIES) {
		read_history(inquest, service->unit_name, on_history);
		return;
	}
	if (failure) {
		service_note_stop(service, CHANGED_BY_EXTERNAL_STOP);
		event_log(service->manager, (Event){ .kind = EVENT_ERROR, .service = service->record.name },
			  "the journal cannot say whether someone stopped %s (%s), so it stays down until "
			  "someone starts it",
			  service->unit_name, failure);
		close_inquest(inquest, true);
		return;
	}

	if (intent->action != ACTION_NONE && history.started_at > intent->since && !service->task)
		intent->started = true;
	if (is_accounted_for(service, &history) || explains_stop(intent, &history)) {
		close_inquest(inquest, false);
		return;
	}
	inquest->stopping_at = history.stopping_at;
	inquest->stopped_at = history.stopped_at;
	inquest->is_recent = clock_now() < history.stopped_at + SOON;
	if (inquest->is_recent)
		look_around(inquest);
	else
		question_next(inquest);
}

static void add_suspects(Inquest *inquest, Relation relation) {
	FOR_EACH (name, inquest->service->unit.relations[relation])
		strings_add(&inquest->suspects, *name);
}

/* Unlike an init system, an engine does not say whose stop it was. */
static bool explains_stop_of_control(Service *service, UnitNews news) {
	usec_t stopped_at = service->unit.stopping_at;
	bool obeys_late = clock_now() < MOVE(service->late_stop.own_until) && !service->unit.was_forced;
	bool is_own = obeys_late || means_to_stop(&service->record.intent);

	return is_own || service_is_stopped_by_hand(service) ||
	       (news == NEWS_FOUND_DOWN && stopped_at > 0 && stopped_at <= service->record.accounted_until);
}

void inquest_open(Service *service, UnitNews news) {
	if (service->spec->control && explains_stop_of_control(service, news))
		return;
	if (news == NEWS_STOPPED)
		task_overrule(service);
	service->is_inquest_owed = news == NEWS_FOUND_DOWN && service->task;
	if (!service->spec->enabled || service->manager->stopping ||
	    (news == NEWS_FOUND_DOWN && (service->task || service->inquest)))
		return;

	Inquest *inquest = NEW(Inquest);
	*inquest = (Inquest){
		.pending.cancel = cancel,
		.service = service,
		.is_recent = true,
		.stopping_at = service->unit.stopping_at ?: clock_now(),
		.stopped_at = clock_now(),
	};
	text_copy(inquest->invocation, sizeof inquest->invocation, service->unit.invocation);
	add_suspects(inquest, RELATION_REQUIRES);
	add_suspects(inquest, RELATION_BINDS_TO);
	inquest->n_needed = inquest->suspects.count;
	add_suspects(inquest, RELATION_PART_OF);

	pending_cancel(&service->inquest);
	service->inquest = &inquest->pending;
	cycle_abandon(service);
	/* What the host is doing now says nothing about that stop. */
	if (service->spec->control && news == NEWS_FOUND_DOWN &&
	    clock_now() > service->unit.stopping_at + SOON)
		question_next(inquest);
	/* A job that an earlier daemon queued looks like anybody's. */
	else if (service->spec->control ||
		 (news == NEWS_STOPPED && (service->task || !means_to_stop(&service->record.intent))))
		look_around(inquest);
	else
		read_history(inquest, service->unit_name, on_history);
}

static void forget_cause(Service *service) {
	replace_string(&service->record.awaited_unit, NULL);
	service_save(service);
	/* Not here: this may be the watch's own callback. */
	timer_set(service->tidy_up, 0);
}

static void on_cause_changed(const UnitState *cause, void *userdata) {
	Service *service = userdata;

	if (service->record.awaited_unit && cause->status == UNIT_ACTIVE && !cause->has_job)
		forget_cause(service);
}

void inquest_follow_cause(Service *service) {
	Backend *backend = service->manager->site.backend;
	const char *awaited = service->record.awaited_unit;

	if (!awaited || !backend || !service->spec)
		pending_cancel(&service->cause_watch);
	else if (service->unit.status == UNIT_ACTIVE)
		forget_cause(service);
	else if (!service->cause_watch)
		service->cause_watch = backend->type->watch(backend, awaited, on_cause_changed, service);
}
