#pragma once

#include "base/user.h"

/* Of whatever talks to a network peer for a check or a delivery. */
#define NETWORK_USER "sermo"

/*
 * Becomes that user for good, or `nobody` if there is none; without root, the user stays. No capability is
 * left or can be gained, and only root can read the process's memory.
 */
int privileges_drop(const char *user);
