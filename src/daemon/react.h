#pragma once

/* What follows from a cycle's results: windows advance, alerts are raised, one remediation may begin. */

#include "daemon/service.h"

void service_react(Service *service, const Facts *facts, CycleKind kind);
