#pragma once

#include <jansson.h>

#include "config/issues.h"

/* A new array, as `config validate --json` and engine.diagnostics show it. */
json_t *issues_to_json(const Issues *issues, Severity severity);
