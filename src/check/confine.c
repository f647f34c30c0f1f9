/*
 * Each packet from the child starts with a Word. A request for a grant is answered with an errno, and with
 * the descriptor if that is 0. The encoded result follows in pieces, and the end of the line ends it.
 */

#include "check/confine.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/io.h"
#include "base/privilege.h"
#include "base/spawn.h"
#include "check/network/dial.h"
#include "process/signal.h"
#include "sandbox/filter.h"
#include "sandbox/memory.h"

#define LINE_FD 3
#define PIECE_MAX ((size_t)32 * 1024)
#define REPORT_MAX ((size_t)1024 * 1024)
/* For the child to report its own timeout. The pool gives the worker twice that. */
#define GRACE (500 * MSEC)

typedef enum Word {
	WORD_GRANT,
	WORD_RESULT,
} Word;

static pid_t confiner; /* 0 unless this is the child */

bool is_confined(void) {
	return confiner != 0;
}

int confined_tie_to_parent(void) {
	if (prctl(PR_SET_PDEATHSIG, SIGKILL) < 0)
		return -errno;
	/* It may have died already. */
	return getppid() == confiner ? 0 : -ESRCH;
}

static int say(const Buffer *packet) {
	return TEMP_FAILURE_RETRY(send(LINE_FD, packet->data, packet->size, MSG_NOSIGNAL)) < 0 ? -errno : 0;
}

int confined_ask(size_t index, usec_t deadline) {
	AUTO(buffer_clear) Buffer packet = {};
	int code = 0;
	int fd;

	wire_put_int(&packet, WORD_GRANT);
	wire_put_int(&packet, (int64_t)index);
	wire_put_int(&packet, deadline);
	if (say(&packet) < 0 || receive_with_fds(LINE_FD, &code, sizeof code, &fd, 1, 0) != sizeof code)
		return -EPERM;
	/* The kernel drops a descriptor for which there is no room. */
	return fd >= 0 ? fd : code ?: -EMFILE;
}

static void report(const CheckResult *result) {
	AUTO(buffer_clear) Buffer encoded = {};

	check_result_encode(result, &encoded);
	for (size_t sent = 0; sent < encoded.size; sent += PIECE_MAX) {
		AUTO(buffer_clear) Buffer packet = {};

		wire_put_int(&packet, WORD_RESULT);
		buffer_append(&packet, encoded.data + sent, MIN(encoded.size - sent, PIECE_MAX));
		if (say(&packet) < 0)
			return;
	}
}

static int keep_only(int line) {
	if (dup2(line, LINE_FD) < 0)
		return -errno;
	close_from(LINE_FD + 1);

	int null = open("/dev/null", O_RDWR | O_CLOEXEC);
	for (int fd = 0; fd < LINE_FD; fd++)
		if (null < 0 || dup2(null, fd) < 0)
			return -errno;
	close_from(LINE_FD + 1);
	return 0;
}

static int shed_root(void) {
	int r = privileges_drop(NETWORK_USER);
	if (r < 0)
		return r;
	return confined_tie_to_parent() ?: memory_cap() ?: filter_enter(FILTER_NETWORK);
}

static void live_confined(pid_t parent, ConfinedOpening opening, ConfinedTask task, const void *argument,
			  const CheckContext *context) {
	AUTO(check_result_clear) CheckResult result = {};

	confiner = parent;
	prctl(PR_SET_NAME, "sermo-probe");
	if (confined_tie_to_parent() < 0)
		return;
	if (opening && !opening(argument, context, &result)) {
		report(&result);
		return;
	}

	int r = shed_root();
	if (r < 0)
		check_conclude(&result, CHECK_UNAVAILABLE, "cannot give up root: %s", errno_text(r));
	else
		task(argument, context, &result);
	report(&result);
}

static int hand_over(int line, Wire *request, const CheckContext *context) {
	int64_t index = wire_get_int(request);
	usec_t deadline = wire_get_int(request);

	if (request->broken || !context->grants || (uint64_t)index >= context->grants->count || deadline < 0)
		return -EBADMSG;

	const Grant *grant = &context->grants->items[index];
	AUTO_CLOSE int fd = grant->kind->open(grant->subject, MIN(deadline, context->deadline));
	int code = MIN(fd, 0);
	if (fd >= 0)
		return send_with_fds(line, &code, sizeof code, &fd, 1, MSG_DONTWAIT);
	return send(line, &code, sizeof code, MSG_DONTWAIT | MSG_NOSIGNAL) < 0 ? -errno : 0;
}

/* Until the child ends the line. Any descriptor that it sends is dropped by the kernel. */
static int serve(int line, const CheckContext *context, Buffer *encoded) {
	char packet[PIECE_MAX + 1];

	while (clock_now() < context->deadline + GRACE) {
		int r = socket_await(line, POLLIN, context->deadline + GRACE);
		if (r < 0)
			return r;
		ssize_t size = recv(line, packet, sizeof packet, MSG_DONTWAIT);
		if (size <= 0)
			return size < 0 ? -errno : 0;

		Wire wire = { .data = packet, .size = size };
		int64_t word = wire_get_int(&wire);
		if (word == WORD_RESULT && encoded->size < REPORT_MAX)
			buffer_append(encoded, wire.data, wire.size);
		else
			r = word == WORD_GRANT ? hand_over(line, &wire, context) : -EBADMSG;
		if (r < 0)
			return r;
	}
	return -ETIMEDOUT;
}

/* One that is stuck in the kernel holds this worker here, and so is not started again. */
static void end_child(ProcessHandle child) {
	process_signal(&(SignalTarget){ .handle = child, .pidfd = -1 }, SIGKILL, NULL);
	TEMP_FAILURE_RETRY(waitpid(child.pid, NULL, 0));
}

static void attend(pid_t pid, int *line, const CheckContext *context, CheckResult *result) {
	AUTO(buffer_clear) Buffer encoded = {};
	ProcessStat child = { .handle.pid = pid };

	proc_read_stat(pid, &child);
	int r = serve(*line, context, &encoded);
	fd_close(line);
	end_child(child.handle);
	grants_release(context->grants);

	if (r == -ETIMEDOUT)
		check_conclude(result, CHECK_UNAVAILABLE, "the probe overran its timeout, and was ended");
	else if (r < 0 || check_result_decode(&(Wire){ encoded.data, encoded.size }, result) < 0)
		check_conclude(result, CHECK_UNAVAILABLE, "the probe crashed");
}

static void run_child(ConfinedOpening opening, ConfinedTask task, const void *argument,
		      const CheckContext *context, CheckResult *result) {
	pid_t parent = getpid();
	int ends[2] = { -1, -1 };

	check_result_clear(result);
	pid_t pid = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) < 0 ? -1 : fork();
	if (pid == 0) {
		if (keep_only(ends[1]) >= 0)
			live_confined(parent, opening, task, argument, context);
		_exit(EXIT_OK);
	}

	fd_close(&ends[1]);
	if (pid < 0)
		check_conclude(result, CHECK_UNAVAILABLE, "cannot start the probe: %s", errno_text(errno));
	else
		attend(pid, &ends[0], context, result);
	fd_close(&ends[0]);
}

void confine(ConfinedTask task, const void *argument, const CheckContext *context, CheckResult *result) {
	run_child(NULL, task, argument, context, result);
}

void confine_after(ConfinedOpening opening, ConfinedTask task, const void *argument,
		   const CheckContext *context, CheckResult *result) {
	run_child(opening, task, argument, context, result);
}
