#pragma once

/* A method call that is answered later: once its caller is known and authorised, and the work is done. */

#include "base/loop.h"
#include "daemon/bus/internal.h"
#include "daemon/bus/records.h"

#define MANAGE_SERVICES "org.sermo.manage-services"
#define MANAGE_LOCKS "org.sermo.manage-locks"
#define ADMINISTER "org.sermo.administer"

typedef struct Access {
	const char *action;  /* of polkit; NULL if only the caller's identity is wanted */
	const char *verb;    /* a detail for polkit's rules */
	const char *service; /* likewise; by default the call's own. It must live as long as the message. */
	bool optional;       /* without the right the call goes on, and sees less */
} Access;

/* Anyone may ask; only those with the right have root's commands run for them, and see what they print. */
extern const Access access_inspection;

typedef struct Call Call;
typedef void (*CallFn)(Call *call);

struct Call {
	Link link;
	BusServer *server;
	sd_bus_message *message;
	Service *service; /* NULL on the manager; else it is configured when the handler runs */
	Watch *watch;     /* likewise; a call has at most one of the two */
	Access access;
	CallFn handler;
	sd_bus_slot *question; /* to the bus or polkit */
	bool identified;
	bool is_logged;
	Caller caller;
	pid_t pid;
	Audience audience;
	Pending *work;   /* cancelled if the call is; its callback must clear it, as replying does */
	Writer held;     /* a reply that waits for the store */
	Timer *deadline; /* of that wait */
};

/* What a method returns. The handler must see to it that the call ends in one of the functions below. */
int call_begin(BusServer *server, sd_bus_message *message, Service *service, Access access, CallFn handler,
	       sd_bus_error *error);
/* The same for a method of a service's object. */
int service_call_begin(sd_bus_message *message, Service *service, Access access, CallFn handler,
		       sd_bus_error *error);
int watch_call_begin(sd_bus_message *message, Watch *watch, Access access, CallFn handler,
		     sd_bus_error *error);

/* Its one line in engine.access, if it changes anything. Otherwise a reply is "ok" and an error "failed". */
void call_log(Call *call, const char *status, const char *message);

/* An empty reply to fill in, for call_reply(). */
Writer call_writer(Call *call);
void call_reply(Call *call, Writer *reply);
/*
 * The same, once all that was written to the store so far is on disk. If the store is broken, or takes
 * more than a few seconds, the reply goes out all the same: what it reports has happened.
 */
void call_reply_when_stored(Call *call, Writer *reply);
void call_fail(Call *call, const char *error_name, const char *format, ...) PRINTF_LIKE(3, 4);
/* Runs that operation on the call's service, and replies with its outcome. */
void call_operate(Call *call, Action action, const Particulars *particulars);
/* "monitor" or "unmonitor", by the argument of a SetMonitored. */
const char *monitoring_verb(sd_bus_message *message);
/* The handler that pauses or resumes the call's service or watch, as its verb says. */
void call_set_monitored(Call *call);
void call_refuse_unknown_notifier(Call *call, const Notifiers *notifiers, const char *name);

/* For `work` that writes to the store: has `expired` called with the call if that takes too long. */
void call_limit_store_wait(Call *call, LoopFn expired);

/* Drops the calls of one connection, or of all if it is NULL. An operation goes on without its caller. */
void calls_cancel(BusServer *server, sd_bus *bus);
