#pragma once

/* Recognises what the programs in a monitrc do. */

#include "base/strings.h"

/* At white space, except within single quotes. */
Strings command_split(Arena *arena, const char *text);

typedef struct UnitCommand {
	const char *unit; /* NULL unless the command does nothing but ask the init system for this */
	const char *verb; /* start, stop, restart or reload */
} UnitCommand;

UnitCommand command_as_unit_job(Arena *arena, const Strings *argv);
bool is_unit_name(const char *name);

/* Why Sermo must not run it as a check or a hook, or NULL. */
const char *command_objection(const Strings *argv);
/* Whether it may start or stop a unit, which a hook would do past locks, guards and policy. */
bool command_controls_units(const Strings *argv);
