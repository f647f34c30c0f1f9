#pragma once

/* Notes about a gated unit. Each is an empty file under the runtime directory, so it outlasts sermod. */

#include "base/error.h"

typedef enum GateNote {
	GATE_LEFT_DOWN,          /* because of a lock, and it is to be started when that ends */
	GATE_STOPPED_UNDER_LOCK, /* by someone else */
} GateNote;

char *gate_note_path(const char *runtime, const char *service, GateNote note);
/* 1 if it is new, and 0 if it was there. */
int gate_note_leave(const char *runtime, const char *service, GateNote note, Error *error);
bool gate_note_exists(const char *runtime, const char *service, GateNote note);
void gate_note_remove(const char *runtime, const char *service, GateNote note);
