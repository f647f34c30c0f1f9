#pragma once

/* What a service's cycles and pauses mean for its history. Without a history these do nothing. */

#include "daemon/service.h"

/* Whether sampling_note_cycle() must be told the surroundings. */
bool sampling_needs_surroundings(const Service *service);
/* A normal cycle on the grid has ended. */
void sampling_note_cycle(const Service *service, const Facts *facts);
/* It may have been paused, resumed or removed. */
void sampling_note_monitoring(const Service *service);
