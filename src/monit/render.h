#pragma once

#include "base/json.h"

/* One YAML document in the style of the manual. It has no control character but line feeds. */
char *monit_render_yaml(json_t *document);
