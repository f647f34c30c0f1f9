#include "monit/parser.h"

#include <arpa/inet.h>

#include "base/text.h"
#include "monit/command.h"
#include "monit/lexer.h"
#include "monit/quoting.h"

#define TOKENS_PER_STATEMENT_MAX 500
#define SETTINGS_OF_ONE_VALUE "daemon|idfile|log|logfile|onreboot|pidfile|statefile|terminal"

typedef struct Parse {
	Arena *arena;
	Error *error;
	const Tokens *tokens;
	size_t next;
	const char *entry;
	size_t n_entries;

	Statement *statement;
	Tokens shown; /* all of its tokens so far */
} Parse;

typedef struct Form {
	const char *keywords;
	StatementKind kind;
	int (*parse)(Parse *parse);
} Form;

static const Token *token_at(const Parse *parse, size_t position) {
	return position < parse->tokens->count ? &parse->tokens->items[position] : NULL;
}

static size_t skip_noise(const Parse *parse, size_t position) {
	while (token_at(parse, position) && token_at(parse, position)->kind == TOKEN_NOISE)
		position++;
	return position;
}

static const Token *peek(const Parse *parse) {
	return token_at(parse, skip_noise(parse, parse->next));
}

static const Token *take_even_noise(Parse *parse) {
	const Token *token = token_at(parse, parse->next);

	if (token) {
		*ARENA_PUSH(parse->arena, parse->shown) = *token;
		parse->next++;
	}
	return token;
}

static const Token *take(Parse *parse) {
	for (size_t end = skip_noise(parse, parse->next); parse->next < end;)
		take_even_noise(parse);
	return take_even_noise(parse);
}

static bool take_if(Parse *parse, const char *keywords) {
	return token_is(peek(parse), keywords) && take(parse);
}

static void keep(Parse *parse, const Token *token) {
	*ARENA_PUSH(parse->arena, parse->statement->words) = *token;
}

static int expected(const Parse *parse, const char *what) {
	const Token *last = token_at(parse, parse->next - 1);

	return monit_syntax_error(parse->error, last->at, arena_format(parse->arena, "expected %s", what));
}

static bool is_value(const Token *token) {
	return token && token->kind != TOKEN_BLOCK && token->kind != TOKEN_LIST;
}

static int keep_value(Parse *parse, const char *what) {
	if (!is_value(peek(parse)) || token_is(peek(parse), "if|check|set"))
		return expected(parse, what);
	keep(parse, take(parse));
	return 0;
}

/* For a name, which may be any word. */
static int keep_name(Parse *parse) {
	const Token *name = take_even_noise(parse);

	if (!is_value(name))
		return expected(parse, "a name");
	keep(parse, name);
	return 0;
}

/* Where the value ends that starts at `start`, with all that is written against it. */
static size_t find_end_of_run(const Parse *parse, size_t start) {
	size_t end = start + 1;

	for (const Token *token; (token = token_at(parse, end)); end++) {
		const Token *last = token_at(parse, end - 1);

		if (last->kind == TOKEN_STRING && token_is(token, ","))
			break;
		if (!token->is_glued && token->text[0] != ':' && !token_is(last, "=") &&
		    !(last->kind == TOKEN_WORD && ends_with(last->text, ":") &&
		      token->at.line == last->at.line))
			break;
	}
	return MIN(end, parse->tokens->count);
}

static void discard_secret(Parse *parse) {
	const Token secret = { .kind = TOKEN_SECRET, .text = "" };

	parse->next = find_end_of_run(parse, skip_noise(parse, parse->next));
	*ARENA_PUSH(parse->arena, parse->shown) = secret;
	keep(parse, &secret);
}

/* Whether USER:PASSWORD comes next, rather than a host, a group or a file. */
static bool is_login_next(const Parse *parse) {
	size_t start = skip_noise(parse, parse->next);
	size_t end = find_end_of_run(parse, start);
	struct in6_addr address;

	for (size_t i = start; i < end; i++) {
		const char *text = token_at(parse, i)->text;
		AUTO_FREE char *host = xstrndup(text, strcspn(text, "/"));

		if (strchr(text, ':') && inet_pton(AF_INET6, host, &address) <= 0)
			return true;
	}
	return false;
}

static void keep_until(Parse *parse, const char *keywords) {
	while (peek(parse) && !token_is(peek(parse), keywords) &&
	       parse->shown.count <= TOKENS_PER_STATEMENT_MAX) {
		const Token *token = take(parse);

		keep(parse, token);
		if (token_is(token, "password|secret") || (token_is(token, "allow") && is_login_next(parse)))
			discard_secret(parse);
	}
}

static int parse_check(Parse *parse) {
	const Token *kind = take_even_noise(parse);

	if (!token_is(kind, "process|file|fifo|directory|filesystem|device|host|system|program|network"))
		return expected(parse, "process, file, fifo, directory, filesystem, host, system, program "
				       "or network after 'check'");
	if (++parse->n_entries > MONIT_ENTRIES_MAX)
		return monit_syntax_error(parse->error, kind->at, "there are more than 2,000 entries");
	keep(parse, kind);
	parse->statement->words.items[0].kind = TOKEN_WORD;

	int r = keep_name(parse);
	if (r < 0)
		return r;
	parse->entry = parse->statement->words.items[1].text;
	if (!token_is(kind, "system") &&
	    !token_is(peek(parse), "pidfile|path|match|matching|address|interface"))
		return expected(parse, "pidfile, matching, path, address or interface after the name");

	while (r >= 0 &&
	       token_is(peek(parse), "pidfile|path|match|matching|address|interface|uid|gid|timeout")) {
		keep(parse, take(parse));
		take_if(parse, "=");
		r = keep_value(parse, "a value");
		take_if(parse, "second|seconds|s");
	}
	return r;
}

static int parse_option_of_command(Parse *parse, Response *response) {
	const Token *option = take(parse);

	take_if(parse, "every");
	if (!is_value(peek(parse)))
		return expected(parse, "a value");

	const char *value = take(parse)->text;
	take_if(parse, "second|seconds|s|cycle|cycles");
	if (token_is(option, "uid"))
		response->user = value;
	else if (token_is(option, "gid"))
		response->group = value;
	else if (token_is(option, "timeout"))
		response->has_timeout = true;
	else
		response->repeats_every_cycle = streq(value, "1") || is_one_of(value, "cycle");
	return 0;
}

static int parse_command(Parse *parse, Response *response) {
	int r = 0;

	take_if(parse, "=");
	const Token *command = peek(parse);
	if (!is_value(command) || (command->kind == TOKEN_WORD && command->text[0] != '/'))
		return expected(parse, "a program in quotes");
	response->argv = command_split(parse->arena, take(parse)->text);
	if (response->argv.count == 0)
		return expected(parse, "a program between the quotes");
	while (r >= 0 && token_is(peek(parse), "uid|gid|timeout|repeat"))
		r = parse_option_of_command(parse, response);
	return r;
}

static Deed deed_of(const Token *token) {
	static const char *const keywords[] = {
		[DEED_ALERT] = "alert",
		[DEED_START] = "start",
		[DEED_STOP] = "stop",
		[DEED_RESTART] = "restart",
		[DEED_UNMONITOR] = "unmonitor|timeout",
		[DEED_EXEC] = "exec|execute",
	};

	for (Deed deed = DEED_ALERT; deed < COUNT(keywords); deed++)
		if (token_is(token, keywords[deed]))
			return deed;
	return DEED_NONE;
}

static int parse_method(Parse *parse) {
	parse->statement->response.deed = deed_of(token_at(parse, parse->next - 1));
	return parse_command(parse, &parse->statement->response);
}

static int parse_response(Parse *parse, Response *response) {
	response->deed = deed_of(peek(parse));
	if (response->deed == DEED_NONE)
		return expected(parse, "alert, restart, start, stop, exec or unmonitor");
	take(parse);
	return response->deed == DEED_EXEC ? parse_command(parse, response) : 0;
}

static int parse_clause(Parse *parse, Response *response) {
	keep_until(parse, "then|if|else|check|set");
	if (!take_if(parse, "then"))
		return monit_syntax_error(parse->error, parse->statement->at, "this 'if' has no 'then'");
	return parse_response(parse, response);
}

static int parse_test(Parse *parse) {
	Statement *statement = parse->statement;

	int r = parse_clause(parse, &statement->response);
	if (r < 0 || !take_if(parse, "else"))
		return r;
	if (!take_if(parse, "if"))
		return parse_response(parse, &statement->recovery);

	const Tokens condition = MOVE(statement->words);
	take_if(parse, "succeeded|passed|recovered|failed");
	r = parse_clause(parse, &statement->recovery);
	statement->recovery_words = statement->words;
	statement->words = condition;
	return r;
}

static int parse_alert(Parse *parse) {
	int r = keep_value(parse, "a mail address");

	while (r >= 0 && peek(parse)) {
		const Token *token = peek(parse);
		const Token *after = token_at(parse, skip_noise(parse, skip_noise(parse, parse->next) + 1));

		if (token->kind != TOKEN_BLOCK && !token_is(token, "mail-format|reminder|cycle|cycles") &&
		    !(token_is(token, "not") && !token_is(after, "every")))
			break;
		keep(parse, take(parse));
		if (token_is(token, "reminder"))
			r = keep_value(parse, "a number of cycles");
	}
	return r;
}

/* These have a known end, so a misspelt statement after one is not taken for a part of it. */
static int parse_short_setting(Parse *parse) {
	keep(parse, take(parse));

	int r = keep_value(parse, "a value");
	while (r >= 0 && token_is(peek(parse), "second|seconds|start|delay|facility")) {
		const Token *option = take(parse);

		if (!token_is(option, "second|seconds"))
			keep(parse, option);
		if (token_is(option, "delay|facility"))
			r = keep_value(parse, "a value");
	}
	return r;
}

static int parse_set(Parse *parse) {
	parse->entry = NULL;
	if (take_if(parse, "alert")) {
		keep(parse, token_at(parse, parse->next - 1));
		return parse_alert(parse);
	}
	if (token_is(peek(parse), SETTINGS_OF_ONE_VALUE))
		return parse_short_setting(parse);
	keep_until(parse, "set|check|if");
	return parse->statement->words.count > 0 ? 0 : expected(parse, "the name of a setting");
}

static int parse_depends(Parse *parse) {
	int r;

	if (token_is(token_at(parse, parse->next), "on"))
		take_even_noise(parse);
	do
		r = keep_name(parse);
	while (r >= 0 && token_is(token_at(parse, parse->next), ",") && take_even_noise(parse));
	return r;
}

static int parse_every(Parse *parse) {
	const Token *first = token_at(parse, parse->next - 1);

	if (token_is(first, "not")) {
		keep(parse, first);
		if (!take_if(parse, "every"))
			return expected(parse, "'every' after 'not'");
	}
	int r = keep_value(parse, "a number of cycles, or a schedule in quotes");
	if (token_is(peek(parse), "cycle|cycles"))
		keep(parse, take(parse));
	return r;
}

static int parse_ignore(Parse *parse) {
	while (take_if(parse, "content|match|not|=|==|!="))
		continue;
	return keep_value(parse, "a pattern");
}

static int parse_one_value(Parse *parse) {
	return keep_value(parse, "a value");
}

static const Form forms[] = {
	{ "set", STATEMENT_SET, parse_set },
	{ "check", STATEMENT_CHECK, parse_check },
	{ "start|stop|restart", STATEMENT_METHOD, parse_method },
	{ "if", STATEMENT_TEST, parse_test },
	{ "alert", STATEMENT_ALERT, parse_alert },
	{ "noalert", STATEMENT_NOALERT, parse_one_value },
	{ "depend|depends", STATEMENT_DEPENDS, parse_depends },
	{ "every|not", STATEMENT_EVERY, parse_every },
	{ "group", STATEMENT_GROUP, keep_name },
	{ "ignore", STATEMENT_IGNORE, parse_ignore },
	{ "mode", STATEMENT_MODE, parse_one_value },
	{ "onreboot", STATEMENT_ONREBOOT, parse_one_value },
};

static const Form *find_form(const Token *keyword) {
	for (size_t i = 0; i < COUNT(forms); i++)
		if (token_is(keyword, forms[i].keywords))
			return &forms[i];
	return NULL;
}

static bool has_garbled_token(const Tokens *tokens) {
	FOR_EACH (token, *tokens)
		/* Of a block little is used, and the text of a mail may well be in Latin-1. */
		if (token->kind != TOKEN_BLOCK && !is_utf8(token->text))
			return true;
	return false;
}

static int parse_statement(Parse *parse, Statement *statement) {
	parse->next = skip_noise(parse, parse->next);
	parse->statement = statement;
	parse->shown = (Tokens){};

	const size_t position = parse->next;
	const Token *keyword = take(parse);
	const Form *form = find_form(keyword);
	if (!form)
		return expected(parse, parse->entry ? "a statement such as 'if', 'start program' or 'check'"
						    : "'set', 'check' or 'include'");
	if (!parse->entry && form->kind != STATEMENT_SET && form->kind != STATEMENT_CHECK)
		return monit_syntax_error(parse->error, keyword->at,
					  "this statement belongs to a 'check', and none comes before it");

	*statement = (Statement){ .kind = form->kind, .at = keyword->at, .position = position };
	int r = form->parse(parse);
	if (parse->shown.count > TOKENS_PER_STATEMENT_MAX)
		return monit_syntax_error(parse->error, keyword->at,
					  "this statement has more than 500 words");
	if (r < 0)
		return r;
	statement->entry = parse->entry;
	statement->text = quote_statement(parse->arena, &parse->shown);
	statement->is_garbled = has_garbled_token(&parse->shown);
	return 0;
}

int monit_parse(Arena *arena, const Tokens *tokens, Statements *ret, Error *error) {
	Parse parse = { .arena = arena, .error = error, .tokens = tokens };
	Statements statements = {};

	while (peek(&parse)) {
		if (statements.count == MONIT_STATEMENTS_MAX)
			return monit_syntax_error(error, peek(&parse)->at,
						  "there are more than 20,000 statements");

		int r = parse_statement(&parse, ARENA_PUSH(arena, statements));
		if (r < 0)
			return r;
	}
	*ret = statements;
	return 0;
}
