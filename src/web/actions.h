#pragma once

/* The routes that change something. Each answers {ok, message} and what else sermod has to say. */

#include "web/exchange.h"

/* The route's `argument`, if it has one, is an option that is always set. */
void serve_operation(Exchange *exchange);
void serve_release(Exchange *exchange);
void serve_clearing(Exchange *exchange);
void serve_compaction(Exchange *exchange);

/* Here it is "on" or "off". */
void serve_monitoring(Exchange *exchange);
void serve_panic(Exchange *exchange);

/* Here it is the header that must confirm it. */
void serve_errand(Exchange *exchange);

/* The exchange's `part` is the button, the PID or the check. */
void serve_button(Exchange *exchange);
void serve_ssh_close(Exchange *exchange);
void serve_terminal_close(Exchange *exchange);

void serve_mount(Exchange *exchange);
void serve_preflight(Exchange *exchange);
void serve_explanation(Exchange *exchange);
void serve_notifier_test(Exchange *exchange);
void serve_reload(Exchange *exchange);
