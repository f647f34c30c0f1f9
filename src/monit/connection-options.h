#pragma once

/* What a connection test says, in Monit's terms. */

#include "monit/entry.h"

typedef struct ConnectionOptions {
	bool must_fail; /* `if succeeded` */
	const char *host;
	int64_t port;
	const char *socket;
	const char *source;
	const char *protocol; /* NULL for none */
	bool is_udp;
	bool has_tls;
	Trust trust;
	int64_t valid_days;
	usec_t timeout;
	Amount response_time; /* in milliseconds; without `op` for none */

	const char *user;
	bool has_password;
	const char *database;

	const char *request;
	const char *method;
	const char *origin;
	Amount status; /* without `op` for the default */
	const char *content;
	bool lacks_content;
	Pairs headers;

	struct {
		Pair *items; /* each named "send" or "expect" */
		size_t count;
	} dialogue;
} ConnectionOptions;

/* Takes the test's words for as long as it knows them. */
ConnectionOptions take_connection_options(Test *test, const char *host);
