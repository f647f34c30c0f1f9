#pragma once

/* The daemon's connection to the world's init system: in order, never instant, and not always there. */

#include "backend/backend.h"
#include "world/world.h"

extern const BackendType simulated_backend;

void backend_on_change(const Unit *unit);
void backend_on_job_end(const Unit *unit, bool done);
