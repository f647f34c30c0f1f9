#pragma once

#include <syslog.h>

#include "base/strings.h"

/*
 * Sends what follows to the journal, else to syslog, and also to a terminal on stderr. Before this
 * call, and on a host with neither, everything goes to stderr.
 */
void log_open(const char *identifier, bool verbose);

/*
 * `fields` are journal fields as "NAME=value", and may be NULL; syslog gets Sermo's own after the text.
 * The message is sanitised here.
 */
void log_entry(int priority, const char *message, const Strings *fields);
void log_printf(int priority, const char *format, ...) PRINTF_LIKE(2, 3);
/* For `journalctl -u`, among the unit's own lines. */
void log_about_unit(const char *unit, int priority, const char *format, ...) PRINTF_LIKE(3, 4);

#define log_debug(...) log_printf(LOG_DEBUG, __VA_ARGS__)
#define log_info(...) log_printf(LOG_INFO, __VA_ARGS__)
#define log_warning(...) log_printf(LOG_WARNING, __VA_ARGS__)
#define log_error(...) log_printf(LOG_ERR, __VA_ARGS__)
