#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int error_set(Error *error, int code, const char *format, ...) {
	if (!error)
		return code;

	/* Formatted aside, so that a caller can wrap the message that is already there. */
	Error formatted;
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(formatted.message, sizeof formatted.message, format, arguments);
	va_end(arguments);
	*error = formatted;
	return code;
}

int error_set_errno(Error *error, int code, const char *format, ...) {
	char what[sizeof error->message];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(what, sizeof what, format, arguments);
	va_end(arguments);
	return error_set(error, code, "%s: %s", what, errno_text(code));
}

const char *errno_text(int code) {
	static _Thread_local char text[128];
	return strerror_r(abs(code), text, sizeof text);
}
