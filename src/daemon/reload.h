#pragma once

/* Reads the configuration again, on a thread, while the old one keeps running. */

#include "daemon/manager.h"

typedef struct Reloader Reloader;

Reloader *reloader_new(Manager *manager);
void reloader_free(Reloader *reloader);
bool reloader_is_busy(const Reloader *reloader);

/* `errors` is NULL if the new configuration is in force, and else has a line for each. */
typedef void (*ReloadDoneFn)(const char *errors, void *userdata);

/* The files are read after this call, even if a reload is under way. `done` may be NULL. */
Pending *reloader_request(Reloader *reloader, const Caller *caller, ReloadDoneFn done, void *userdata);
