#pragma once

#include "process/command.h"

#define OUTPUT_LINES_MAX 40

/*
 * The end of what a command printed, stdout before stderr, fit for a result's `output`: sanitised, and
 * with the values of `env` masked before anything is cut. NULL if it printed nothing.
 */
char *output_excerpt(const CommandResult *finished, const Pairs *env);
