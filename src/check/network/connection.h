#pragma once

/*
 * A TCP connection that never waits past its check's deadline. Only the name lookup can, and the pool
 * then ends the worker. A call that fails returns a negative errno and has concluded the result.
 */

#include "check/network/peer.h"

/* Of everything that one connection receives. */
#define CONNECTION_INPUT_MAX ((size_t)1024 * 1024)

typedef struct Connection {
	Peer peer;
	int fd;
	Buffer input;
	size_t consumed;
} Connection;

#define CONNECTION_CLOSED ((Connection){ .fd = -1 })

/* Tries each of the host's addresses in turn. */
int connection_open(const char *host, int64_t port, const CheckContext *context, Connection *ret,
		    CheckResult *result);
void connection_close(Connection *connection);
DEFINE_AUTO_CLEAR(Connection, connection_close)

/* A peer that has hung up is no error yet: it may have said why, and the next read will tell. */
int connection_write(Connection *connection, const void *data, size_t size, CheckResult *result);

/* Both replace what the buffer held. A line comes without its LF or CRLF. */
int connection_read_line(Connection *connection, Buffer *line, CheckResult *result);
int connection_read(Connection *connection, size_t size, Buffer *data, CheckResult *result);
