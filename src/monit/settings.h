#pragma once

/* The `set` statements, which become sermo.yml. */

#include "monit/translation.h"

void translate_settings(Translation *translation);

/* The value of the key `monitor` for a mode of `onreboot`. NULL leaves the default. */
const char *translate_onreboot(Translation *translation, Statement *statement, Words *words);
/* Takes what follows `ssl`, and applies it to `trust`. */
void take_tls_options(Translation *translation, Statement *statement, Words *words, Trust *trust);
/* Takes what follows `certificate` if that is a checksum. */
bool take_certificate_checksum(Translation *translation, Statement *statement, Words *words);
