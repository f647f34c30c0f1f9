#pragma once

/* Reads a method's a{sv} of options into a structure, by a table. */

#include "base/bus.h"

typedef struct Option {
	const char *name;
	char type; /* 'b' for a bool, 's' for a string that lives as long as the message, 'u' or 't' */
	size_t offset;
} Option;

/* From the start of the message. An unknown option or a wrong type is InvalidArgs. */
int options_read(sd_bus_message *message, const Option *table, void *target, sd_bus_error *error);
