#pragma once

/* The story of a history, and its end if a promise is broken. */

#include "base/macro.h"

extern bool tracing;

void trace_begin(const char *program, uint64_t seed);
void trace_line(const char *actor, const char *format, ...) PRINTF_LIKE(2, 3);
#define trace(...) (tracing ? trace_line(__VA_ARGS__) : (void)0)

/* Says how to replay the history that is running. Safe in a signal handler. */
void trace_print_replay(void);
/* `promise` is the short name by which tools/mutate-gates knows it. */
__attribute__((noreturn)) void violation(const char *promise, const char *format, ...) PRINTF_LIKE(2, 3);
