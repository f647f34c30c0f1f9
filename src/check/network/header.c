#include "check/network/header.h"

#include "build-info.h"
#include <ctype.h>
#include <string.h>

const char *const header_user_agent = "sermo/" SERMO_VERSION;

static bool is_header_name(const char *name) {
	for (const char *letter = name; *letter; letter++)
		if (!isalnum((unsigned char)*letter) && !strchr("!#$%&'*+-.^_`|~", *letter))
			return false;
	return *name;
}

bool header_value_is_valid(const char *value) {
	for (const char *letter = value; *letter; letter++)
		if (iscntrl((unsigned char)*letter) && *letter != '\t')
			return false;
	return true;
}

void headers_validate(Parser *parser, const Node *headers) {
	NODE_FOR_EACH (header, headers) {
		if (!is_header_name(header->key))
			parser_error(parser, header, "this is no valid name for a header");
		else if (!header_value_is_valid(header->text ?: ""))
			parser_error(parser, header,
				     "a header cannot hold line breaks or control characters");
	}
}

bool headers_have(const Pairs *headers, const char *name) {
	FOR_EACH (header, *headers)
		if (strcasecmp(header->name, name) == 0)
			return true;
	return false;
}

bool headers_hold_credentials(const Pairs *headers) {
	static const char *const marks[] = { "auth", "cookie", "key", "password", "secret", "token" };

	FOR_EACH (header, *headers)
		for (size_t i = 0; i < COUNT(marks); i++)
			if (strcasestr(header->name, marks[i]))
				return true;
	return false;
}

const char *header_value(const char *line, const char *name) {
	size_t length = strlen(name);

	if (strncasecmp(line, name, length) != 0 || line[length] != ':')
		return NULL;
	return line + length + 1 + strspn(line + length + 1, " \t");
}
