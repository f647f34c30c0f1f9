#pragma once

/* Turns a request's query into the options of a call. A function that returns false has answered it. */

#include "web/exchange.h"

typedef enum ParameterKind {
	PARAMETER_TEXT,
	PARAMETER_FLAG,
	PARAMETER_NEGATION, /* a flag whose option says the opposite */
	PARAMETER_NUMBER,
	PARAMETER_DURATION,
	PARAMETER_MOMENT, /* a duration ago, or a timestamp that has passed */
} ParameterKind;

/* Tables of them end with one without a name. */
typedef struct Parameter {
	const char *name;
	const char *option;
	ParameterKind kind;
} Parameter;

/* Of any kind but text. It leaves `value` as it is if the query lacks the parameter. */
bool query_read(Exchange *exchange, const char *name, ParameterKind kind, int64_t *value);
/* Appends to an open a{sv}. */
bool query_append_options(Exchange *exchange, const Parameter *parameters, sd_bus_message *message);

/* Refuses a parameter that is not in the table, which may be NULL. */
bool query_is_known(Exchange *exchange, const Parameter *parameters);
