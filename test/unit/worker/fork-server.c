/* The program that the pool's tests have it execute, in place of sermod. */

#include "worker/fork-server.h"

#include <unistd.h>

/* Every request is a number. */

static void run_identify(Wire *request, Buffer *reply) {
	wire_put_int(reply, getpid());
	wire_put_int(reply, getppid());
	wire_put_int(reply, geteuid());
}

static void run_fill(Wire *request, Buffer *reply) {
	size_t size = wire_get_int(request);
	char pattern[251];

	for (size_t i = 0; i < sizeof pattern; i++)
		pattern[i] = (char)i;
	while (reply->size < size)
		buffer_append(reply, pattern, MIN(sizeof pattern, size - reply->size));
}

static void run_crash(Wire *request, Buffer *reply) {
	_exit(EXIT_ERROR);
}

static void run_hang(Wire *request, Buffer *reply) {
	/* So that a failed test leaves nothing behind for long. */
	alarm(60);
	pause();
}

int main(void) {
	const JobKind *const kinds[] = {
		&(JobKind){ "identify", run_identify },
		&(JobKind){ "fill", run_fill },
		&(JobKind){ "crash", run_crash },
		&(JobKind){ "hang", run_hang },
		NULL,
	};

	_exit(fork_server_main(kinds));
}
