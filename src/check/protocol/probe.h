#pragma once

/* What every protocol probe shares: its endpoint, and the judging of what its exchange found out. */

#include "check/assertion.h"
#include "check/network/connection.h"

typedef struct ProbeConfig {
	const char *host;
	int64_t port;
	AssertionMap expect;
	Assertion expect_latency;
} ProbeConfig;

/* The rows for a `ProbeConfig probe` member. `reported` names the data that `expect` can test. */
/* clang-format off */
#define PROBE_FIELDS(Struct, default_port, reported) \
	{ FIELD_NAMED("host", Struct, probe.host, host), .fallback = "127.0.0.1", \
	  .doc = "The name or address to connect to." }, \
	{ FIELD_NAMED("port", Struct, probe.port, port), .fallback = (default_port), \
	  .doc = "The server's port." }, \
	{ FIELD_NAMED("expect", Struct, probe.expect, assertion_map), .choices = (reported), \
	  .doc = "Comparisons with what the server reports, all of which must hold." }, \
	{ FIELD_NAMED("expect_latency", Struct, probe.expect_latency, assertion), \
	  .doc = "A comparison with the milliseconds that the whole probe took." }, \
	{ FIELD_LATER("on_change") }, \
	{ FIELD_LATER("on_version_change") }, \
	INTERFACE_FIELDS
/* clang-format on */

/* Talks to the server, adds what it reports to the result's data, and concludes on its health. */
typedef void (*ProbeExchange)(const void *config, Connection *connection, CheckResult *result);

/* Connects, runs the exchange with `config` and, if that is OK, applies the expectations. */
void probe_run(const char *protocol, const ProbeConfig *probe, ProbeExchange exchange, const void *config,
	       const CheckContext *context, CheckResult *result);
