#pragma once

/*
 * The daemon's part of `gate`. The unit's ExecCondition= leaves a note when it refuses a start, and a rule
 * that every gated service has starts the unit for as long as that note is there.
 */

#include "daemon/service.h"

/* Leaves the note for a crash under one of these, the active locks. */
void gate_review(Service *service, const Locks *locks);
/* After every change of the unit. */
void gate_follow_unit(Service *service, UnitNews news);

/* Whether a start that begins now is no reason to lift the pause of a stop by hand. */
bool gate_upholds_stop(const Service *service);
