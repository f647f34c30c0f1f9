#pragma once

/* Records what the services use. A worker reads the members of a control group, and never all of /proc. */

#include "daemon/service.h"

typedef struct Meters Meters;

extern const JobKind meter_job;

Meters *meters_new(void);
void meters_free(Meters *meters);

/* Does nothing unless a reading is due. */
void meters_read(Meters *meters, const Service *service);
