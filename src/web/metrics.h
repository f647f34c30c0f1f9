#pragma once

/* /metrics, in the text format of Prometheus. */

#include "web/exchange.h"

void serve_metrics(Exchange *exchange);
