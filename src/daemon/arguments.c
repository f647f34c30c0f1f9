#include "daemon/arguments.h"

#include <getopt.h>
#include <unistd.h>

#include "base/quantity.h"

static const struct option options[] = {
	{ "backend", required_argument, NULL, 'b' }, { "config", required_argument, NULL, 'c' },
	{ "dir", required_argument, NULL, 'd' },     { "exclude", required_argument, NULL, 'x' },
	{ "help", no_argument, NULL, 'h' },          { "json", no_argument, NULL, 'j' },
	{ "quiet", no_argument, NULL, 'q' },         { "timeout", required_argument, NULL, 't' },
	{ "verbose", no_argument, NULL, 'v' },       { "version", no_argument, NULL, 'V' },
	{ "write", no_argument, NULL, 'w' },         {},
};

static int take_option(Arguments *arguments, int option, const char *value) {
	switch (option) {
	case 'b':
		arguments->load.backend = value;
		return 0;
	case 'c':
		arguments->load.path = value;
		return 0;
	case 'd':
		arguments->directory = value;
		return 0;
	case 'x':
		strings_add(&arguments->excluded, value);
		return 0;
	case 'h':
		arguments->wants_help = true;
		return 0;
	case 'j':
		arguments->json = true;
		return 0;
	case 'q':
		arguments->quiet = true;
		return 0;
	case 't':
		return parse_duration(value, &arguments->timeout, NULL);
	case 'v':
		arguments->verbose = true;
		return 0;
	case 'V':
		arguments->wants_version = true;
		return 0;
	case 'w':
		arguments->write = true;
		return 0;
	default:
		return -EINVAL;
	}
}

int arguments_parse(Arguments *arguments, int argc, char *argv[]) {
	arguments->load.root_only = geteuid() == 0;
	for (int option; (option = getopt_long(argc, argv, "hqvV", options, NULL)) >= 0;) {
		if (take_option(arguments, option, optarg) < 0)
			return -EINVAL;
		if (arguments->wants_help || arguments->wants_version)
			return 0;
	}

	arguments->verb = optind < argc ? argv[optind] : NULL;
	arguments->operand = optind + 1 < argc ? argv[optind + 1] : NULL;
	return optind + 2 < argc ? -EINVAL : 0;
}

void arguments_clear(Arguments *arguments) {
	strings_clear(&arguments->excluded);
}
