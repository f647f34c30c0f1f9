#pragma once

/* The questions that all types have in common, with the type's own in their midst. */

#include "wizard/type.h"

Answers questions_ask(Wizard *wizard, const Targets *sharing);
