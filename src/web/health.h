#pragma once

/* /livez and /readyz. Both take sermod's answer, since it is sermod's health that they tell. */

#include "web/exchange.h"

void serve_liveness(Exchange *exchange);
void serve_readiness(Exchange *exchange);

/* Their verbose forms, from what the manager's Describe returns. */
json_t *compose_liveness(const json_t *daemon);
json_t *compose_readiness(const json_t *daemon);
