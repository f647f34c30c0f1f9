/* JSON goes to the server's root and names the topic. That way no text of ours stands in a header. */

#include "base/text.h"
#include "notify/hook.h"

#define TOPIC_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
#define TOPIC_LENGTH_MAX 64
#define PRIORITY_OF_FAILURE 4
#define PRIORITY_OF_OTHERS 3

typedef struct NtfyConfig {
	Url webhook; /* once it is validated, without the topic */
	const char *token;
	int64_t priority;
	const char *topic;
} NtfyConfig;

static const Field fields[] = {
	{ FIELD(NtfyConfig, webhook, url), .required = true, .secret = true,
	  .doc = "The topic's URL. It is a secret." },
	{ FIELD(NtfyConfig, token, text), .secret = true, .doc = "An access token." },
	{ FIELD(NtfyConfig, priority, integer), .min = 1, .max = 5,
	  .doc = "From 1 to 5; by default 4 for a failure, else 3." },
	{},
};

/* A message may have 4,096 bytes, and its JSON, in which every byte may be escaped, twice that. */
static const Form form = { .body_max = 3600 };

static void validate(Parser *parser, const Node *node, void *settings) {
	NtfyConfig *config = settings;
	const char *url = config->webhook.text;
	const char *path = strchr(url + strlen("https://"), '/');
	const char *query = path + strcspn(path, "?#");
	const char *end = query - (query[-1] == '/');
	const char *topic = end;

	hook_check_token(parser, node_get(node, "token"));
	while (topic > path && strchr(TOPIC_CHARACTERS, topic[-1]))
		topic--;
	if (topic == end || topic[-1] != '/' || end - topic > TOPIC_LENGTH_MAX) {
		parser_error(parser, node_get(node, "webhook"),
			     "the URL must end in a topic of up to %d letters, digits, '-' and '_'",
			     TOPIC_LENGTH_MAX);
		return;
	}
	config->topic = arena_strndup(parser->arena, topic, end - topic);
	config->webhook.text = arena_format(parser->arena, "%.*s%s", (int)(topic - url), url, query);
	strings_add_in(parser->arena, parser->secrets, config->topic);
}

static void prepare(const Notifier *notifier, const Notices *notices, Buffer *request) {
	const NtfyConfig *config = notifier->config;
	AUTO(message_clear) Message message = message_compose(notices, &notifier->template, &form);
	AUTO_FREE char *bearer = xformat("Bearer %s", config->token ?: "");
	int priority = (int)config->priority ?: message.is_failure ? PRIORITY_OF_FAILURE : PRIORITY_OF_OTHERS;
	const Hook hook = {
		.url = config->webhook,
		.headers = { &(Pair){ "Authorization", bearer }, is_empty(config->token) ? 0 : 1 },
		.is_self_hosted = true,
	};

	hook_prepare(&hook,
		     json_pack("{ss ss ss si}", "topic", config->topic, "title", message.subject, "message",
			       message.body, "priority", priority),
		     request);
}

const NotifierType notifier_ntfy = {
	.name = "ntfy",
	.doc = "A topic on an ntfy server.",
	.privilege = PRIVILEGE_NETWORK,
	.config_size = sizeof(NtfyConfig),
	.fields = fields,
	.validate = validate,
	.prepare = prepare,
	.send = hook_send,
};
