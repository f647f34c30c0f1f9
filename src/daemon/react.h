#pragma once

/* What follows from a cycle's results: windows advance, alerts are raised, one remediation may begin. */

#include "daemon/service.h"

/* Whether anything is amiss, so that service_react() needs the surroundings among its facts. */
bool service_may_react(const ServiceSpec *spec, const Findings *findings);

void service_react(Service *service, const Facts *facts, CycleKind kind);
