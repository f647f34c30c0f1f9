#pragma once

/* What the sermod binary can be asked to do. Each returns the exit status. */

#include "daemon/arguments.h"

int verb_run(const Arguments *arguments);
/* What `sermoctl services`, `apps`, `libs` and `patterns` run. Its output is for them alone. */
int verb_inventory(const Arguments *arguments);
/* What `sermoctl config` executes, since it links no check type itself. */
int verb_validate(const Arguments *arguments);
int verb_show(const Arguments *arguments);
int verb_schema(const Arguments *arguments);
/* What `sermoctl web hash-password` runs. The operand is "sha256" or "bcrypt:COST". */
int verb_hash_password(const Arguments *arguments);

/* Prints the verdict on a configuration, and returns the exit status that goes with it. */
int report_issues(const Arguments *arguments, const Issues *issues);
