/* The private socket: the same objects, for when there is no bus. The kernel says who calls. */

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/io.h"
#include "base/log.h"
#include "base/text.h"
#include "daemon/bus/internal.h"

#define CLIENTS_PER_USER_MAX 16
#define UNPRIVILEGED_CLIENTS_MAX 128
#define CLIENTS_MAX 1024
#define UNPRIVILEGED_SEND_BUFFER (1024 * 1024)

static void listen_now(void *userdata);

/* Other users cannot use up the room that root needs. */
static bool has_room_for(const BusServer *server, uid_t uid) {
	size_t of_this_user = 0;

	if (uid_is_privileged(uid))
		return server->peers.count < CLIENTS_MAX;
	LIST_FOR_EACH (Peer, peer, server->peers)
		of_this_user += peer->uid == uid;
	return of_this_user < CLIENTS_PER_USER_MAX && server->peers.count < UNPRIVILEGED_CLIENTS_MAX;
}

/* sd-bus asks for 8 MiB, which a client that does not read would fill at our expense. */
static void shrink_send_buffer(int fd) {
	const int size = UNPRIVILEGED_SEND_BUFFER;

	if (setsockopt(fd, SOL_SOCKET, SO_SNDBUFFORCE, &size, sizeof size) < 0)
		setsockopt(fd, SOL_SOCKET, SO_SNDBUF, &size, sizeof size);
}

static int serve_client(BusServer *server, int *fd) {
	struct ucred client;
	socklen_t size = sizeof client;
	Peer *peer = NULL;

	if (getsockopt(*fd, SOL_SOCKET, SO_PEERCRED, &client, &size) < 0)
		return -errno;
	if (!has_room_for(server, client.uid))
		return -EUSERS;

	int r = peer_accept(server, fd, uid_is_privileged(client.uid), &peer);
	if (r < 0)
		return r;
	peer->uid = client.uid;
	peer->pid = client.pid;
	if (client.uid != 0)
		shrink_send_buffer(peer->socket);
	return 0;
}

static void on_connection(void *userdata) {
	BusServer *server = userdata;
	AUTO_CLOSE int fd = accept4(server->socket, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);

	/* Out of descriptors, the socket would stay readable and the loop would spin. */
	if (fd < 0 && errno != EAGAIN && errno != ECONNABORTED) {
		reader_free(MOVE(server->listener));
		timer_set(server->listen_again, clock_now() + SECOND);
	}
	int r = fd < 0 ? 0 : serve_client(server, &fd);
	if (r < 0)
		log_debug("Refused a client of the private socket: %s", errno_text(r));
}

static void listen_now(void *userdata) {
	BusServer *server = userdata;

	if (reader_new(server->socket, on_connection, server, &server->listener) < 0)
		timer_set(server->listen_again, clock_now() + SECOND);
	else
		reader_set_priority(server->listener, PRIORITY_CLIENT);
}

int private_socket_open(BusServer *server, Error *error) {
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	const char *path = server->socket_path = xformat("%s/bus", server->manager->site.runtime);

	if (strlen(path) >= sizeof address.sun_path)
		return error_set_errno(error, -ENAMETOOLONG, "cannot listen on %s", path);
	text_copy(address.sun_path, sizeof address.sun_path, path);

	/* We hold sermod.lock, so one that is there is a dead daemon's. */
	unlink(path);
	server->socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (server->socket < 0 || bind(server->socket, (struct sockaddr *)&address, sizeof address) < 0 ||
	    chmod(path, 0666) < 0 || listen(server->socket, SOMAXCONN) < 0)
		return error_set_errno(error, -errno, "cannot listen on %s", path);

	server->listen_again = timer_new(listen_now, server);
	listen_now(server);
	return 0;
}

void private_socket_close(BusServer *server) {
	reader_free(server->listener);
	timer_free(server->listen_again);
	if (server->socket >= 0)
		unlink(server->socket_path);
	fd_close(&server->socket);
	free(server->socket_path);
}
