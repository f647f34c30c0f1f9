#pragma once

/* Puts a response together from several of sermod's answers, asked for one after the other. */

#include "web/uplink.h"

/* Tables of them end with one without a key. */
typedef struct Part {
	const char *key; /* under which the exchange's document gets the answer */
	Object object;
	const char *member;
	/* Appends the arguments, if there are any. */
	void (*append)(sd_bus_message *message, const struct Part *part, usec_t since);
	bool is_optional; /* a failure leaves it out, and puts the reason under KEY_error */
} Part;

/* `since` is handed on to each `append`. The table must outlive the exchange. */
void gather(Exchange *exchange, const Part *parts, usec_t since, ExchangeFn done);

void append_no_options(sd_bus_message *message, const Part *part, usec_t since);
