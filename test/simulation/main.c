/*
 * Runs the daemon's real core through seeded histories on a simulated host.
 *
 *   scenario/  what happens to Sermo       fakes/   the seams through which Sermo reaches the world
 *   world/     what is really so           oracle/  what must never happen
 */

#include <getopt.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sysexits.h>
#include <time.h>

#include "base/text.h"
#include "coverage.h"
#include "sandbox.h"
#include "scenario/scenario.h"
#include "trace.h"

typedef struct Options {
	int64_t first;
	int64_t histories;
} Options;

static bool parse_options(int argc, char **argv, Options *options) {
	static const struct option known[] = {
		{ "first", required_argument, NULL, 'f' },
		{ "histories", required_argument, NULL, 'n' },
		{ "seed", required_argument, NULL, 's' },
		{},
	};

	for (int option; (option = getopt_long(argc, argv, "", known, NULL)) >= 0;) {
		int64_t *value = option == 'n' ? &options->histories : &options->first;
		if (option == '?' || parse_int(optarg, value) < 0 || *value < 0)
			return false;
		tracing |= option == 's';
	}
	if (tracing)
		options->histories = 1;
	return optind == argc;
}

/* The handler is reset by then, so the signal goes on to end the process. */
static void on_fatal_signal(int number) {
	trace_print_replay();
}

static void name_the_seed_of_a_crash(void) {
	const struct sigaction action = { .sa_handler = on_fatal_signal, .sa_flags = SA_RESETHAND };

	sigaction(SIGABRT, &action, NULL);
#ifndef __SANITIZE_ADDRESS__
	sigaction(SIGSEGV, &action, NULL);
#endif
}

/* A sanitizer's finding then ends in SIGABRT too. */
const char *__asan_default_options(void);
const char *__asan_default_options(void) {
	return "abort_on_error=1";
}

int main(int argc, char **argv) {
	Options options = { .first = 1, .histories = 10000 };

	if (!parse_options(argc, argv, &options)) {
		fprintf(stderr, "usage: %s [--first SEED] [--histories COUNT]\n       %s --seed SEED\n",
			argv[0], argv[0]);
		return EX_USAGE;
	}
	setvbuf(stdout, NULL, _IOLBF, 0);
	name_the_seed_of_a_crash();
	sandbox_enter();
	setups_load();

	for (int64_t i = 0; i < options.histories; i++) {
		uint64_t seed = (uint64_t)options.first + i;
		trace_begin(argv[0], seed);
		history_run(seed);
	}
	setups_free();
	sandbox_leave();

	bool complete = tracing || coverage_report();
	printf("No promise was broken in %" PRIi64 " histories (%.1f s of processor time).\n",
	       options.histories, (double)clock() / CLOCKS_PER_SEC);
	return complete ? EXIT_SUCCESS : EXIT_FAILURE;
}
