#pragma once

/* The result of an operation, or of asking for a lock. */

#include "base/bus-json.h"

/* `reply` holds the status, the message and, if there are any, the details. */
json_t *result_document(const char *service, const char *action, const json_t *reply);
void print_result(const json_t *result);
/* A status that this version does not know counts as a failure. */
int exit_status_of(const char *status);
