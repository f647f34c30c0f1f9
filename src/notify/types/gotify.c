#include "notify/hook.h"

/* The Android app makes a sound from 4 on, and pops up from 8 on. */
#define PRIORITY_OF_FAILURE 8
#define PRIORITY_OF_OTHERS 4

typedef struct GotifyConfig {
	Url webhook;
	const char *token;
} GotifyConfig;

static const Field fields[] = {
	{ FIELD(GotifyConfig, webhook, url), .required = true, .secret = true,
	  .doc = "The server's URL, without /message." },
	{ FIELD(GotifyConfig, token, string), .required = true, .secret = true,
	  .doc = "The token of an application." },
	{},
};

/* Gotify sets no limit, but this is read on a phone. */
static const Form form = { .body_max = 8000 };

static void validate(Parser *parser, const Node *node, void *config) {
	hook_check_token(parser, node_get(node, "token"));
}

static void prepare(const Notifier *notifier, const Notices *notices, Buffer *request) {
	const GotifyConfig *config = notifier->config;
	AUTO(arena_free) Arena *arena = arena_new();
	AUTO(message_clear) Message message = message_compose(notices, &notifier->template, &form);
	const Hook hook = {
		.url = hook_url_beneath(arena, &config->webhook, "message"),
		.headers = { &(Pair){ "X-Gotify-Key", config->token }, 1 },
		.is_self_hosted = true,
	};

	hook_prepare(&hook,
		     json_pack("{ss ss si s{s{ss}}}", "title", message.subject, "message", message.body,
			       "priority", message.is_failure ? PRIORITY_OF_FAILURE : PRIORITY_OF_OTHERS,
			       "extras", "client::display", "contentType", "text/plain"),
		     request);
}

const NotifierType notifier_gotify = {
	.name = "gotify",
	.doc = "An application on a Gotify server.",
	.privilege = PRIVILEGE_NETWORK,
	.config_size = sizeof(GotifyConfig),
	.fields = fields,
	.validate = validate,
	.prepare = prepare,
	.send = hook_send,
};
