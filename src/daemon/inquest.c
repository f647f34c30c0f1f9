#include "daemon/inquest.h"

#include "base/text.h"
#include "daemon/cycle.h"
#include "daemon/event-log.h"
#include "init/init.h"

#define JOURNAL_TIMEOUT (10 * SECOND)
/* A unit that is bound to another follows it down within moments. */
#define TOGETHER (5 * SECOND)

typedef struct Inquest {
	Pending pending;
	Service *service;
	usec_t stopping_at;
	Strings suspects; /* the units that it needs, then those that it is part of */
	size_t n_needed;
	size_t cursor;
	Pending *waiting;
} Inquest;

static void question_next(Inquest *inquest);

static void run_job(Wire *request, Buffer *reply) {
	const char *backend_name = wire_get_text(request);
	const char *unit = wire_get_text(request);
	const BackendType *backend = NULL;
	usec_t stopped_at = 0;

	if (unit && init_select(backend_name, INIT_AUTO, &backend, NULL) >= 0 && backend)
		backend->last_stop(unit, &stopped_at);
	wire_put_int(reply, stopped_at);
}

const JobKind last_stop_job = { .name = "last-stop", .run = run_job };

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
		service_save(service);
	}
	pending_cancel(&service->inquest);
	inquest_follow_cause(service);
	service_reconcile(service);
	cycle_request(service, CYCLE_EXTRA);
}

static void blame_administrator(Inquest *inquest) {
	Service *service = inquest->service;
	const Event event = { .kind = EVENT_ACTION,
			      .service = service->record.name,
			      .action = "external-stop",
			      .status = "ok" };
	bool pauses = !service->record.pause.on && unit_is_down(&service->unit);

	if (pauses)
		service_set_paused(service, true, CHANGED_BY_EXTERNAL_STOP);
	event_log(service->manager, event, "%s was stopped from outside Sermo%s", service->unit_name,
		  pauses ? "; it stays stopped, and monitoring resumes when it is started" : "");
	close_inquest(inquest, true);
}

static bool went_down_with(const Inquest *inquest, const UnitState *suspect) {
	bool needed = inquest->cursor < inquest->n_needed;
	bool on_its_way = suspect->has_job || (suspect->in_transition && suspect->status != UNIT_ACTIVE);

	return on_its_way || (needed && unit_is_down(suspect)) ||
	       (suspect->stopping_at > 0 && suspect->stopping_at >= inquest->stopping_at - TOGETHER);
}

static void on_suspect(const UnitState *suspect, void *userdata) {
	Inquest *inquest = userdata;
	Service *service = inquest->service;
	const char *name = inquest->suspects.items[inquest->cursor];

	inquest->waiting = NULL;
	if (!went_down_with(inquest, suspect)) {
		inquest->cursor++;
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

static void on_last_stop(JobResult *job, void *userdata) {
	Inquest *inquest = userdata;
	usec_t stopped_at = wire_get_int(&job->reply);

	inquest->waiting = NULL;
	if (stopped_at <= inquest->service->record.accounted_until) {
		close_inquest(inquest, false);
		return;
	}
	inquest->stopping_at = MIN(inquest->stopping_at, stopped_at);
	look_around(inquest);
}

static void read_history(Inquest *inquest) {
	const Service *service = inquest->service;
	AUTO(buffer_clear) Buffer payload = {};
	const JobRequest request =
		job_request_for_daemon(&last_stop_job, &payload, JOURNAL_TIMEOUT, service->unit_name);

	wire_put_text(&payload, service->manager->site.backend->type->name);
	wire_put_text(&payload, service->unit_name);
	inquest->waiting = pool_submit(service->manager->site.pool, &request, on_last_stop, inquest);
}

static void add_suspects(Inquest *inquest, Relation relation) {
	FOR_EACH (name, inquest->service->unit.relations[relation])
		strings_add(&inquest->suspects, *name);
}

void inquest_open(Service *service, UnitNews news) {
	const Intent *intent = &service->record.intent;
	bool is_ours = intent->action != ACTION_NONE && !intent->started &&
		       (intent->action == ACTION_STOP || intent->action == ACTION_RESTART);

	if (!service->spec->enabled || service->manager->stopping ||
	    (news == NEWS_FOUND_DOWN && (is_ours || service->inquest)))
		return;

	Inquest *inquest = NEW(Inquest);
	*inquest = (Inquest){ .pending.cancel = cancel,
			      .service = service,
			      .stopping_at = service->unit.stopping_at ?: clock_now() };
	add_suspects(inquest, RELATION_REQUIRES);
	add_suspects(inquest, RELATION_BINDS_TO);
	inquest->n_needed = inquest->suspects.count;
	add_suspects(inquest, RELATION_PART_OF);

	pending_cancel(&service->inquest);
	service->inquest = &inquest->pending;
	cycle_abandon(service);
	if (news == NEWS_STOPPED)
		look_around(inquest);
	else
		read_history(inquest);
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
