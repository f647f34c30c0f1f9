#pragma once

/*
 * Finds where each statement begins and ends, and throws its passwords away. What a test or a setting
 * means is left to the translators, so one from another version of Monit is no syntax error.
 */

#include "base/error.h"
#include "monit/statement.h"

#define MONIT_ENTRIES_MAX 2000
#define MONIT_STATEMENTS_MAX 20000

/* The words of a `check` are its kind, its name and its options. */
int monit_parse(Arena *arena, const Tokens *tokens, Statements *ret, Error *error);
