#pragma once

#include "backend/backend.h"

/* Talks to PID 1 over D-Bus. It never runs systemctl. */
extern const BackendType systemd_backend;
