#pragma once

/* The notifiers that POST JSON: what they share of configuration, and how an answer is judged. */

#include <jansson.h>

#include "check/network/url.h"
#include "notify/type.h"

typedef struct Hook {
	Url url;
	Pairs headers;
	bool is_self_hosted; /* a 404 may then be a proxy's, whose backend is down for now */
	bool is_unknown;     /* nobody knows what its answers hold, so they are not quoted */
} Hook;

/* For a type whose only key is `webhook`. */
typedef struct HookConfig {
	Url webhook;
} HookConfig;

extern const Field hook_fields[];

/* Takes the document over. */
void hook_prepare(const Hook *hook, json_t *document, Buffer *request);
void hook_send(Wire *request, Attempt *attempt);

/* The URL with `path` added to its own, and its query kept. */
Url hook_url_beneath(Arena *arena, const Url *base, const char *path);
/* Reports a token that could not stand in a header or a URL. */
void hook_check_token(Parser *parser, const Node *node);
