#include "config/telegram.h"

#include "base/text.h"

#define DIGITS "0123456789"
#define TOKEN_ALPHABET DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_-"
#define TOKEN_LENGTH_MAX 256
#define URL_LENGTH_MAX 2048
#define POLL_INTERVAL_MIN SECOND
#define POLL_INTERVAL_MAX (10 * MINUTE)

DECLARE_FIELD_TYPE(bot_token, const char *);
DECLARE_FIELD_TYPE(bot_chats, Integers);
DECLARE_FIELD_TYPE(bot_url, const char *);

/* It becomes part of a URL's path. */
static bool is_token(const char *text) {
	size_t id_length = strspn(text, DIGITS);

	if (id_length == 0 || text[id_length] != ':' || strlen(text) > TOKEN_LENGTH_MAX)
		return false;
	const char *secret = text + id_length + 1;
	return *secret && !secret[strspn(secret, TOKEN_ALPHABET)];
}

static void parse_token(Parser *parser, const Node *node, const Field *field, void *target) {
	if (!parser_expect(parser, node, NODE_SCALAR))
		return;
	if (is_token(node->text))
		*(const char **)target = arena_strdup(parser->arena, node->text);
	else
		parser_error(parser, node, "expected a token as @BotFather gives it, such as 123456:ABC-def");
}

static void parse_chat(Parser *parser, const Node *node, Integers *chats) {
	int64_t chat;

	if (!parser_expect(parser, node, NODE_SCALAR))
		return;
	if (parse_int(node->text, &chat) >= 0)
		*ARENA_PUSH(parser->arena, *chats) = chat;
	else
		parser_error(parser, node, "expected a chat's number, such as 12345 or -10012345; found '%s'",
			     node_shown(node));
}

static void parse_chats(Parser *parser, const Node *node, const Field *field, void *target) {
	if (node->kind != NODE_LIST) {
		parse_chat(parser, node, target);
		return;
	}
	if (node->count == 0)
		parser_error(parser, node, "the list is empty, so the bot would answer nobody");
	NODE_FOR_EACH (item, node)
		parse_chat(parser, item, target);
}

static void parse_url(Parser *parser, const Node *node, const Field *field, void *target) {
	if (!parser_expect(parser, node, NODE_SCALAR))
		return;

	const char *host = after_prefix(node->text, "https://") ?: after_prefix(node->text, "http://");
	size_t length = strlen(node->text);
	if (is_empty(host) || strchr("/:", *host) || strpbrk(host, " ?#@") || !text_is_clean(host) ||
	    length > URL_LENGTH_MAX) {
		parser_error(parser, node,
			     "expected http[s]://HOST[:PORT][/PATH], without a user or a query");
		return;
	}
	while (node->text[length - 1] == '/')
		length--;
	*(const char **)target = arena_strndup(parser->arena, node->text, length);
}

const FieldType field_type_bot_token = { "text", parse_token };
const FieldType field_type_bot_chats = { "integer or list", parse_chats };
const FieldType field_type_bot_url = { "URL", parse_url };

const Field telegram_bot_fields[] = {
	{ FIELD(BotSettings, enabled, boolean), .fallback = "true", .doc = "Whether the bot runs." },
	{ FIELD(BotSettings, token, bot_token), .secret = true,
	  .doc = "From @BotFather. While it is empty, the bot is off." },
	{ FIELD(BotSettings, allowed_chats, bot_chats), .required = true,
	  .doc = "The chats that get an answer, by number." },
	{ FIELD(BotSettings, poll_interval, duration), .fallback = "30s",
	  .doc = "How long one request waits for a command; kept between 1s and 10m." },
	{ FIELD(BotSettings, api_url, bot_url), .fallback = "https://api.telegram.org",
	  .doc = "The Bot API server." },
	{},
};

/* A misspelt `token` would otherwise switch the bot off without a word. */
static void check_only_key_names(Parser *parser, const Node *node, void *target) {
	Field names[COUNT(telegram_bot_fields)] = {};

	for (size_t i = 0; telegram_bot_fields[i].name; i++)
		names[i] = (Field){ FIELD_ELSEWHERE(telegram_bot_fields[i].name) };
	fields_parse(parser, node, names, target);
}

static void parse_bot(Parser *parser, const Node *node, const Field *field, void *target) {
	const Node *token = node_get(node, "token");
	BotSettings *settings = target;

	if (!token || token->kind == NODE_NULL || streq(token->text, "")) {
		check_only_key_names(parser, node, settings);
		return;
	}
	fields_parse(parser, node, telegram_bot_fields, settings);
	settings->poll_interval = MIN(MAX(settings->poll_interval, POLL_INTERVAL_MIN), POLL_INTERVAL_MAX);
}

const FieldType field_type_telegram_bot = { "mapping", parse_bot };
