/* sermo-generator. systemd runs it at boot and on daemon-reload, with no bus, no journal and no /var. */

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <syslog.h>
#include <unistd.h>

#include "base/io.h"
#include "base/text.h"
#include "build-info.h"
#include "generator/generate.h"

/* The kernel drops what comes after ten lines, and any line of more than about 1000 bytes. */
#define LINES_MAX 9
#define LINE_LENGTH_MAX 900

static const char usage[] =
	"Usage: sermo-generator DIRECTORY [EARLY-DIRECTORY LATE-DIRECTORY]\n"
	"\n"
	"Writes the units and drop-ins that Sermo's configuration asks for into DIRECTORY.\n"
	"systemd runs it at boot and on daemon-reload.\n";

static bool log_to_kernel(const char *message) {
	AUTO_CLOSE int fd = open("/dev/kmsg", O_WRONLY | O_CLOEXEC | O_NOCTTY);
	AUTO_FREE char *line =
		xformat("<%d>sermo-generator[%d]: %s\n", LOG_DAEMON | LOG_ERR, getpid(), message);

	return fd >= 0 && write_all(fd, line, strlen(line)) >= 0;
}

static void report(const char *message) {
	static unsigned n_lines;

	if (n_lines > LINES_MAX)
		return;
	AUTO_FREE char *line = text_sanitize(
		n_lines++ < LINES_MAX ? message : "There is more; see 'sermoctl config validate'.", TEXT_LINE,
		LINE_LENGTH_MAX);
	/* A container has no /dev/kmsg. */
	if (isatty(STDERR_FILENO) || !log_to_kernel(line))
		fprintf(stderr, "sermo-generator: %s\n", line);
}

static int run(const char *directory) {
	AUTO(issues_clear) Issues issues = {};
	AUTO(output_clear) Output output = generate(SERMO_CONFIG_FILE, geteuid() == 0, &issues);
	int status = EXIT_OK;
	Error error;

	FOR_EACH (file, output) {
		if (output_write_file(*file, directory, &error) >= 0)
			continue;
		report(error.message);
		status = EXIT_ERROR;
	}
	FOR_EACH (issue, issues)
		report(issue->text);
	return status;
}

int main(int argc, char *argv[]) {
	if (argc == 2 && (streq(argv[1], "--help") || streq(argv[1], "-h"))) {
		fputs(usage, stdout);
		return EXIT_OK;
	}
	if ((argc != 2 && argc != 4) || argv[1][0] == '-' || !argv[1][0]) {
		fputs(usage, stderr);
		return EXIT_USAGE;
	}
	umask(0022);
	return run(argv[1]);
}
