#pragma once

/* Server-sent events. They say only that something has changed; a page then asks what. */

#include "web/exchange.h"

typedef struct Stream Stream;

void serve_stream(Exchange *exchange);
void stream_free(Stream *stream);
void streams_announce_change(void *site);
