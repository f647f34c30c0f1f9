#include "trace.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/io.h"
#include "fakes/loop.h"
#include "sandbox.h"

bool tracing;
static char replay[PATH_MAX + 64];

void trace_begin(const char *program, uint64_t seed) {
	snprintf(replay, sizeof replay, "Replay it with: %s --seed %" PRIu64 "\n", program, seed);
}

void trace_line(const char *actor, const char *format, ...) {
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *text = xvformat(format, arguments);
	va_end(arguments);
	printf("%9.3f  %-8s %s\n", (double)loop_elapsed() / SECOND, actor, text);
}

void trace_print_replay(void) {
	write_all(STDOUT_FILENO, replay, strlen(replay));
}

void violation(const char *promise, const char *format, ...) {
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *text = xvformat(format, arguments);
	va_end(arguments);
	printf("VIOLATION of %s at %.3f s: %s\n", promise, (double)loop_elapsed() / SECOND, text);
	trace_print_replay();
	sandbox_leave();
	/* In the middle of a history, everything would look like a leak. */
	_exit(EXIT_FAILURE);
}
