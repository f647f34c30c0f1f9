#pragma once

/* The table of routes. docs/web.md says what each returns. */

#include "web/query.h"
#include "web/uplink.h"

struct Route {
	const char *pattern; /* an asterisk stands for one segment */
	ExchangeFn serve;
	/* The rest is for `serve`, which often needs no more than to know which method of sermod to call. */
	Object object;
	const char *member;
	const char *argument;
	const Parameter *parameters;
	Lane lane;
	bool is_post;
	bool needs_admin; /* as every POST does */
	bool is_public;   /* unless it is asked to be verbose */
};

/* Sets the exchange's route, name and part, whatever its method. */
void route_find(Exchange *exchange);
