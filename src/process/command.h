#pragma once

/* Runs a configured program to its end. This blocks, so only a worker calls it. */

#include "base/buffer.h"
#include "config/field.h"

#define COMMAND_OUTPUT_MAX ((size_t)1024 * 1024)

typedef struct Command {
	const Strings *argv;
	const char *user;     /* a name or number; NULL keeps ours */
	const Pairs *context; /* the SERMO_* values of this run; may be NULL */
	const Pairs *env;     /* wins over those, PATH, LANG and HOME; may be NULL */
	usec_t deadline;      /* on clock_now(); its whole process group is killed then */
} Command;

typedef enum CommandEnd {
	COMMAND_EXITED,
	COMMAND_SIGNALLED,
	COMMAND_TIMED_OUT,
} CommandEnd;

typedef struct CommandResult {
	CommandEnd end;
	int code;      /* the exit status, or the signal's number */
	Buffer output; /* the first COMMAND_OUTPUT_MAX bytes of each stream, unsanitised */
	Buffer errors;
} CommandResult;

void command_result_clear(CommandResult *result);
DEFINE_AUTO_CLEAR(CommandResult, command_result_clear)

/* Fails only if the program could not be started. */
int command_run(const Command *command, CommandResult *ret, Error *error);
