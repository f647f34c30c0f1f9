#include "ctl/prompt.h"

#include <signal.h>
#include <stdio.h>
#include <termios.h>
#include <unistd.h>

static const int fatal_signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM };

static struct termios original;

static void on_fatal_signal(int number) {
	tcsetattr(STDIN_FILENO, TCSAFLUSH, &original);
	signal(number, SIG_DFL);
	raise(number);
}

/* The terminal bounds a line. */
static int read_line(Buffer *answer) {
	for (;;) {
		char byte;
		ssize_t size = TEMP_FAILURE_RETRY(read(STDIN_FILENO, &byte, 1));

		if (size <= 0)
			return size < 0 ? -errno : -ENODATA;
		if (byte == '\n')
			return 0;
		buffer_append(answer, &byte, 1);
	}
}

int prompt_secretly(const char *question, Buffer *answer) {
	sighandler_t inherited[COUNT(fatal_signals)];

	if (tcgetattr(STDIN_FILENO, &original) < 0)
		return -errno;

	struct termios silent = original;
	silent.c_lflag = (silent.c_lflag & ~(tcflag_t)(ECHO | ECHONL)) | ICANON;
	/* A shell would resume us with the echo back on. */
	silent.c_cc[VSUSP] = _POSIX_VDISABLE;

	for (size_t i = 0; i < COUNT(fatal_signals); i++) {
		inherited[i] = signal(fatal_signals[i], on_fatal_signal);
		if (inherited[i] == SIG_IGN)
			signal(fatal_signals[i], SIG_IGN);
	}
	int r = tcsetattr(STDIN_FILENO, TCSANOW, &silent) < 0 ? -errno : 0;
	if (r >= 0) {
		fputs(question, stderr);
		r = read_line(answer);
		tcsetattr(STDIN_FILENO, TCSANOW, &original);
		fputc('\n', stderr);
	}
	for (size_t i = 0; i < COUNT(fatal_signals); i++)
		signal(fatal_signals[i], inherited[i]);
	return r;
}
