#pragma once

/* Failed logins, by the network that they came from. */

#include <netinet/in.h>

#include "base/clock.h"

#define THROTTLE_FAILURES 5
#define THROTTLE_WINDOW MINUTE
#define THROTTLE_CLIENTS_MAX 1024

typedef struct LoginFailures {
	struct in6_addr network;
	usec_t expiries[THROTTLE_FAILURES]; /* when each of the latest ceases to count, oldest first */
} LoginFailures;

/* Zero is a valid empty one. */
typedef struct Throttle {
	LoginFailures *items;
	size_t count;
	LoginFailures overflow; /* shared by new clients while the list is full, so a crowd frees nobody */
} Throttle;

void throttle_clear(Throttle *throttle);

/* How long that client has to wait until its next attempt counts; 0 if not at all. */
usec_t throttle_wait(Throttle *throttle, const struct in6_addr *network, usec_t now);
/* A success takes nothing back: a guest could otherwise guess on for ever. */
void throttle_note_failure(Throttle *throttle, const struct in6_addr *network, usec_t now);
