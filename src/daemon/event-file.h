#pragma once

#include "daemon/log-file.h"

/* Appends its line of engine.events, if that file is on. */
void event_file_append(LogFile *file, const Event *event);
