#include "check/network/connection.h"

typedef struct TcpConfig {
	int64_t port;
	const char *host;
} TcpConfig;

static const Field fields[] = {
	{ FIELD(TcpConfig, port, port), .required = true, .doc = "The port that must accept a connection." },
	{ FIELD(TcpConfig, host, host), .fallback = "127.0.0.1",
	  .doc = "The name or address to connect to." },
	INTERFACE_FIELDS,
	{},
};

static void run(const void *settings, const CheckContext *context, CheckResult *result) {
	const TcpConfig *config = settings;
	AUTO(connection_close) Connection connection = CONNECTION_CLOSED;

	if (connection_open(config->host, config->port, context, &connection, result) >= 0)
		check_conclude(result, CHECK_OK, "%s accepts connections", connection.peer.name);
}

const CheckType check_tcp = {
	.name = "tcp",
	.doc = "A TCP port accepts a connection.",
	.privilege = PRIVILEGE_NETWORK,
	.config_size = sizeof(TcpConfig),
	.fields = fields,
	.run = run,
};
