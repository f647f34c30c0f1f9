#include "base/text.h"
#include "notify/hook.h"

/* Telegram counts UTF-16 units once the markup is gone, which is never more than our bytes. */
#define TEXT_MAX 4096

typedef enum ParseMode {
	PARSE_NOTHING,
	PARSE_MARKDOWN_V2,
	PARSE_MARKDOWN,
	PARSE_HTML,
} ParseMode;

static const char *const parse_mode_names[] = { "", "MarkdownV2", "Markdown", "HTML", NULL };

typedef struct TelegramConfig {
	const char *token;
	const char *chat_id;
	ParseMode parse_mode;
	bool silent;
	int64_t message_thread_id;
	Url api_url;
} TelegramConfig;

static const Field fields[] = {
	{ FIELD(TelegramConfig, token, text), .required = true, .secret = true,
	  .doc = "The bot's token. While it is empty, the notifier is silent." },
	{ FIELD(TelegramConfig, chat_id, text), .doc = "The chat's number, or @name of a channel." },
	{ FIELD(TelegramConfig, parse_mode, choice), .choices = parse_mode_names,
	  .doc = "The markup that its template is written in; by default none." },
	{ FIELD(TelegramConfig, silent, boolean), .doc = "Deliver without a sound." },
	{ FIELD(TelegramConfig, message_thread_id, integer), .min = 1, .doc = "The topic, in a forum." },
	{ FIELD(TelegramConfig, api_url, url), .fallback = "https://api.telegram.org",
	  .doc = "For a Bot API server of your own." },
	{},
};

static const char *escape_markdown_v2(const char *text) {
	static const char *const escapes[] = { "\\_", "\\*", "\\[", "\\]", "\\(", "\\)", "\\~",
					       "\\`", "\\>", "\\#", "\\+", "\\-", "\\=", "\\|",
					       "\\{", "\\}", "\\.", "\\!", "\\\\" };

	for (size_t i = 0; i < COUNT(escapes); i++)
		if (escapes[i][1] == *text)
			return escapes[i];
	return NULL;
}

/* The old Markdown has no escape inside an entity, where a template may put a value. So look-alikes stand in.
 */
static const char *escape_markdown(const char *text) {
	static const Pair stand_ins[] = { { "_", "＿" }, { "*", "＊" }, { "`", "｀" },
					  { "[", "［" }, { "]", "］" }, { "\\", "＼" } };

	for (size_t i = 0; i < COUNT(stand_ins); i++)
		if (*stand_ins[i].name == *text)
			return stand_ins[i].value;
	return NULL;
}

/* A template may put a value into an attribute. */
static const char *escape_html(const char *text) {
	return *text == '"' ? "&quot;" : escape_as_html(text);
}

static Form form_of(ParseMode mode) {
	static const char *(*const escapes[])(const char *) = {
		[PARSE_MARKDOWN_V2] = escape_markdown_v2,
		[PARSE_MARKDOWN] = escape_markdown,
		[PARSE_HTML] = escape_html,
	};

	return (Form){ .body_max = TEXT_MAX - SUBJECT_MAX - 1,
		       .escape = escapes[mode],
		       .has_mentions = true,
		       .template_is_markup = mode != PARSE_NOTHING };
}

static bool is_active(const void *config) {
	return !is_empty(((const TelegramConfig *)config)->token);
}

static void validate(Parser *parser, const Node *node, void *settings) {
	const TelegramConfig *config = settings;

	hook_check_token(parser, node_get(node, "token"));
	if (is_active(config) && (is_empty(config->chat_id) || !text_is_clean(config->chat_id)))
		parser_error(parser, node_get(node, "chat_id") ?: node, "a token needs a 'chat_id'");
}

static void prepare(const Notifier *notifier, const Notices *notices, Buffer *request) {
	const TelegramConfig *config = notifier->config;
	const Form form = form_of(config->parse_mode);
	AUTO(arena_free) Arena *arena = arena_new();
	AUTO(message_clear) Message message = message_compose(notices, &notifier->template, &form);
	const char *method = arena_format(arena, "bot%s/sendMessage", config->token);
	json_t *document = json_pack("{ss ss++ sb s{sb}}", "chat_id", config->chat_id, "text",
				     message.subject, "\n", message.body, "disable_notification",
				     config->silent, "link_preview_options", "is_disabled", true);

	if (config->parse_mode != PARSE_NOTHING)
		json_object_set_new(document, "parse_mode",
				    json_string(parse_mode_names[config->parse_mode]));
	if (config->message_thread_id)
		json_object_set_new(document, "message_thread_id", json_integer(config->message_thread_id));
	hook_prepare(&(Hook){ hook_url_beneath(arena, &config->api_url, method) }, document, request);
}

const NotifierType notifier_telegram = {
	.name = "telegram",
	.doc = "A Telegram chat, through a bot.",
	.privilege = PRIVILEGE_NETWORK,
	.config_size = sizeof(TelegramConfig),
	.fields = fields,
	.validate = validate,
	.is_active = is_active,
	.prepare = prepare,
	.send = hook_send,
};
