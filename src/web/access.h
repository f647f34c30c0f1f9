#pragma once

/* What every request goes through before its route: sermod's word on the visitor, CSRF and the generation. */

#include "web/exchange.h"

void access_begin(Exchange *exchange);

void serve_login(Exchange *exchange);
void serve_whoami(Exchange *exchange);
