#pragma once

/* The routes whose answer is put together from several calls. */

#include "web/exchange.h"

void serve_service(Exchange *exchange);
/* Of a service or of the daemon, as the route's object says. */
void serve_runtime(Exchange *exchange);
void serve_activity(Exchange *exchange);
void serve_dashboard(Exchange *exchange);
