#include "daemon/archive.h"

#include <inttypes.h>

#include "base/loop.h"
#include "base/quantity.h"
#include "base/text.h"
#include "daemon/event-file.h"
#include "daemon/event-log.h"
#include "daemon/history.h"
#include "daemon/recap.h"
#include "store/tidy.h"

#define EVENTS_KEPT 100000
/* How far beyond that a flood of events can get before the timer is brought forward. */
#define EVENTS_BETWEEN_PRUNINGS 1000

struct Archive {
	Manager *manager;
	LogFile file;

	usec_t retention;
	Timer *expiry;
	Pending *pruning;
	unsigned n_added; /* since the last pruning began */

	List chores;
};

/* An `events clear` or a `state compact`. */
typedef struct Chore {
	Pending pending;
	Link link;
	Archive *archive;
	Pending *work;
	usec_t before;
	Event event;
	Cleanup cleanup;
	CleanupFn done;
	void *userdata;
} Chore;

void archive_add(Archive *archive, const Event *event) {
	if (!archive)
		return;
	event_file_append(&archive->file, event);
	if (++archive->n_added == EVENTS_BETWEEN_PRUNINGS)
		timer_set(archive->expiry, clock_now());
}

static Pruning expired_events(const Archive *archive, usec_t also_before) {
	return (Pruning){ MAX(clock_wall() - archive->retention, also_before),
			  archive->manager->last_event_id, EVENTS_KEPT };
}

/* The store reports its own failures, and the next round makes up for this one. */
static void on_pruned(const char *failure, int64_t count, void *userdata) {
	((Archive *)userdata)->pruning = NULL;
}

static void on_expiry(void *userdata) {
	Archive *archive = userdata;
	Store *store = archive->manager->site.store;
	const Pruning pruning = expired_events(archive, 0);

	archive->n_added = 0;
	timer_set(archive->expiry, clock_now() + MAX(MIN(archive->retention, HOUR), SECOND));
	if (store && !archive->pruning)
		archive->pruning = store_prune_events(store, &pruning, on_pruned, archive);
}

void archive_configure(Archive *archive, const Generation *generation) {
	const EngineSettings *engine = &generation->settings.engine;

	if (!archive)
		return;
	archive->retention = engine->retention_events;
	timer_set(archive->expiry, clock_now());
	log_file_set_path(&archive->file, engine->events);
}

Archive *archive_new(const Generation *generation) {
	Archive *archive = NEW(Archive);

	archive->file.key = "events";
	archive->expiry = timer_new(on_expiry, archive);
	archive_configure(archive, generation);
	return archive;
}

void archive_attach(Archive *archive, Manager *manager) {
	archive->manager = manager;
	archive->file.manager = manager;
}

static void chore_free(Chore *chore) {
	pending_cancel(&chore->work);
	list_remove(&chore->link);
	free(chore);
}

void archive_free(Archive *archive) {
	if (!archive)
		return;
	LIST_FOR_EACH (Chore, chore, archive->chores)
		chore_free(chore);
	pending_cancel(&archive->pruning);
	timer_free(archive->expiry);
	log_file_clear(&archive->file);
	free(archive);
}

static void silence(Pending *pending) {
	CONTAINER_OF(pending, Chore, pending)->done = NULL;
}

static Chore *chore_new(Archive *archive, const char *action, usec_t before, const Caller *caller,
			CleanupFn done, void *userdata) {
	Chore *chore = NEW(Chore);

	*chore = (Chore){ .pending.cancel = silence,
			  .archive = archive,
			  .before = before,
			  .event = event_by((Event){ .action = action }, caller),
			  .done = done,
			  .userdata = userdata };
	list_append(&archive->chores, &chore->link);
	return chore;
}

static char *describe(const Chore *chore, const char *failure) {
	const Cleanup *cleanup = &chore->cleanup;
	Buffer text = {};

	buffer_printf(&text, "deleted %" PRIi64 " event%s", cleanup->n_events,
		      cleanup->n_events == 1 ? "" : "s");
	if (cleanup->history.pruned > 0)
		buffer_printf(&text, " and %" PRIi64 " row%s of history", cleanup->history.pruned,
			      cleanup->history.pruned == 1 ? "" : "s");
	if (chore->before > 0 && chore->before < INT64_MAX)
		buffer_printf(&text, " from before %s", format_timestamp(chore->before).text);
	if (failure)
		buffer_printf(&text, ", and could not go on: %s", failure);
	return buffer_take(&text);
}

static void finish(Chore *chore, const char *failure) {
	AUTO_FREE char *message = describe(chore, failure);

	chore->work = NULL;
	chore->event.kind = failure ? EVENT_ERROR : EVENT_ACTION;
	chore->event.status = failure ? "failed" : "ok";
	event_log(chore->archive->manager, chore->event, "%s", message);
	if (chore->cleanup.n_events > 0)
		recaps_load(chore->archive->manager);
	if (chore->done)
		chore->done(failure, &chore->cleanup, chore->userdata);
	chore_free(chore);
}

static void on_cleared(const char *failure, int64_t count, void *userdata) {
	Chore *chore = userdata;

	chore->cleanup.n_events = count;
	finish(chore, failure);
}

Pending *archive_clear_events(Archive *archive, usec_t before, const Caller *caller, CleanupFn done,
			      void *userdata) {
	Chore *chore = chore_new(archive, "clear-events", before, caller, done, userdata);
	const Pruning pruning = { before, archive->manager->last_event_id };

	chore->work = store_prune_events(archive->manager->site.store, &pruning, on_cleared, chore);
	return &chore->pending;
}

static void on_vacuumed(const char *failure, int64_t bytes, void *userdata) {
	Chore *chore = userdata;

	chore->cleanup.bytes_freed = bytes;
	finish(chore, failure);
}

static void on_events_expired(const char *failure, int64_t count, void *userdata) {
	Chore *chore = userdata;

	chore->cleanup.n_events = count;
	if (failure)
		finish(chore, failure);
	else
		chore->work = store_vacuum(chore->archive->manager->site.store, on_vacuumed, chore);
}

static void on_history_compacted(const char *failure, const Compaction *result, void *userdata) {
	Chore *chore = userdata;
	const Pruning pruning = expired_events(chore->archive, chore->before);

	chore->cleanup.history = *result;
	if (failure)
		finish(chore, failure);
	else
		chore->work = store_prune_events(chore->archive->manager->site.store, &pruning,
						 on_events_expired, chore);
}

Pending *archive_compact(Archive *archive, usec_t before, const Caller *caller, CleanupFn done,
			 void *userdata) {
	Chore *chore = chore_new(archive, "compact", before, caller, done, userdata);

	chore->work = history_compact(archive->manager->history, before, on_history_compacted, chore);
	return &chore->pending;
}

void archive_stop(Archive *archive) {
	if (!archive)
		return;
	LIST_FOR_EACH (Chore, chore, archive->chores) {
		pending_cancel(&chore->work);
		finish(chore, "sermod is shutting down");
	}
}
