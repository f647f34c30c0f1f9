#pragma once

/*
 * What `${env:NAME}` stands for: the file sermo.env, else the process's own environment. The file's
 * values are never put into that environment, so no child inherits them.
 */

#include "config/source.h"

/* Zero is valid, and stands for no file. Its strings live in the arena of the source that it came from. */
struct Environment {
	Hashmap values;
	bool may_be_denied;      /* set by the caller: a file that it may not read is no error */
	const char *denied_file; /* that happened, so any name may have a value that is not known here */
};

void environment_clear(Environment *environment);
DEFINE_AUTO_CLEAR(Environment, environment_clear)

/* Reads a file in the syntax of systemd's EnvironmentFile=, which may be missing. No issue quotes it. */
void environment_load(Environment *environment, const Source *source, const char *path);

/* NULL if the name is not set. `environment` may be NULL. */
const char *environment_get(const Environment *environment, const char *name);
