#pragma once

/* The page's files. They are read once, so no request ever names a path. */

#include "web/exchange.h"

typedef struct Assets Assets;

/* A file that cannot be read is left out: a build without the page still serves the rest. */
Assets *assets_load(const char *directory);

void serve_page(Exchange *exchange);
void serve_asset(Exchange *exchange);
