#include "check/protocol/probe.h"

void probe_run(const char *protocol, const ProbeConfig *probe, ProbeExchange exchange, const void *config,
	       const CheckContext *context, CheckResult *result) {
	AUTO(connection_close) Connection connection = CONNECTION_CLOSED;
	usec_t started = clock_now();

	check_add_text(result, "protocol", protocol);
	check_add_text(result, "host", probe->host);
	check_add_integer(result, "port", probe->port);
	if (connection_open(probe->host, probe->port, context, &connection, result) < 0)
		return;

	exchange(config, &connection, result);
	if (result->status != CHECK_OK)
		return;

	usec_t latency = clock_now() - started;
	check_add_integer(result, "latency_ms", latency / MSEC);
	if (assertion_judge_data(&probe->expect, result))
		assertion_judge_latency(&probe->expect_latency, latency, result);
}
