#include "daemon/web/throttle.h"

#include "base/alloc.h"

void throttle_clear(Throttle *throttle) {
	free(throttle->items);
	*throttle = (Throttle){};
}

/* The client's own entry, else one that it may take over, else the shared one. NULL if a new one fits. */
static LoginFailures *find_place(Throttle *throttle, const struct in6_addr *network, usec_t now) {
	LoginFailures *lapsed = NULL;

	FOR_EACH (entry, *throttle) {
		if (IN6_ARE_ADDR_EQUAL(&entry->network, network))
			return entry;
		if (entry->expiries[THROTTLE_FAILURES - 1] <= now)
			lapsed = entry;
	}
	return lapsed || throttle->count < THROTTLE_CLIENTS_MAX ? lapsed : &throttle->overflow;
}

usec_t throttle_wait(Throttle *throttle, const struct in6_addr *network, usec_t now) {
	const LoginFailures *entry = find_place(throttle, network, now);

	return entry ? MAX(entry->expiries[0] - now, 0) : 0;
}

void throttle_note_failure(Throttle *throttle, const struct in6_addr *network, usec_t now) {
	LoginFailures *entry = find_place(throttle, network, now) ?: PUSH(*throttle);

	entry->network = *network;
	for (size_t i = 1; i < THROTTLE_FAILURES; i++)
		entry->expiries[i - 1] = entry->expiries[i];
	entry->expiries[THROTTLE_FAILURES - 1] = now + THROTTLE_WINDOW;
}
