#pragma once

/* Terminals, by their names under /dev. */

#include <sys/types.h>

#include "base/macro.h"

/* Such as "pts/3" or "tty1", for a process's controlling terminal. NULL if it has none, or no name. */
char *tty_name(dev_t terminal);
/* Returns whether it took all of the text. One that is stopped, or that nobody reads, refuses at once. */
bool tty_write(const char *name, const char *text);
