#pragma once

/* Takes the secrets out of a resolved document, so that it can be shown. */

#include "base/strings.h"
#include "config/variables.h"

#define SECRET_MASK "***"

/* Whether a key, variable or option of this name holds a secret, as `password` does. */
bool names_a_secret(const char *name);
/* Whether the option that it has or follows marks it as one: "--password X", or "-pX" for MySQL. */
bool argument_is_password(const Strings *argv, size_t position);

/*
 * Returns a copy with `variables` as its first key, and without the user's own x- keys. Masked in it are:
 * - what came from the environment or a credential;
 * - the values of headers and `env`, and of keys and variables with a name such as `password`;
 * - the user part of a URL, and what follows the likes of "password=";
 * - an argument that argument_is_password() recognises;
 * - a variable that any of those use, and every other value that uses it.
 */
Node *secrets_mask(Arena *arena, const Node *document, const Variables *variables);
