#include "check/network/connection.h"

#include <netdb.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

#include "base/io.h"

DEFINE_AUTO(struct addrinfo, freeaddrinfo)

static int await(int fd, short events, usec_t deadline) {
	for (;;) {
		int left = clock_msec_until(deadline);

		int n_ready = poll(&(struct pollfd){ .fd = fd, .events = events }, 1, left);
		if (n_ready > 0)
			return 0;
		if (n_ready < 0 && errno != EINTR)
			return -errno;
		if (left == 0)
			return -ETIMEDOUT;
	}
}

/* Returns the descriptor. */
static int dial(const struct addrinfo *address, usec_t deadline) {
	AUTO_CLOSE int fd = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	int code = 0;

	if (fd < 0 || (connect(fd, address->ai_addr, address->ai_addrlen) < 0 && errno != EINPROGRESS))
		return -errno;
	int r = await(fd, POLLOUT, deadline);
	if (r < 0)
		return r;
	if (getsockopt(fd, SOL_SOCKET, SO_ERROR, &code, &(socklen_t){ sizeof code }) < 0)
		return -errno;
	/* Only an established connection is reset: the server accepted, and may have said something. */
	return code == 0 || code == ECONNRESET || code == EPIPE ? fd_move(&fd) : -code;
}

/* Of several addresses' errors, the weightiest is reported. */
static int error_weight(const struct addrinfo *address, int code) {
	/* A host without IPv6 still resolves names to such addresses. */
	if (code == -EAFNOSUPPORT || code == -ENETUNREACH ||
	    (code == -EADDRNOTAVAIL && address->ai_family == AF_INET6))
		return 1;
	/* The address that we could not try may be the one that answers. */
	return error_is_local(code) ? 3 : 2;
}

static int dial_any(const struct addrinfo *addresses, usec_t deadline) {
	usec_t n_left = 0;
	int weight = 0;
	int code = -EADDRNOTAVAIL;

	for (const struct addrinfo *address = addresses; address; address = address->ai_next)
		n_left++;
	for (const struct addrinfo *address = addresses; address; address = address->ai_next) {
		/* An equal share each, so that an address that drops packets cannot starve the rest. */
		usec_t now = clock_now();
		int r = dial(address, now + (deadline - now) / n_left--);
		if (r >= 0)
			return r;
		if (error_weight(address, r) > weight) {
			weight = error_weight(address, r);
			code = r;
		}
	}
	return code;
}

int connection_open(const char *host, int64_t port, const CheckContext *context, Connection *ret,
		    CheckResult *result) {
	/* Without AI_ADDRCONFIG, which would hide the loopback addresses on a host with no network. */
	const struct addrinfo hints = { .ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV };
	AUTO(freeaddrinfo) struct addrinfo *addresses = NULL;
	AUTO_FREE char *service = xformat("%d", (int)port);
	Peer peer = peer_make(host, port, context);
	usec_t started = clock_now();

	int r = getaddrinfo(host, service, &hints, &addresses);
	if (r != 0) {
		peer_conclude_unresolved(&peer, r == EAI_SYSTEM ? errno_text(errno) : gai_strerror(r),
					 result);
		return -ENXIO;
	}
	peer.lookup_time = clock_now() - started;

	int fd = dial_any(addresses, context->deadline);
	if (fd < 0)
		return peer_conclude(&peer, fd, result);
	*ret = (Connection){ .peer = peer, .fd = fd };
	return 0;
}

void connection_close(Connection *connection) {
	fd_close(&connection->fd);
	buffer_clear(&connection->input);
	connection->consumed = 0;
}

int connection_write(Connection *connection, const void *data, size_t size, CheckResult *result) {
	for (size_t done = 0; done < size;) {
		int r = await(connection->fd, POLLOUT, connection->peer.context->deadline);
		if (r < 0)
			return peer_conclude(&connection->peer, r, result);

		ssize_t sent = send(connection->fd, (const char *)data + done, size - done, MSG_NOSIGNAL);
		if (sent >= 0)
			done += sent;
		else if (errno == EPIPE || errno == ECONNRESET)
			return 0;
		else if (errno != EAGAIN && errno != EINTR)
			return peer_conclude(&connection->peer, -errno, result);
	}
	return 0;
}

static int receive_more(Connection *connection) {
	size_t room = CONNECTION_INPUT_MAX - connection->input.size;
	char chunk[16384];

	if (room == 0)
		return -EMSGSIZE;
	int r = await(connection->fd, POLLIN, connection->peer.context->deadline);
	if (r < 0)
		return r;

	ssize_t size = recv(connection->fd, chunk, MIN(sizeof chunk, room), 0);
	if (size < 0)
		return errno == EAGAIN || errno == EINTR ? 0 : -errno;
	if (size == 0)
		return -EPIPE;
	buffer_append(&connection->input, chunk, size);
	return 0;
}

int connection_read(Connection *connection, size_t size, Buffer *data, CheckResult *result) {
	if (size > CONNECTION_INPUT_MAX - connection->consumed)
		return peer_conclude(&connection->peer, -EMSGSIZE, result);
	while (connection->input.size - connection->consumed < size) {
		int r = receive_more(connection);
		if (r < 0)
			return peer_conclude(&connection->peer, r, result);
	}

	buffer_truncate(data, 0);
	buffer_append(data, buffer_text(&connection->input) + connection->consumed, size);
	connection->consumed += size;
	return 0;
}

int connection_read_line(Connection *connection, Buffer *line, CheckResult *result) {
	const Buffer *input = &connection->input;
	size_t searched = connection->consumed;
	const char *end;

	while (!(end = memchr(buffer_text(input) + searched, '\n', input->size - searched))) {
		searched = input->size;
		int r = receive_more(connection);
		if (r < 0)
			return peer_conclude(&connection->peer, r, result);
	}

	const char *start = input->data + connection->consumed;
	connection->consumed += end + 1 - start;
	if (end > start && end[-1] == '\r')
		end--;
	buffer_truncate(line, 0);
	buffer_append(line, start, end - start);
	return 0;
}
