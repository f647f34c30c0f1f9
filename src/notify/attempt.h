#pragma once

/* A delivery as its worker sees it. */

#include "base/error.h"
#include "notify/delivery.h"

typedef struct Attempt {
	usec_t deadline; /* on clock_now() */
	Strings secrets;

	DeliveryEnd end;
	usec_t retry_after;
	Error why;
} Attempt;

void attempt_conclude(Attempt *attempt, DeliveryEnd end, const char *format, ...) PRINTF_LIKE(3, 4);
/* Adds a server's own words, which may be NULL, to the reason, unless they repeat any part of a secret. */
void attempt_quote(Attempt *attempt, const char *words);
