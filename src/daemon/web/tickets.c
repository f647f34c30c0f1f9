#include "daemon/web/tickets.h"

#include <inttypes.h>
#include <openssl/crypto.h>
#include <sys/random.h>

#include "base/text.h"

#define LIFETIME (2 * MINUTE)

const Ticket *tickets_issue(Tickets *tickets, const ClientAddress *client, usec_t now) {
	uint64_t secret[2];

	for (const Ticket *ticket = tickets->ring; ticket < tickets->ring + TICKETS_MAX; ticket++)
		if (ticket->expires_at - now > LIFETIME / 2 && streq(ticket->client.text, client->text))
			return ticket;
	if (getrandom(secret, sizeof secret, GRND_NONBLOCK) != sizeof secret)
		return NULL;

	AUTO_FREE char *text = xformat(":web.t%016" PRIx64 "%016" PRIx64, secret[0], secret[1]);
	Ticket *ticket = &tickets->ring[tickets->n_issued++ % TICKETS_MAX];
	*ticket = (Ticket){ .client = *client, .expires_at = now + LIFETIME };
	text_copy(ticket->text, sizeof ticket->text, text);
	return ticket;
}

const Ticket *tickets_find(const Tickets *tickets, const char *text, usec_t now) {
	if (!text || strlen(text) + 1 != sizeof tickets->ring->text)
		return NULL;
	for (const Ticket *ticket = tickets->ring; ticket < tickets->ring + TICKETS_MAX; ticket++)
		if (now < ticket->expires_at && CRYPTO_memcmp(ticket->text, text, sizeof ticket->text) == 0)
			return ticket;
	return NULL;
}
