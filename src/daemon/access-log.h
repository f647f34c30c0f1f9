#pragma once

/* engine.access: a line for each command that changes something, or tried to. */

#include "daemon/manager.h"

typedef struct AccessLog AccessLog;

/* Joins the manager, and must be freed before it. */
AccessLog *access_log_new(Manager *manager);
void access_log_free(AccessLog *log);
DEFINE_AUTO(AccessLog, access_log_free)

typedef struct AccessEntry {
	const Caller *caller;
	bool is_authorised;
	const char *command;
	const char *target; /* may be NULL, as may the message */
	const char *status;
	const char *message;
} AccessEntry;

/* These do nothing if `log` is NULL. */
void access_log_configure(AccessLog *log);
void access_log_add(AccessLog *log, const AccessEntry *entry);
