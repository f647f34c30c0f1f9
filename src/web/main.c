/* sermo-web ADDRESS PORT UI-DIRECTORY, with its connection to sermod as standard input. */

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/privilege.h"
#include "sandbox/filter.h"
#include "web/assets.h"
#include "web/server.h"
#include "web/stream.h"
#include "web/uplink.h"

/* However many ask, the checks get the processors first. */
#define NICENESS 10

enum {
	ARGUMENT_ADDRESS = 1,
	ARGUMENT_PORT,
	ARGUMENT_UI,
	N_ARGUMENTS
};

static bool has_socket_as_input(void) {
	struct stat status;

	return fstat(STDIN_FILENO, &status) == 0 && S_ISSOCK(status.st_mode);
}

static int open_site(Site *site, char *argv[], Error *error) {
	int listener = server_listen(argv[ARGUMENT_ADDRESS], argv[ARGUMENT_PORT], error);

	if (listener < 0)
		return listener;
	site->assets = assets_load(argv[ARGUMENT_UI]);
	setpriority(PRIO_PROCESS, 0, NICENESS);

	int r = privileges_drop("sermo-web");
	if (r < 0)
		return error_set_errno(error, r, "cannot become the user sermo-web");
	r = server_start(site, listener, error);
	if (r < 0)
		return r;
	/* Nobody is heard before the loop runs. */
	r = filter_enter(FILTER_WEB);
	return r < 0 ? error_set_errno(error, r, "cannot filter its system calls") : 0;
}

int main(int argc, char *argv[]) {
	/* It lasts until the process ends: connections that wait for sermod cannot be wound up without it. */
	static Site site;
	AUTO(sd_event_unref) sd_event *event = NULL;
	Error error = {};

	if (argc != N_ARGUMENTS || !has_socket_as_input()) {
		fputs("sermod starts this program when web.port is set; see sermo.yml(5).\n", stderr);
		return EXIT_USAGE;
	}
	signal(SIGPIPE, SIG_IGN);
	int r = sd_event_default(&event);
	if (r >= 0)
		r = uplink_open(&site, STDIN_FILENO, streams_announce_change);
	if (r < 0) {
		fprintf(stderr, "sermo-web: cannot connect to sermod: %s\n", errno_text(r));
		return EXIT_ERROR;
	}

	r = open_site(&site, argv, &error);
	uplink_report(site.uplink, error.message);
	return r < 0 || sd_event_loop(event) < 0 ? EXIT_ERROR : EXIT_OK;
}
