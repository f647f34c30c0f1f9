#pragma once

/* What a service's cycles and pauses mean for its history. Without a history these do nothing. */

#include "daemon/service.h"

/* Whether sampling_note_cycle() must be told the surroundings. */
bool sampling_needs_surroundings(const Service *service);
/* A normal cycle on the grid has ended. */
void sampling_note_cycle(Service *service, const Facts *facts);
/* It may have been paused, resumed or removed. */
void sampling_note_monitoring(const Service *service);

/* What services and watches share. `key` is the name of the record. */

/* For how long a cycle's result counts as observed. */
usec_t sampling_validity(usec_t interval);
void sampling_note_bands(struct History *history, const char *key, const Check *check,
			 const CheckResult *result, usec_t valid_for, usec_t now);
/* What stands for the check in the name of a band's series. */
char *sampling_band_series(const Check *check, const char *field);
/* `history` may be NULL. */
void sampling_note_pause(struct History *history, const char *key, bool is_configured, bool is_monitored);
