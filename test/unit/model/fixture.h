#pragma once

/* Loads the test's directory: sermo.yml, services/ and catalog/services/, without an init system. */

#include "base/text.h"
#include "model/generation.h"
#include "support.h"

/* A check for a test to fill a place with. No check is ever run here. */
#define TCP "{type: tcp, port: 80}"

/* Writes sermo.yml, with a `paths` line after this text. */
void write_global(const char *text);
/* NULL if it is invalid, and test_errors() then says why. The result lives until the test ends. */
const Generation *load(void);

/* These two write services/web.yml first. */
const ServiceSpec *load_service(const char *text);
const char *errors_of_service(const char *text);

/* It must exist. */
const ServiceCheck *find_check(const ServiceSpec *spec, const char *name);
/* Whether the first check of that name was given this text as a value. */
bool check_was_given(const ServiceSpec *spec, const char *name, const char *value);
