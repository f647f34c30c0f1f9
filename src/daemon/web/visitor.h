#pragma once

/* Where a web request comes from, and whom it is for. */

#include <netinet/in.h>

#include "config/web.h"

/* A page of another site can have its own name resolve to this host, and must then get no answer. */
bool visitor_host_is_allowed(const WebSettings *settings, const char *host_header);

typedef struct ClientAddress {
	char text[INET6_ADDRSTRLEN];
	/* Shared by the addresses that one client can choose among: all of loopback, or an IPv6 /64. */
	struct in6_addr network;
} ClientAddress;

/* The socket's `peer`, or, if that is a trusted proxy, the last address in `forwarded_for` that is none. */
ClientAddress visitor_address(const WebSettings *settings, const char *peer, const char *forwarded_for);
