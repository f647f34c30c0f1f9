#include "daemon/reload.h"

#include <inttypes.h>

#include "base/text.h"
#include "daemon/background.h"
#include "daemon/dropins.h"
#include "daemon/event-log.h"
#include "daemon/keeper.h"

#define ERRORS_IN_REPLY 100

typedef struct Waiter {
	Pending pending;
	Link link;
	ReloadDoneFn done;
	void *userdata;
} Waiter;

/* The thread's own, until it has been joined. */
typedef struct Load {
	LoadOptions options;
	Issues issues;
	Buffer transcript;
	Generation *generation;
} Load;

struct Reloader {
	Manager *manager;
	Timer *begin;
	Load *load;
	Background *loader;
	List waiting; /* for the load under way */
	List next;
	Event event; /* names who asked for the load under way */
	Event next_event;
	bool wanted;
};

static void load_free(Load *load) {
	issues_clear(&load->issues);
	buffer_clear(&load->transcript);
	generation_unref(load->generation);
	free(load);
}
DEFINE_AUTO(Load, load_free)

static void run_load(void *userdata) {
	Load *load = userdata;

	load->generation = generation_load(&load->options, &load->issues);
	if (load->generation)
		dropins_renew(&load->options, load->generation, &load->issues);
}

static void conclude(Reloader *reloader, const char *errors) {
	Manager *manager = reloader->manager;
	Event event = reloader->event;

	if (errors) {
		size_t first_line = strcspn(errors, "\n");
		event.kind = EVENT_ERROR;
		event_log(manager, event,
			  "The new configuration was refused, and the old one keeps running: %.*s%s",
			  (int)first_line, errors,
			  errors[first_line] ? " (and more; see 'sermoctl config validate')" : "");
	} else {
		AUTO_FREE char *targets = generation_describe(manager->generation);
		event.kind = EVENT_RELOAD;
		event_log(manager, event, "Configuration reloaded: generation %" PRIu64 ", %s",
			  manager->generation_number, targets);
	}

	for (Waiter *waiter; (waiter = LIST_FIRST(Waiter, reloader->waiting));) {
		list_remove(&waiter->link);
		waiter->done(errors, waiter->userdata);
		free(waiter);
	}
	if (reloader->wanted)
		timer_set(reloader->begin, 0);
}

/* The locks, the database and the connection to the init system are in use. */
static const char *unchangeable(const Generation *old, const Generation *new) {
	if (!streq(old->settings.paths.runtime, new->settings.paths.runtime))
		return "paths.runtime cannot change while sermod runs; restart it instead";
	if (!streq(old->settings.paths.state, new->settings.paths.state))
		return "paths.state cannot change while sermod runs; restart it instead";
	if (old->backend != new->backend)
		return "the backend cannot change while sermod runs; restart it instead";
	return NULL;
}

static void on_loaded(void *userdata) {
	Reloader *reloader = userdata;
	Manager *manager = reloader->manager;
	AUTO(load_free) Load *load = MOVE(reloader->load);

	background_free(MOVE(reloader->loader), 0);
	issues_log(&load->issues);

	AUTO_FREE char *errors = load->generation
					 ? xstrdup(unchangeable(manager->generation, load->generation))
					 : issues_describe_errors(&load->issues, ERRORS_IN_REPLY);
	if (errors) {
		dropins_verify(manager);
	} else {
		manager_apply(manager, load->generation);
		keeper_keep(manager->keeper, &load->transcript);
	}
	conclude(reloader, errors);
}

static void on_begin(void *userdata) {
	Reloader *reloader = userdata;

	if (reloader->load)
		return;
	reloader->wanted = false;
	reloader->event = reloader->next_event;
	LIST_FOR_EACH (Waiter, waiter, reloader->next)
		list_append(&reloader->waiting, &waiter->link);

	AUTO(load_free) Load *load = NEW(Load);
	load->options = reloader->manager->load_options;
	load->options.transcript = &load->transcript;
	reloader->loader = background_start(run_load, load, on_loaded, reloader);
	if (reloader->loader)
		reloader->load = MOVE(load);
	else
		conclude(reloader, "it could not be read: no thread can be started");
}

static void cancel(Pending *pending) {
	Waiter *waiter = CONTAINER_OF(pending, Waiter, pending);

	list_remove(&waiter->link);
	free(waiter);
}

Pending *reloader_request(Reloader *reloader, const Caller *caller, ReloadDoneFn done, void *userdata) {
	reloader->wanted = true;
	reloader->next_event = event_by((Event){}, caller);
	timer_set(reloader->begin, 0);
	if (!done)
		return NULL;

	Waiter *waiter = NEW(Waiter);
	*waiter = (Waiter){ .pending.cancel = cancel, .done = done, .userdata = userdata };
	list_append(&reloader->next, &waiter->link);
	return &waiter->pending;
}

bool reloader_is_busy(const Reloader *reloader) {
	return reloader->load;
}

Reloader *reloader_new(Manager *manager) {
	Reloader *reloader = NEW(Reloader);

	reloader->manager = manager;
	reloader->begin = timer_new(on_begin, reloader);
	return reloader;
}

void reloader_free(Reloader *reloader) {
	timer_free(reloader->begin);
	if (reloader->load && background_free(reloader->loader, 0))
		load_free(reloader->load);
	free(reloader);
}
