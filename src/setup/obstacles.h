#pragma once

/* What runs on every host and is no service to supervise: logins, jobs, and what comes and goes on demand. */

#include "setup/scan.h"

/* Why no service should be written for it, or NULL. `backend` is NULL for none. */
const char *obstacle_to(const Program *program, bool has_profile, const BackendType *backend);
