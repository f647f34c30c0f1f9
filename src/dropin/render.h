#pragma once

/* What the `systemd` keys come to, as units and drop-ins. */

#include "dropin/output.h"
#include "dropin/wiring.h"

/* `is_configured`: there is something to supervise, so sermod starts at boot. */
Output render_units(const Wirings *wirings, const char *runtime, bool is_configured);

char *render_dropin_name(const char *unit);
/* Whether a service's name, escaped, fits into that of a unit. */
bool render_can_await(const char *service);
