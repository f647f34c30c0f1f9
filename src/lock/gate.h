#pragma once

/*
 * The note that a gated unit is down because of a lock, and is to be started when that ends. It is an
 * empty file under the runtime directory, so it outlasts sermod and not the boot.
 */

#include "base/error.h"

char *gate_note_path(const char *runtime, const char *service);
/* 1 if it is new, and 0 if it was there. */
int gate_note_leave(const char *runtime, const char *service, Error *error);
void gate_note_remove(const char *runtime, const char *service);
