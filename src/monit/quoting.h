#pragma once

/* What of a monitrc may be repeated. The parser has removed the passwords that the grammar marks as such. */

#include "base/strings.h"
#include "monit/token.h"

/* On one clean line, without the arguments of commands and the insides of blocks. */
const char *quote_statement(Arena *arena, const Tokens *tokens);

/* Whether a part of it looks like a credential: "https://USER:PASSWORD@…", "token=…" or "AUTH …". */
bool text_holds_secret(const char *text);
/* The same, with what the options before it say. */
bool argument_holds_secret(const Strings *argv, size_t position);
/* The quotation mark that is open after `argument`, or 0. `open` is the one that was open before it. */
char quote_left_open(const char *argument, char open);

bool is_utf8(const char *text);
