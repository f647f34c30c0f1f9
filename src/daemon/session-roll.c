#include "daemon/session-roll.h"

#include "base/text.h"
#include "daemon/service.h"
#include "session/jobs.h"

#define KEPT_FOR (5 * SECOND)
/* Where a look is slow, its result is kept that many times as long as it took. */
#define REST_FACTOR 4

/* A job of the look that is under way. */
typedef struct Inquirer {
	Link link;
	SessionRoll *roll;
	Pending *job;
	size_t position; /* of its source */
} Inquirer;

typedef struct Waiter {
	Pending pending;
	Link link;
	SessionRollFn done;
	void *userdata;
} Waiter;

struct SessionRoll {
	const Manager *manager;
	List waiting;
	Timer *attend;

	Generation *generation; /* of the latest look, whose names live in it; NULL if there is none */
	SessionSources sources;
	List inquirers;
	usec_t began_at;
	usec_t expires_at;
};

static void inquirer_free(Inquirer *inquirer) {
	list_remove(&inquirer->link);
	pending_cancel(&inquirer->job);
	free(inquirer);
}

static void drop_look(SessionRoll *roll) {
	LIST_FOR_EACH (Inquirer, inquirer, roll->inquirers)
		inquirer_free(inquirer);
	FOR_EACH (source, roll->sources) {
		sessions_clear(&source->sessions);
		free(source->failure);
	}
	free(roll->sources.items);
	roll->sources = (SessionSources){};
	generation_unref(MOVE(roll->generation));
}

static void on_sessions(UserSessions *sessions, const char *failure, void *userdata) {
	Inquirer *inquirer = userdata;
	SessionRoll *roll = inquirer->roll;
	SessionSource *source = &roll->sources.items[inquirer->position];

	source->sessions = MOVE(*sessions);
	source->failure = xstrdup(failure);
	inquirer->job = NULL;
	inquirer_free(inquirer);
	roll->expires_at = clock_now() + MAX(KEPT_FOR, REST_FACTOR * (clock_now() - roll->began_at));
	timer_set(roll->attend, 0);
}

/* A container's terminals are not this host's. */
static pid_t find_listener(const SessionRoll *roll, const ServiceSpec *spec) {
	const Service *service = manager_find(roll->manager, spec->name);

	return service && spec->enabled && !spec->control ? principal_live_pid(&service->principal) : 0;
}

/* They are found in one job, and only now shared out. */
static void on_ssh_sessions(UserSessions *sessions, const char *failure, void *userdata) {
	SessionRoll *roll = ((Inquirer *)userdata)->roll;

	for (size_t i = 0; sessions->count > 0 && i < roll->generation->services.count; i++) {
		const ServiceSpec *spec = &roll->generation->services.items[i];
		SessionSource source = { .service = spec->name };
		pid_t listener = find_listener(roll, spec);

		FOR_EACH (session, *sessions) {
			if (listener == 0 || session->listener != listener)
				continue;
			*PUSH(source.sessions) = *session;
			/* Of two services for one unit, the first gets it. */
			session->listener = 0;
		}
		if (source.sessions.count > 0)
			*PUSH(roll->sources) = source;
	}
	on_sessions(&(UserSessions){}, failure, userdata);
}

static Inquirer *add_inquirer(SessionRoll *roll, const char *service, const char *check) {
	Inquirer *inquirer = NEW(Inquirer);

	*inquirer = (Inquirer){ .roll = roll, .position = roll->sources.count };
	*PUSH(roll->sources) = (SessionSource){ service, check };
	list_append(&roll->inquirers, &inquirer->link);
	return inquirer;
}

/* Two checks of a service may count the sessions of one server. */
static bool was_named_before(const ServiceSpec *spec, const ServiceCheck *entry, const Multiplexer *named) {
	for (const ServiceCheck *earlier = spec->checks.items; earlier < entry; earlier++) {
		const Multiplexer *other = service_check_multiplexer(earlier);

		if (other && other->kind == named->kind && streq(other->user, named->user) &&
		    streq(other->socket, named->socket))
			return true;
	}
	return false;
}

static void ask_multiplexers(SessionRoll *roll, const ServiceSpec *spec) {
	FOR_EACH (entry, spec->checks) {
		const Multiplexer *multiplexer = service_check_multiplexer(entry);

		if (!multiplexer || was_named_before(spec, entry, multiplexer))
			continue;
		Inquirer *inquirer = add_inquirer(roll, spec->name, entry->check.name);
		inquirer->job =
			sessions_of_multiplexer(roll->manager->site.pool, multiplexer, on_sessions, inquirer);
	}
}

static void begin_look(SessionRoll *roll) {
	Pids mains = {};

	drop_look(roll);
	roll->generation = generation_ref(roll->manager->generation);
	roll->began_at = clock_now();
	roll->expires_at = roll->began_at + KEPT_FOR;
	FOR_EACH (spec, roll->generation->services) {
		pid_t pid = find_listener(roll, spec);

		if (pid > 0)
			*PUSH(mains) = pid;
		if (spec->enabled)
			ask_multiplexers(roll, spec);
	}
	if (mains.count > 0) {
		Inquirer *inquirer = add_inquirer(roll, NULL, NULL);
		inquirer->job = sessions_of_listeners(roll->manager->site.pool, &mains, true, on_ssh_sessions,
						      inquirer);
	}
	free(mains.items);
}

static void attend(void *userdata) {
	SessionRoll *roll = userdata;
	bool is_looking = roll->inquirers.count > 0;

	if (roll->waiting.count > 0 &&
	    (!roll->generation || (!is_looking && clock_now() >= roll->expires_at)))
		begin_look(roll);
	for (Waiter *waiter; roll->inquirers.count == 0 && (waiter = LIST_FIRST(Waiter, roll->waiting));) {
		list_remove(&waiter->link);
		waiter->done(&roll->sources, waiter->userdata);
		free(waiter);
	}
}

static void cancel(Pending *pending) {
	Waiter *waiter = CONTAINER_OF(pending, Waiter, pending);

	list_remove(&waiter->link);
	free(waiter);
}

Pending *session_roll_ask(SessionRoll *roll, SessionRollFn done, void *userdata) {
	Waiter *waiter = NEW(Waiter);

	*waiter = (Waiter){ .pending.cancel = cancel, .done = done, .userdata = userdata };
	list_append(&roll->waiting, &waiter->link);
	timer_set(roll->attend, 0);
	return &waiter->pending;
}

void session_roll_forget(SessionRoll *roll) {
	drop_look(roll);
	timer_set(roll->attend, 0);
}

SessionRoll *session_roll_new(const Manager *manager) {
	SessionRoll *roll = NEW(SessionRoll);

	*roll = (SessionRoll){ .manager = manager, .attend = timer_new(attend, roll) };
	timer_set_priority(roll->attend, PRIORITY_CLIENT);
	return roll;
}

void session_roll_free(SessionRoll *roll) {
	drop_look(roll);
	timer_free(roll->attend);
	free(roll);
}
