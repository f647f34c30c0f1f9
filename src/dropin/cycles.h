#pragma once

#include "dropin/wiring.h"

/* Reports services that wait for each other, and takes `wait_for` away from them. */
void wirings_break_cycles(Wirings *wirings, const Documents *services, Issues *issues);
