#pragma once

/* --dir and --exclude. They read the arguments of a program and of its launchers, and keep none. */

#include "setup/scan.h"

/* `directory` is absolute and normalised. */
bool program_lies_in(const Program *program, const char *directory);
bool program_mentions(const Program *program, const char *term);
