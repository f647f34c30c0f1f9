#pragma once

/* The windows over which availability is told, with their names on the bus. */

#include "base/clock.h"

typedef struct SlaWindow {
	const char *name;
	usec_t length;
} SlaWindow;

#define N_SLA_WINDOWS 5
extern const SlaWindow sla_windows[N_SLA_WINDOWS];
