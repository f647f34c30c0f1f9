#pragma once

/*
 * A function that can fail returns a negative errno, writes its outputs only on success, and, where
 * an errno would not tell the operator enough, fills an Error. Only the outermost caller reports it.
 */

#include "base/macro.h"

typedef struct Error {
	char message[512];
} Error;

/* Returns `code`. `error` may be NULL. */
int error_set(Error *error, int code, const char *format, ...) PRINTF_LIKE(3, 4);
/* The same, and appends what `code` means: "cannot read X: Permission denied". */
int error_set_errno(Error *error, int code, const char *format, ...) PRINTF_LIKE(3, 4);

/* A thread-safe strerror() that takes either sign. */
const char *errno_text(int code);

/* The exit statuses of every Sermo program. */
enum {
	EXIT_OK = 0,
	EXIT_NO = 1, /* a clean "no"; for sermod, another instance runs */
	EXIT_ERROR = 2,
	EXIT_USAGE = 64,
	EXIT_BLOCKED = 75,
	EXIT_DENIED = 77,
	EXIT_CONFIG = 78,
};
