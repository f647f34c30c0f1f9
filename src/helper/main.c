#include <stdio.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "config/field.h"
#include "helper/helper.h"

/* The program, the verb, the runtime directory and the service. */
#define N_COMMON_WORDS 4

static const char usage[] =
	"Usage: sermo-helper await   RUNTIME SERVICE UNIT TIMEOUT OWN-UNIT\n"
	"       sermo-helper fence   RUNTIME SERVICE UNIT\n"
	"       sermo-helper unfence RUNTIME SERVICE UNIT\n"
	"       sermo-helper gate    RUNTIME SERVICE\n"
	"\n"
	"The units that sermo-generator writes run this. People and scripts use sermoctl.\n";

/* Units outlive an upgrade until the next daemon-reload, so these arguments do not change. */
static const struct {
	const char *name;
	int n_arguments;
	int (*run)(const Errand *errand);
} verbs[] = {
	{ "await", 3, run_await },
	{ "fence", 1, run_fence },
	{ "unfence", 1, run_unfence },
	{ "gate", 0, run_gate },
};

int main(int argc, char *argv[]) {
	log_open("sermo-helper", false);
	/* The gate inherits the umask of its unit. */
	umask(0022);
	for (size_t i = 0; i < COUNT(verbs); i++)
		if (argc == N_COMMON_WORDS + verbs[i].n_arguments && streq(argv[1], verbs[i].name) &&
		    !name_problem(argv[3]))
			return verbs[i].run(&(Errand){ argv[2], argv[3], argv + N_COMMON_WORDS });
	fputs(usage, stderr);
	return EXIT_USAGE;
}
