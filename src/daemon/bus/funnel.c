#include "daemon/bus/funnel.h"

#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/bus.h"
#include "base/io.h"
#include "base/loop.h"

#define MESSAGE_SIZE_MAX ((size_t)64 * 1024)
/* A pipe of one page takes more only once it is empty, so a client is read no faster than it is served. */
#define CHUNK_SIZE 4096

/* Only one of its two sources is on at a time. */
struct Funnel {
	int socket; /* a duplicate, since the loop takes each descriptor only once */
	int pipe;
	sd_event_source *readable;
	sd_event_source *drained;
	size_t n_unheard; /* bytes in the pipe, or in the message that sd-bus is reading */
};

/* sd-bus then comes to the end of its input, and reports a client that has left. */
static void shut(Funnel *funnel) {
	funnel->readable = sd_event_source_disable_unref(funnel->readable);
	funnel->drained = sd_event_source_disable_unref(funnel->drained);
	fd_close(&funnel->socket);
	fd_close(&funnel->pipe);
}

void funnel_free(Funnel *funnel) {
	if (funnel)
		shut(funnel);
	free(funnel);
}
DEFINE_AUTO(Funnel, funnel_free)

static int await(Funnel *funnel, sd_event_source *source) {
	if (sd_event_source_set_enabled(source, SD_EVENT_ONESHOT) < 0)
		shut(funnel);
	return 0;
}

static int on_drained(sd_event_source *source, int fd, uint32_t events, void *userdata) {
	Funnel *funnel = userdata;
	return await(funnel, funnel->readable);
}

static int on_readable(sd_event_source *source, int fd, uint32_t events, void *userdata) {
	Funnel *funnel = userdata;
	char chunk[CHUNK_SIZE];

	ssize_t size = recv(funnel->socket, chunk, sizeof chunk, MSG_DONTWAIT);
	if (size < 0 && (errno == EAGAIN || errno == EINTR))
		return await(funnel, funnel->readable);
	if (size <= 0 || funnel->n_unheard > MESSAGE_SIZE_MAX || write_all(funnel->pipe, chunk, size) < 0) {
		shut(funnel);
		return 0;
	}
	funnel->n_unheard += size;
	return await(funnel, funnel->drained);
}

void funnel_note_message(Funnel *funnel) {
	int n_waiting;

	if (funnel->pipe >= 0 && ioctl(funnel->pipe, FIONREAD, &n_waiting) >= 0)
		funnel->n_unheard = n_waiting;
}

static int add_source(Funnel *funnel, int fd, uint32_t events, sd_event_io_handler_t handler,
		      sd_event_source **ret) {
	AUTO(sd_event_unref) sd_event *event = NULL;

	int r = sd_event_default(&event);
	if (r >= 0)
		r = sd_event_add_io(event, ret, fd, events, handler, funnel);
	if (r >= 0)
		r = sd_event_source_set_priority(*ret, PRIORITY_CLIENT);
	return r < 0 ? r : sd_event_source_set_enabled(*ret, SD_EVENT_OFF);
}

int funnel_new(int socket, Funnel **ret) {
	int ends[2];

	if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) < 0)
		return -errno;
	AUTO_CLOSE int outlet = ends[0];
	AUTO(funnel_free) Funnel *funnel = NEW(Funnel);
	funnel->pipe = ends[1];
	funnel->socket = fcntl(socket, F_DUPFD_CLOEXEC, 0);
	if (funnel->socket < 0 || fcntl(funnel->pipe, F_SETPIPE_SZ, CHUNK_SIZE) < 0)
		return -errno;

	int r = add_source(funnel, funnel->socket, EPOLLIN, on_readable, &funnel->readable);
	if (r >= 0)
		r = add_source(funnel, funnel->pipe, EPOLLOUT, on_drained, &funnel->drained);
	if (r < 0)
		return r;
	await(funnel, funnel->readable);
	*ret = MOVE(funnel);
	return fd_move(&outlet);
}
