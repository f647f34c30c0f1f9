#pragma once

/* Puts text that a stranger chose into a document, where it must mean only itself. */

#include "base/arena.h"
#include "base/strings.h"

/* False for control characters, invalid UTF-8 and "${", which the language has no escape for. */
bool literal_is_possible(const char *text);
/* A YAML scalar for such a text, fit for block and flow style. */
const char *literal(Arena *arena, const char *text);
/* "[a, b]". */
const char *literal_list(Arena *arena, const Strings *texts);

/* A name for a service, a watch and its file: "/srv/my data" gives "srv-my-data". It may be empty. */
const char *literal_name(Arena *arena, const char *text);
