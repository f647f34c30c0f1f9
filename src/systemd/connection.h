#pragma once

/* The daemon's connection to systemd. It comes back by itself, and holds calls until it has. */

#include "base/pending.h"
#include "systemd/api.h"

typedef struct Connection Connection;

typedef struct ConnectionEvents {
	void (*unit_changed)(sd_bus_message *signal, void *userdata);
	void (*job_removed)(const char *job_path, const char *unit, const char *result, void *userdata);
	/* Whatever is known must be read again: systemd has reloaded, or signals may have been lost. */
	void (*out_of_step)(bool lost_signals, void *userdata);
} ConnectionEvents;

Connection *connection_new(const ConnectionEvents *events, void *userdata);
void connection_free(Connection *connection);

typedef enum CallEnd {
	CALL_ANSWERED, /* perhaps with an error */
	CALL_UNSENT,
	CALL_LOST, /* it may or may not have been carried out */
} CallEnd;

/* `reply` is NULL unless the call was answered. */
typedef void (*CallDoneFn)(CallEnd end, sd_bus_message *reply, void *userdata);

/* Asks for every property of a unit, again if the answer is lost. */
Pending *connection_read_unit(Connection *connection, const char *unit, CallDoneFn done, void *userdata);
/* The same for one property of a unit, or of the manager if `unit` is NULL. */
Pending *connection_read_property(Connection *connection, const char *unit, PropertyName property,
				  CallDoneFn done, void *userdata);
/* Calls a manager's method on a unit, at most once. `mode` may be NULL. */
Pending *connection_command(Connection *connection, const char *method, const char *unit, const char *mode,
			    CallDoneFn done, void *userdata);
