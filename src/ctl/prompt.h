#pragma once

#include "base/buffer.h"

/*
 * Asks on stderr, and reads one line from the terminal on stdin without showing it. The answer is less its
 * line break. A signal that ends the program leaves the terminal as it was. -ENODATA at the end of input.
 */
int prompt_secretly(const char *question, Buffer *answer);
