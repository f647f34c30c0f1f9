#pragma once

/*
 * Has Sermo's loader judge documents in memory, apart from this host's configuration, so that only what is
 * valid is printed. Each function returns the first objection, or NULL.
 */

#include "monit/translation.h"

const char *try_global(Translation *translation, json_t *document);
const char *try_service(Translation *translation, json_t *document);
const char *try_watch(Translation *translation, json_t *document);
/* A service that has only this watch. */
const char *try_in_service(Translation *translation, json_t *watch);
const char *try_all(Translation *translation);
