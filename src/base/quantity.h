#pragma once

/* Durations, sizes and timestamps as people write and read them. */

#include "base/clock.h"
#include "base/error.h"

/* Returned by value, so that `format_duration(x).text` can stand in an argument list. */
typedef struct Formatted {
	char text[48];
} Formatted;

/* "1h30m", "0.5s" or "0". The error gives the cause and never repeats the text, which may be secret. */
int parse_duration(const char *text, usec_t *ret, Error *error);
/* "2M", "1.5 GiB": always powers of 1024. */
int parse_size(const char *text, int64_t *ret, Error *error);

/* The two largest units: "1h30m", "45s", "250ms". */
Formatted format_duration(usec_t duration);
/* "99.93%" for 0.99936. It rounds down, so "100%" means all; "0%" means none. */
Formatted format_percent(double share);
/* RFC 3339 in UTC, to the second. */
Formatted format_timestamp(usec_t wall);
int parse_timestamp(const char *text, usec_t *ret);
