#include "web/server.h"

#include <netdb.h>
#include <sys/socket.h>

#include "base/io.h"
#include "base/text.h"
#include "web/access.h"
#include "web/stream.h"
#include "web/uplink.h"

#define CLIENTS_MAX 256
/* Beyond this, a new client displaces the one that has been silent longest, so idlers lock nobody out. */
#define CLIENTS_COMFORTABLE 224
#define HEADERS_MAX ((size_t)16 * 1024)
#define BODY_MAX ((size_t)16 * 1024)
#define CLIENT_MEMORY (3 * HEADERS_MAX)
/* For a whole request, however steadily it trickles in, counted from the connection or the last response. */
#define REQUEST_PATIENCE (15 * SECOND)
#define RESPONSE_PATIENCE MINUTE

/* One connection. */
typedef struct Client {
	Link link; /* among the idle, while we wait for it to send or to receive */
	Site *site;
	int fd;
	Timer *deadline;
} Client;

/* libmicrohttpd then finds the connection ended, and cleans up. */
static void hang_up(void *userdata) {
	Client *client = userdata;

	list_remove(&client->link);
	shutdown(client->fd, SHUT_RDWR);
}

static Client *client_of(struct MHD_Connection *connection) {
	return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static void await_client(Client *client, usec_t patience) {
	list_append(&client->site->idle_clients, &client->link);
	timer_set(client->deadline, clock_now() + patience);
}

static void make_room(Site *site) {
	if (site->n_clients > CLIENTS_COMFORTABLE && site->idle_clients.count > 0)
		hang_up(LIST_FIRST(Client, site->idle_clients));
}

static void on_connection(void *userdata, struct MHD_Connection *connection, void **context,
			  enum MHD_ConnectionNotificationCode code) {
	Site *site = userdata;
	Client *client = *context;

	if (code == MHD_CONNECTION_NOTIFY_CLOSED) {
		site->n_clients--;
		list_remove(&client->link);
		timer_free(client->deadline);
		free(client);
		/* At its limit libmicrohttpd stops listening, and begins again only on its next run. */
		timer_set(site->turn, 0);
		return;
	}
	site->n_clients++;
	make_room(site);

	client = *context = NEW(Client);
	*client = (Client){
		.site = site,
		.fd = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
		.deadline = timer_new(hang_up, client),
	};
	await_client(client, REQUEST_PATIENCE);
}

static void begin(Exchange *exchange) {
	struct MHD_Connection *connection = exchange->connection;
	Client *client = client_of(connection);

	exchange->begun_at = clock_now();
	list_remove(&client->link);
	timer_stop(client->deadline);
	if (MHD_get_connection_info(connection, MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE)->header_size >
	    HEADERS_MAX)
		respond_error(exchange, MHD_HTTP_REQUEST_HEADER_FIELDS_TOO_LARGE,
			      "The headers are larger than 16 KiB");
	else
		access_begin(exchange);
}

/* It is called with the headers, with each piece of a body, at the end of that, and after a resumption. */
static enum MHD_Result on_request(void *site, struct MHD_Connection *connection, const char *path,
				  const char *method, const char *version, const char *body,
				  size_t *body_size, void **context) {
	Exchange *exchange = *context;

	if (!exchange) {
		exchange = *context = NEW(Exchange);
		*exchange = (Exchange){ .site = site,
					.connection = connection,
					.path = xstrdup(path),
					.method = xstrdup(method) };
		return MHD_YES;
	}
	/* No route reads a body, but some clients cannot POST without one. */
	if (*body_size > 0) {
		exchange->body_size += MOVE(*body_size);
		return exchange->body_size <= BODY_MAX ? MHD_YES : MHD_NO;
	}
	if (exchange->begun_at == 0)
		begin(exchange);
	if (!exchange->response) {
		exchange_suspend(exchange);
		return MHD_YES;
	}
	if (!exchange->stream)
		await_client(client_of(connection), RESPONSE_PATIENCE);
	return MHD_queue_response(connection, exchange->status, exchange->response);
}

static void on_completed(void *site, struct MHD_Connection *connection, void **context,
			 enum MHD_RequestTerminationCode code) {
	Exchange *exchange = MOVE(*context);

	if (!exchange)
		return;
	if (code == MHD_REQUEST_TERMINATED_COMPLETED_OK) {
		await_client(client_of(connection), REQUEST_PATIENCE);
		make_room(site);
	}
	uplink_forget(exchange);
	stream_free(exchange->stream);
	free(exchange->gathering);
	if (exchange->response)
		MHD_destroy_response(exchange->response);
	json_decref(exchange->document);
	free(exchange->path);
	free(exchange->method);
	free(exchange->name);
	free(exchange->part);
	free(exchange->ticket);
	free(exchange);
}

/* A NUL would cut a path or a value short unseen. Another control character gets it refused. */
static size_t unescape(void *userdata, struct MHD_Connection *connection, char *text) {
	size_t size = MHD_http_unescape(text);

	for (size_t i = 0; i < size; i++)
		if (text[i] == '\0')
			text[i] = '\a';
	return size;
}

static void take_turn(void *userdata) {
	Site *site = userdata;
	MHD_UNSIGNED_LONG_LONG msec;

	MHD_run(site->http);
	/* It keeps no deadlines of its own, so this only ever says that work is left. */
	if (MHD_get_timeout(site->http, &msec) == MHD_YES)
		timer_set(site->turn, 0);
}

int server_start(Site *site, int listener, Error *error) {
	site->turn = timer_new(take_turn, site);
	/* sermod's answers come first, since they are what frees connections. */
	timer_set_priority(site->turn, PRIORITY_CLIENT);
	/* clang-format off */
	site->http = MHD_start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_request, site,
				      MHD_OPTION_LISTEN_SOCKET, listener,
				      MHD_OPTION_CONNECTION_LIMIT, (unsigned)CLIENTS_MAX,
				      MHD_OPTION_CONNECTION_MEMORY_LIMIT, CLIENT_MEMORY,
				      MHD_OPTION_NOTIFY_CONNECTION, on_connection, site,
				      MHD_OPTION_NOTIFY_COMPLETED, on_completed, site,
				      MHD_OPTION_UNESCAPE_CALLBACK, unescape, NULL,
				      MHD_OPTION_END);
	/* clang-format on */
	if (!site->http)
		return error_set(error, -EIO, "libmicrohttpd refused to start");

	int r = reader_new(MHD_get_daemon_info(site->http, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, take_turn,
			   site, &site->readiness);
	if (r < 0)
		return error_set_errno(error, r, "cannot watch the connections");
	reader_set_priority(site->readiness, PRIORITY_CLIENT);
	return 0;
}

static int listen_at(const struct addrinfo *place) {
	AUTO_CLOSE int fd = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

	if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){ true }, sizeof(int)) < 0 ||
	    bind(fd, place->ai_addr, place->ai_addrlen) < 0 || listen(fd, SOMAXCONN) < 0)
		return -errno;
	return fd_move(&fd);
}

int server_listen(const char *address, const char *port, Error *error) {
	const struct addrinfo hints = { .ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV };
	struct addrinfo *places;

	int r = getaddrinfo(address, port, &hints, &places);
	if (r != 0)
		return error_set(error, -EADDRNOTAVAIL, "cannot find the address of %s: %s", address,
				 gai_strerror(r));

	/* Whoever writes "localhost" here and 127.0.0.1 in a proxy expects the two to meet. */
	const struct addrinfo *place = places;
	while (place->ai_next && place->ai_family != AF_INET)
		place = place->ai_next;
	int fd = listen_at(place);
	freeaddrinfo(places);
	return fd < 0 ? error_set_errno(error, fd, "cannot listen on port %s of %s", port, address) : fd;
}
