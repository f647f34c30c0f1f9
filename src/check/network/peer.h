#pragma once

/* The other end of a network probe, and what an error on the way to it says about it. */

#include "check/type.h"

#define HOST_LENGTH_MAX 255

/* Keys that belong to every network check, and to every one that can use TLS. */
/* clang-format off */
#define INTERFACE_FIELDS \
	{ FIELD_LATER("interface") }, \
	{ FIELD_LATER("interface_match") }
#define TLS_FIELDS \
	{ FIELD_LATER("ca_file") }, \
	{ FIELD_LATER("client_cert") }, \
	{ FIELD_LATER("client_key") }, \
	{ FIELD_LATER("server_name") }
/* clang-format on */

DECLARE_FIELD_TYPE(host, const char *); /* a name or an address, without port or brackets */

typedef struct Peer {
	char name[HOST_LENGTH_MAX + sizeof "[]:65535"]; /* "HOST:PORT" */
	const CheckContext *context;
	usec_t lookup_time; /* how much of the timeout went on finding its addresses */
} Peer;

Peer peer_make(const char *host, int64_t port, const CheckContext *context);

/* Whether the error is this host's own, such as a lack of descriptors, and so no evidence. */
bool error_is_local(int code);

/* Concludes from a negative errno, where -EPIPE is an early end of the stream. Returns `code`. */
int peer_conclude(const Peer *peer, int code, CheckResult *result);
/* For a name that gave no address. `cause` may be NULL. */
void peer_conclude_unresolved(const Peer *peer, const char *cause, CheckResult *result);
