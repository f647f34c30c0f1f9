#pragma once

#include "config/field.h"

/* Any value, held as JSON text. A scalar that is quoted, or is no number, boolean or null, is a string. */
DECLARE_FIELD_TYPE(json, const char *);
