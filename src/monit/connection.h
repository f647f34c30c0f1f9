#pragma once

/* Tests of a port, a Unix socket or a URL, which a process and a host both have. */

#include "monit/entry.h"

bool is_connection_test(const Words *words);
/* `host` serves unless the test names another. */
bool read_connection_test(Test *test, const char *host);

/* Makes the map an assertion that holds if the text matches, or else if it does not. */
void map_set_pattern(Translation *translation, json_t *map, const char *pattern, bool must_match);
