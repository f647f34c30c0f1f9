#pragma once

/* Keeps systemd in step with the `systemd` keys. These block, and touch no shared state. */

#include "model/generation.h"

/* Has systemd run the generator again, if that would change its output. */
void dropins_renew(const LoadOptions *options, const Generation *generation, Issues *issues);
/* Warns of each drop-in or unit that the generation calls for and systemd does not have. */
void dropins_verify(const Generation *generation, Issues *issues);
