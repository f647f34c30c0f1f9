#include "daemon/recap.h"

#include "base/text.h"
#include "daemon/watch/watches.h"

#define EVENTS_LOADED 500

Timeline *timeline_new(Manager *manager, Action action) {
	Timeline *timeline = NEW(Timeline);

	*timeline = (Timeline){ .id = ++manager->n_operations, .action = action, .started_at = clock_wall() };
	return timeline;
}

void timeline_free(Timeline *timeline) {
	if (!timeline)
		return;
	FOR_EACH (step, timeline->steps) {
		free(step->name);
		free(step->title);
		free(step->message);
	}
	free(timeline->steps.items);
	free(timeline->message);
	free(timeline);
}

/* A step is reported when it begins, and again when it ends. */
void timeline_note_step(Timeline *timeline, const StepReport *report) {
	size_t count = timeline->steps.count;
	TimelineStep *step = count > 0 ? &timeline->steps.items[count - 1] : NULL;

	if (!step || step->state != STEP_RUNNING || !streq(step->name, report->name))
		step = PUSH(timeline->steps);
	replace_string(&step->name, xstrdup(report->name));
	replace_string(&step->title, xstrdup(report->title));
	replace_string(&step->message, xstrdup(report->message));
	step->state = report->state;
}

static void forget(KeptEvent *kept) {
	free(kept->texts);
	*kept = (KeptEvent){};
}

void recap_clear(Recap *recap) {
	forget(&recap->last_event);
	forget(&recap->last_action);
	timeline_free(recap->finished);
	free(recap->operations.items);
	*recap = (Recap){};
}

static void count_operation(Recap *recap, const Outcome *outcome) {
	FOR_EACH (counter, recap->operations) {
		if (counter->action == outcome->action && counter->status == outcome->status) {
			counter->count++;
			return;
		}
	}
	*PUSH(recap->operations) = (OperationCount){ outcome->action, outcome->status, 1 };
}

void recap_note_outcome(Recap *recap, Timeline *timeline, const Outcome *outcome) {
	timeline->finished_at = clock_wall();
	timeline->status = outcome->status;
	timeline->message = xstrdup(outcome->message);
	if (recap->running == timeline)
		recap->running = NULL;
	timeline_free(recap->finished);
	recap->finished = timeline;
	count_operation(recap, outcome);
	recap_touch(recap);
}

/* All its texts share one allocation, since there are two of these for every service. */
static void keep_if_newer(KeptEvent *kept, const Event *event) {
	Event copy = *event;
	const char **texts[] = { &copy.service, &copy.watch,  &copy.rule,   &copy.check,
				 &copy.action,  &copy.status, &copy.message };
	size_t size = 0;

	if (event->id <= kept->event.id)
		return;
	for (size_t i = 0; i < COUNT(texts); i++)
		size += *texts[i] ? strlen(*texts[i]) + 1 : 0;
	replace_string(&kept->texts, xcalloc(size + 1, 1));

	char *next = kept->texts;
	for (size_t i = 0; i < COUNT(texts); i++) {
		const char *original = *texts[i];
		if (!original)
			continue;
		*texts[i] = next;
		next = stpcpy(next, original) + 1;
	}
	copy.output = NULL;
	kept->event = copy;
}

static bool tells_of_an_action(const Event *event) {
	switch (event->kind) {
	case EVENT_ALERT:
	case EVENT_FIRING:
	case EVENT_RECOVERED:
	case EVENT_RELOAD:
	case EVENT_WARNING:
	case EVENT_NOTIFY:
	case EVENT_NOTIFY_FAILED:
	case EVENT_NOTIFY_SUPPRESSED:
		return false;
	case EVENT_ACTION:
	case EVENT_ERROR:
		/* Not a lock or a pause. */
		return event->action && table_index(action_names, event->action) >= 0;
	default:
		return true;
	}
}

static Recap *recap_of_subject(const Manager *manager, const Event *event) {
	Service *service = event->service ? manager_find(manager, event->service) : NULL;
	Watch *watch = event->watch ? watches_find(manager, event->watch) : NULL;

	if (service)
		return &service->recap;
	return watch ? &watch->recap : NULL;
}

void recaps_note_event(Manager *manager, const Event *event) {
	Recap *recap = recap_of_subject(manager, event);

	if (!recap)
		return;
	keep_if_newer(&recap->last_event, event);
	if (tells_of_an_action(event))
		keep_if_newer(&recap->last_action, event);
	recap_touch(recap);
}

static void on_loaded(const char *failure, const Events *events, void *userdata) {
	Manager *manager = userdata;

	manager->loading_recaps = NULL;
	for (size_t i = 0; !failure && i < events->count; i++)
		recaps_note_event(manager, &events->items[i]);
}

static void forget_events(Recap *recap) {
	forget(&recap->last_event);
	forget(&recap->last_action);
	recap_touch(recap);
}

void recaps_load(Manager *manager) {
	const EventFilter latest = { .limit = EVENTS_LOADED };

	if (!manager->site.store)
		return;
	LIST_FOR_EACH (Service, service, manager->services)
		forget_events(&service->recap);
	LIST_FOR_EACH (Watch, watch, manager->watches)
		forget_events(&watch->recap);
	pending_cancel(&manager->loading_recaps);
	manager->loading_recaps = store_list_events(manager->site.store, &latest, on_loaded, manager);
}
