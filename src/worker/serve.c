#include "worker/serve.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/error.h"
#include "base/io.h"
#include "base/log.h"
#include "base/privilege.h"
#include "base/text.h"
#include "process/proc.h"
#include "sandbox/filter.h"
#include "sandbox/memory.h"
#include "worker/protocol.h"

static int greet(int bell) {
	AUTO_CLOSE int pidfd = pidfd_acquire(getpid());
	ProcessStat self;

	int r = proc_read_stat(getpid(), &self);
	if (r < 0)
		return r;
	if (pidfd >= 0)
		return send_with_fds(bell, &self.handle, sizeof self.handle, &pidfd, 1, 0);
	return write_all(bell, &self.handle, sizeof self.handle);
}

static void ring(int bell) {
	/* If there is no room, it is ringing already. */
	send(bell, "", 1, MSG_DONTWAIT);
}

static int send_piece(int channel, int bell, ReplyHeader *header, char *piece, size_t size) {
	struct iovec parts[] = { { header, sizeof *header }, { piece, size } };
	const struct msghdr message = { .msg_iov = parts, .msg_iovlen = COUNT(parts) };

	if (sendmsg(channel, &message, MSG_DONTWAIT) >= 0)
		return 0;
	ring(bell);
	return TEMP_FAILURE_RETRY(sendmsg(channel, &message, 0)) < 0 ? -errno : 0;
}

static int send_reply(int channel, int bell, uint64_t id, const Buffer *reply) {
	ReplyHeader header = { .id = id, .finished_at = clock_now() };
	size_t sent = 0;

	do {
		size_t size = MIN(reply->size - sent, REPLY_PIECE_MAX);
		header.more = sent + size < reply->size;
		int r = send_piece(channel, bell, &header, size > 0 ? reply->data + sent : NULL, size);
		if (r < 0)
			return r;
		sent += size;
	} while (header.more);
	return 0;
}

static int run_job(const JobKind *const *kinds, int channel, int bell, const char *datagram, size_t size) {
	AUTO(buffer_clear) Buffer reply = {};
	JobHeader header;

	if (size < sizeof header)
		return -EBADMSG;
	memcpy(&header, datagram, sizeof header);

	Wire request = { .data = datagram + sizeof header, .size = size - sizeof header };
	const char *name = wire_get_text(&request);
	while (*kinds && !streq((*kinds)->name, name))
		kinds++;
	if (!*kinds)
		return -EOPNOTSUPP;

	user_lookup_set((UserLookup){ (LookupMethod)header.lookup_method, header.lookup_timeout });
	(*kinds)->run(&request, &reply);
	return send_reply(channel, bell, header.id, &reply);
}

int worker_serve(const JobKind *const *kinds, Privilege privilege, int channel, int bell) {
	static char datagram[JOB_DATAGRAM_MAX];

	prctl(PR_SET_NAME, "sermo-worker");
	signal(SIGCHLD, SIG_DFL);
	signal(SIGPIPE, SIG_IGN);

	/* The greeting names whom the daemon will kill, so it goes out before any stranger is heard. */
	int r = greet(bell);
	if (r >= 0 && privilege != PRIVILEGE_HOST)
		r = privileges_drop(NETWORK_USER) ?: memory_cap() ?: filter_enter(FILTER_NETWORK);

	while (r >= 0) {
		ssize_t size = recv(channel, datagram, sizeof datagram, MSG_DONTWAIT);
		if (size < 0 && errno == EAGAIN) {
			ring(bell);
			size = TEMP_FAILURE_RETRY(recv(channel, datagram, sizeof datagram, 0));
		}
		if (size == 0)
			return EXIT_OK;
		r = size < 0 ? -errno : run_job(kinds, channel, bell, datagram, size);
		/* It may hold secrets, and a later job may fork a child that hears a stranger. */
		explicit_bzero(datagram, MAX(size, 0));
	}
	if (r == -EPIPE || r == -ECONNRESET)
		return EXIT_OK;
	log_error("A worker cannot go on: %s", errno_text(r));
	return EXIT_ERROR;
}
