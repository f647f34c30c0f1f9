#pragma once

/* The services that entries become or act on, and the statements that concern a whole service. */

#include "monit/entry.h"

/* In a dry run, and with a check that the unit is active. It is not yet among the documents. */
json_t *service_draft(Translation *translation, const Entry *entry, const char *name, const char *unit);
void service_add(Translation *translation, json_t *service, const char *unit);
/* The one that has this unit, which is added if there is none. */
json_t *service_of_unit(Translation *translation, Entry *entry, const char *unit);
usec_t service_interval(const Translation *translation, const json_t *service);

/* These come after all tests, when it is known which entries have a service. */
void translate_method(Translation *translation, const Entry *entry, Statement *statement);
bool is_restart_limit(const Statement *statement);
void translate_restart_limit(Translation *translation, const Entry *entry, Statement *statement);
/* For one name in a `depends`. `needed` is NULL if no entry has it. */
void translate_dependency(Translation *translation, const Entry *entry, Statement *statement,
			  const Entry *needed);
