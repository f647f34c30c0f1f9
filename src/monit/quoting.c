#include "monit/quoting.h"

#include <ctype.h>

#include "base/buffer.h"
#include "base/json.h"
#include "base/text.h"
#include "config/secrets.h"
#include "monit/command.h"

#define QUOTATION_MAX 240
#define NAME_LENGTH_MAX 64
#define BLANKS " \t\r\n"

bool is_utf8(const char *text) {
	AUTO(json_decref) json_t *string = json_string(text);

	return string;
}

/* Of the name that ends just before `end`. */
static bool is_name_of_secret(const char *text, const char *end) {
	const char *start = end;

	while (start > text && end - start < NAME_LENGTH_MAX &&
	       (isalnum((unsigned char)start[-1]) || strchr("_-", start[-1])))
		start--;

	AUTO_FREE char *name = xstrndup(start, end - start);
	const char *last = name + strlen(name);
	while (last > name && !strchr("_-", last[-1]))
		last--;
	return names_a_secret(name) || is_one_of(last, "auth|cookie|dbpass|key|pass|pw|pwd") ||
	       strcasestr(name, "_key") || strcasestr(name, "_pass") || strcasestr(name, "_pwd");
}

/* As in "USER:PASSWORD@HOST". */
static bool has_user_part(const char *text) {
	for (const char *at = text; (at = strchr(at, ':'));) {
		at += strcspn(at, BLANKS "@");
		if (*at == '@')
			return true;
	}
	return false;
}

/* The address of a webhook or a bot is its own password. */
static bool has_secret_url(const char *text) {
	const char *url = strstr(text, "://");

	return url && (strcasestr(url, "hook") || strstr(url, "/bot"));
}

static bool has_login_command(const char *text) {
	AUTO_FREE char *copy = xstrdup(text);
	char *rest = copy;

	for (const char *word; (word = strsep(&rest, BLANKS));)
		if (is_one_of(word, "auth|authinfo|authenticate|basic|bearer|login|pass|password") && rest &&
		    rest[strspn(rest, BLANKS)])
			return true;
	return false;
}

bool text_holds_secret(const char *text) {
	for (const char *sign = text; (sign = strpbrk(sign, "=:")); sign++)
		if (is_name_of_secret(text, sign > text && sign[-1] == '"' ? sign - 1 : sign))
			return true;
	return has_user_part(text) || has_secret_url(text) || has_login_command(text);
}

/* After such an option, most programs that check a server take a password, a port or a path. */
static bool is_password_option(const char *option, const char *value) {
	int64_t number;

	if (!streq(option, "-p") && !streq(option, "-P") && !streq(option, "-a"))
		return false;
	return !strchr("/-", value[0]) &&
	       (streq(option, "-a") || parse_int(value, &number) < 0 || number > UINT16_MAX);
}

/* As in "redis-cli AUTH PASSWORD", or a header that its blanks have split. */
static bool follows_login_word(const Strings *argv, size_t position) {
	if (position < 2)
		return false;

	const char *before = argv->items[position - 1];
	return is_one_of(before, "auth|bearer") || strcasestr(argv->items[position - 2], "authorization:") ||
	       (ends_with(before, ":") && text_holds_secret(before));
}

bool argument_holds_secret(const Strings *argv, size_t position) {
	const char *argument = argv->items[position];
	const char *before = position > 0 ? argv->items[position - 1] : "";

	if (argument_is_password(argv, position) || text_holds_secret(argument))
		return true;
	if (is_password_option(before, argument) || follows_login_word(argv, position))
		return true;
	return before[0] == '-' && !strchr(before, '=') && is_name_of_secret(before, before + strlen(before));
}

char quote_left_open(const char *argument, char open) {
	for (const char *quote = argument; (quote = strpbrk(quote, "'\"")); quote++)
		if (!open)
			open = *quote;
		else if (open == *quote)
			open = 0;
	return open;
}

static void quote_command(Arena *arena, Buffer *line, const char *command) {
	const Strings argv = command_split(arena, command);

	if (argv.count == 0 || command_as_unit_job(arena, &argv).unit)
		buffer_printf(line, "\"%s\"", command);
	else
		buffer_printf(line, "\"%s%s\"",
			      text_holds_secret(argv.items[0]) ? SECRET_MASK : argv.items[0],
			      argv.count > 1 ? " ..." : "");
}

static void quote_token(Arena *arena, Buffer *line, const Token *token) {
	const char *text = text_holds_secret(token->text) ? SECRET_MASK : token->text;

	switch (token->kind) {
	case TOKEN_WORD:
	case TOKEN_NOISE:
		buffer_puts(line, text);
		break;
	case TOKEN_STRING:
		buffer_printf(line, "\"%s\"", text);
		break;
	case TOKEN_COMMAND:
		quote_command(arena, line, token->text);
		break;
	case TOKEN_BLOCK:
		buffer_puts(line, "{...}");
		break;
	case TOKEN_LIST:
		buffer_puts(line, "[...]");
		break;
	case TOKEN_SECRET:
		buffer_puts(line, SECRET_MASK);
		break;
	}
}

const char *quote_statement(Arena *arena, const Tokens *tokens) {
	AUTO(buffer_clear) Buffer line = {};

	FOR_EACH (token, *tokens) {
		if (!token->is_glued)
			buffer_separate(&line, " ");
		quote_token(arena, &line, token);
	}

	AUTO_FREE char *clean = text_sanitize(buffer_text(&line), TEXT_LINE, QUOTATION_MAX);
	return arena_strdup(arena, clean);
}
