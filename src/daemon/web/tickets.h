#pragma once

/*
 * sermo-web has one connection for all visitors, and no right of its own. A call counts as an
 * administrator's only if its sender field is a ticket, which sermo-web gets for the right password.
 */

#include "daemon/web/visitor.h"

#define TICKETS_MAX 32

typedef struct Ticket {
	char text[sizeof ":web.t" + 32]; /* it has the form of a unique bus name */
	ClientAddress client;
	usec_t expires_at;
} Ticket;

/* Zero has none. */
typedef struct Tickets {
	Ticket ring[TICKETS_MAX];
	size_t n_issued;
} Tickets;

/* NULL if there is no randomness to be had. */
const Ticket *tickets_issue(Tickets *tickets, const ClientAddress *client, usec_t now);
/* NULL unless it is valid. `text` may be NULL. */
const Ticket *tickets_find(const Tickets *tickets, const char *text, usec_t now);
