/* The command of one of a service's `buttons`. Unlike a check's, its output counts also when it passes. */

#include "base/text.h"
#include "check/host/output.h"
#include "check/host/program.h"

typedef struct ButtonConfig {
	Strings command;
	Pairs masked;
} ButtonConfig;

static const Field fields[] = {
	{ FIELD(ButtonConfig, command, argv), .required = true, .doc = "The program and its arguments." },
	{ FIELD(ButtonConfig, masked, pairs), .secret = true, .doc = "The arguments that hold a secret." },
	{},
};

static void run(const void *settings, const CheckContext *context, CheckResult *result) {
	const ButtonConfig *config = settings;
	AUTO(command_result_clear) CommandResult finished = {};
	CheckContext own = *context;

	own.check = NULL;
	if (program_run(&(Program){ .command = config->command }, &own, &finished, result)) {
		check_conclude(result, finished.code == 0 ? CHECK_OK : CHECK_NOT_OK, "exit status %d",
			       finished.code);
		result->output = output_excerpt(&finished, &config->masked);
	} else if (after_prefix(result->message, "cannot ")) {
		/* That names the program, and anyone may read a message. */
		replace_string(&result->output, MOVE(result->message));
		check_conclude(result, CHECK_UNAVAILABLE, "its program could not be run");
	}
}

const CheckType check_button = {
	.name = "button",
	.doc = "Runs the command of a button.",
	.data = "",
	.place = PLACE_ACTION,
	.privilege = PRIVILEGE_HOST,
	.config_size = sizeof(ButtonConfig),
	.fields = fields,
	.run = run,
};
