#pragma once

#include "config/field.h"

#define STATUS_SWITCHING 101
#define STATUS_LOGIN 401
#define STATUS_PROXY_LOGIN 407

extern const char *const header_user_agent;

/* The real answer follows. */
static inline bool status_is_interim(long status) {
	return status < 200 && status != STATUS_SWITCHING;
}

/* Reports the members of this mapping, which may be NULL, that cannot be sent as HTTP headers. */
void headers_validate(Parser *parser, const Node *headers);
bool header_value_is_valid(const char *value);

bool headers_have(const Pairs *headers, const char *name);
/* Going by their names. */
bool headers_hold_credentials(const Pairs *headers);
/* The value in a line such as "Name: value", or NULL if it has another name. */
const char *header_value(const char *line, const char *name);
