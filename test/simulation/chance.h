#pragma once

/* The only source of randomness. A seed decides a whole history. */

#include "base/clock.h"

void chance_seed(uint64_t seed);
/* From 0 to `bound` - 1. */
unsigned chance_below(unsigned bound);
bool chance_percent(unsigned percent);
usec_t chance_between(usec_t least, usec_t most);
/* Up to `most`, with every order of magnitude as likely as another, so that narrow races are met. */
usec_t chance_spread(usec_t most);
