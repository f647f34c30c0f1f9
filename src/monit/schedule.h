#pragma once

#include "monit/entry.h"

/* Makes a `not every` into maintenance windows, if it names whole hours of certain weekdays. */
void translate_pause(Translation *translation, json_t *service, Statement *statement);
