#pragma once

#include "backend/backend.h"
#include "base/bus.h"

/* Talks to PID 1 over D-Bus. It never runs systemctl. */
extern const BackendType systemd_backend;

/* The backend's inspect(), on a bus of the caller's, which may be that of another system. */
int systemd_inspect(sd_bus *bus, const char *unit, UnitState *ret, Error *error);
