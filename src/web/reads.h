#pragma once

/* The routes that read with one call. */

#include "web/exchange.h"

/* What the route's method returns, or the member of that which its `argument` names. */
void serve_answer(Exchange *exchange);
void serve_changes(Exchange *exchange);
void serve_inventory(Exchange *exchange);
void serve_series(Exchange *exchange);
void serve_events(Exchange *exchange);
/* These first make sure that it exists. The route's `argument` is the filter that takes the name. */
void serve_events_of_service(Exchange *exchange);
void serve_events_of_app(Exchange *exchange);

/* Gives a series of the bus the form that the routes have, in place. */
void shape_series(json_t *series);
