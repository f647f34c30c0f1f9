#include "base/text.h"
#include "ctl/complete.h"
#include "ctl/verbs.h"
#include "terminal/output.h"

static int refuse(const Invocation *invocation, const Error *error) {
	const Verb *verb = invocation->verb;

	fail(EXIT_USAGE, "%s", error->message);
	if (verb && verb->run != run_help)
		hint("'sermoctl help %s' shows how to use it", verb->name);
	else
		hint("'sermoctl help' lists the commands");
	return EXIT_USAGE;
}

int main(int argc, char **argv) {
	Invocation invocation = {};
	Error error;

	if (argc > 1 && streq(argv[1], COMPLETE_VERB)) {
		complete(argv + 2);
		return output_close(EXIT_OK);
	}
	int r = invocation_parse(argv + (argc > 0), &invocation, &error);
	output_open(invocation.json, invocation.quiet);
	return output_close(r < 0 ? refuse(&invocation, &error) : invocation.verb->run(&invocation));
}
