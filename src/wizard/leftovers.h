#pragma once

#include "wizard/type.h"

/* Offers to delete each file of this type of wizard whose target has gone. Returns the exit status. */
int leftovers_offer(Wizard *wizard, size_t *n_deleted);
