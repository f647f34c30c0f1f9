#pragma once

#include "base/buffer.h"

/*
 * Copies `text` with each `${NAME}` replaced by what `expand` appends. If that returns false, the
 * placeholder stays as it was.
 */
typedef bool (*Expander)(const char *name, Buffer *output, void *userdata);
char *placeholders_expand(const char *text, Expander expand, void *userdata);
