/* Stands in for base/log.c. The oracle reads the journal, as an operator would. */

#include "base/log.h"

#include "oracle/oracle.h"
#include "trace.h"
#include "world/world.h"

void log_open(const char *identifier, bool verbose) {
}

void log_entry(int priority, const char *message, const Strings *fields) {
	if (world.daemon_is_dead)
		return;
	trace("sermod", "%s", message);
	if (fields)
		oracle_on_journal(message, fields);
}

void log_printf(int priority, const char *format, ...) {
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *message = xvformat(format, arguments);
	va_end(arguments);
	log_entry(priority, message, NULL);
}
