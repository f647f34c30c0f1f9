#pragma once

/* The global file's `web`. */

#include "config/field.h"
#include "config/source.h"

/* The two ways to give one role's passwords. NULL is a key that is absent. */
typedef struct WebPasswords {
	const char *written;
	const char *file;
	Strings credentials; /* what they come to; see config/credential.h */
} WebPasswords;

typedef struct WebSettings {
	int64_t port; /* 0: there is no server */
	const char *address;
	WebPasswords admin;
	WebPasswords guest;
	bool admits_anonymous;
	Strings allowed_hosts;
	Strings trusted_proxies;
	const char *empty_key; /* a password key without a value, which keeps the server from starting */
} WebSettings;

extern const Field web_fields[];

/* Completes what the table has parsed from `node`, which may be NULL. It reads the password files. */
void web_load_credentials(Parser *parser, const Source *source, const Node *node, WebSettings *settings);
