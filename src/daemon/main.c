#include <stdio.h>

#include "base/text.h"
#include "build-info.h"
#include "check/run.h"
#include "daemon/bot/api.h"
#include "daemon/inquest.h"
#include "daemon/meters.h"
#include "daemon/verbs.h"
#include "daemon/web/door.h"
#include "monit/import.h"
#include "notify/delivery.h"
#include "operation/census.h"
#include "operation/sweep.h"
#include "session/jobs.h"
#include "setup/discover.h"
#include "wizard/wizard.h"
#include "worker/fork-server.h"

static const JobKind *const job_kinds[] = { &check_job,   &census_job,  &surroundings_job,
					    &sweep_job,   &history_job, &delivery_job,
					    &meter_job,   &bot_api_job, &password_job,
					    &session_job, NULL };

static const char usage[] =
	"Usage: sermod run [--config PATH] [--verbose]\n"
	"       sermod validate [--config PATH] [--json] [--quiet]\n"
	"       sermod show NAME [--config PATH] [--json]\n"
	"       sermod schema\n"
	"       sermod version\n"
	"\n"
	"Sermo's daemon. It is normally started by the bus or at boot, and used through sermoctl.\n"
	"\n"
	"  --config PATH   The global file (default " SERMO_CONFIG_FILE ")\n"
	"  --backend NAME  auto, systemd, openrc or none\n"
	"  -v, --verbose   Log more, and also to stderr\n";

static int verb_discover(const Arguments *arguments) {
	const DiscoverOptions options = {
		.directory = arguments->directory,
		.excluded = &arguments->excluded,
		.write = arguments->write,
		.json = arguments->json,
		.quiet = arguments->quiet,
	};

	return discover_main(&arguments->load, &options);
}

static int verb_wizard(const Arguments *arguments) {
	return wizard_main(&arguments->load, arguments->operand, arguments->json);
}

static int verb_import_monit(const Arguments *arguments) {
	return monit_import_main(&arguments->load, arguments->operand, arguments->json, arguments->quiet);
}

static int verb_version(const Arguments *arguments) {
	puts("sermod " SERMO_VERSION);
	return EXIT_OK;
}

static int verb_fork_server(const Arguments *arguments) {
	return fork_server_main(job_kinds);
}

typedef struct DaemonVerb {
	const char *name;
	int (*run)(const Arguments *arguments);
	bool takes_operand;
	bool needs_operand;
	bool takes_timeout;
	bool takes_discovery; /* --dir, --exclude and --write, which only `discover` reads */
	bool only_logs;       /* so --json and --quiet mean nothing */
} DaemonVerb;

#define WITH_OPERAND .takes_operand = true, .needs_operand = true

static const DaemonVerb verbs[] = {
	{ "run", verb_run, .only_logs = true },
	{ "validate", verb_validate },
	{ "show", verb_show, WITH_OPERAND },
	{ "schema", verb_schema },
	{ "inventory", verb_inventory, WITH_OPERAND, .takes_timeout = true, .takes_discovery = true },
	{ "discover", verb_discover, .takes_discovery = true },
	{ "wizard", verb_wizard, .takes_operand = true },
	{ "import-monit", verb_import_monit, WITH_OPERAND },
	{ "hash-password", verb_hash_password, WITH_OPERAND },
	{ "version", verb_version },
	{ FORK_SERVER_VERB, verb_fork_server },
	{},
};

static bool accepts(const DaemonVerb *verb, const Arguments *arguments) {
	if (arguments->operand ? !verb->takes_operand : verb->needs_operand)
		return false;
	if (arguments->timeout && !verb->takes_timeout)
		return false;
	if ((arguments->directory || arguments->write || arguments->excluded.count > 0) &&
	    !verb->takes_discovery)
		return false;
	return !verb->only_logs || (!arguments->json && !arguments->quiet);
}

static int refuse_usage(void) {
	fputs(usage, stderr);
	return EXIT_USAGE;
}

int main(int argc, char *argv[]) {
	AUTO(arguments_clear) Arguments arguments = {};

	if (arguments_parse(&arguments, argc, argv) < 0)
		return refuse_usage();
	if (arguments.wants_version)
		return verb_version(&arguments);
	if (arguments.wants_help) {
		fputs(usage, stdout);
		return EXIT_OK;
	}
	for (const DaemonVerb *verb = verbs; verb->name; verb++)
		if (streq(verb->name, arguments.verb) && accepts(verb, &arguments))
			return verb->run(&arguments);
	return refuse_usage();
}
