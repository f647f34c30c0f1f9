#include "monit/lexer.h"

#include <ctype.h>

#include "base/buffer.h"
#include "base/text.h"

#define BLANKS " \t\r\n\f\v"
#define PUNCTUATION ",;()"
#define QUOTES "\"'"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define NO_BREAK_SPACE "\xc2\xa0"
/* No text that Sermo reads can hold a NUL. This byte is no UTF-8, so the statement is refused alike. */
#define STAND_IN_FOR_NUL '\xff'

static const char noise[] = "activity|and|are|as|but|capacity|does|for|has|in|is|last|of|on|only|option|"
			    "options|or|per|program|programs|rate|sum|than|the|times|to|usage|use|using|via|"
			    "was|with|within|without";

bool is_one_of(const char *text, const char *choices) {
	size_t length = strlen(text);

	for (const char *choice = choices; *choice;) {
		size_t size = strcspn(choice, "|");

		if (size == length && strncasecmp(choice, text, size) == 0)
			return true;
		choice += size + (choice[size] == '|');
	}
	return false;
}

int monit_syntax_error(Error *error, Where at, const char *cause) {
	return error_set(error, -EINVAL, "%s:%u: %s", at.file, at.line, cause);
}

static void advance(Lexer *lexer, size_t length) {
	for (size_t i = 0; i < length; i++)
		lexer->at.line += lexer->next[i] == '\n';
	lexer->next += length;
}

static size_t measure_gap(const char *text) {
	if (text[0] == '#')
		return strcspn(text, "\n");
	if (text[0] == '\\' && (text[1] == '\n' || text[1] == '\r'))
		return 1;
	/* It comes with text that was copied from a web page. */
	if (after_prefix(text, NO_BREAK_SPACE))
		return strlen(NO_BREAK_SPACE);
	return strspn(text, BLANKS);
}

static size_t measure_operator(const char *text) {
	if (strchr("<>=!", text[0]) && text[1] == '=')
		return 2;
	return strchr("<>=%", text[0]) ? 1 : 0;
}

static size_t measure_word(const char *text) {
	size_t n_letters = strspn(text, LETTERS);
	const char *ends = BLANKS QUOTES PUNCTUATION "{}[]%";
	size_t length = 1;

	if (n_letters > 0 && text[n_letters] && measure_operator(text + n_letters) > 0)
		return n_letters;
	if (after_prefix(text + n_letters, "://"))
		ends = BLANKS;
	else if (text[0] == '/')
		ends = BLANKS QUOTES ",;}";
	while (text[length] && !strchr(ends, text[length]) && !after_prefix(text + length, NO_BREAK_SPACE))
		length++;
	return length;
}

/* Appends what the escape at `text` stands for, and returns its length. */
static size_t resolve_escape(const char *text, Buffer *output) {
	static const char letters[] = "nrt \\";
	static const char meanings[] = "\n\r\t \\";
	const char *letter = text[1] ? strchr(letters, text[1]) : NULL;

	if (letter) {
		buffer_append(output, &meanings[letter - letters], 1);
		return 2;
	}
	if (after_prefix(text, "\\0x") && isxdigit((unsigned char)text[3]) &&
	    isxdigit((unsigned char)text[4])) {
		const char digits[] = { text[3], text[4], 0 };
		const char byte = (char)strtol(digits, NULL, 16) ?: STAND_IN_FOR_NUL;

		buffer_append(output, &byte, 1);
		return 5;
	}
	buffer_append(output, text, 1);
	return 1;
}

static const char *resolve_escapes(Arena *arena, const char *text) {
	AUTO(buffer_clear) Buffer resolved = {};

	while (*text) {
		size_t length = strcspn(text, "\\");

		buffer_append(&resolved, text, length);
		text += length;
		if (*text)
			text += resolve_escape(text, &resolved);
	}
	return arena_strdup(arena, buffer_text(&resolved));
}

/* These three give the closing character of what opens at `start`, or NULL. */
static const char *find_end_of_string(const char *start) {
	/* Were it allowed to span lines, a lost quote could draw a later password into it. */
	const char *end = start + 1 + strcspn(start + 1, (char[]){ start[0], '\n', 0 });

	return *end == start[0] ? end : NULL;
}

static const char *find_end_of_command(const char *start) {
	for (const char *at = start + 1; *at; at++) {
		if (*at == start[0])
			return at;
		/* An argument in single quotes may hold double ones. */
		if (*at == '\'' && strchr(BLANKS, at[-1]))
			at = find_end_of_string(at) ?: at;
	}
	return NULL;
}

static const char *find_end_of_block(const char *start, bool is_prose) {
	const char closing = start[0] == '{' ? '}' : ']';

	for (const char *at = start + 1; *at; at++) {
		if (*at == closing)
			return at;
		if (!is_prose && *at == '"')
			at = find_end_of_string(at) ?: at;
		else if (!is_prose && *at == '#' && strchr(BLANKS, at[-1]))
			at += strcspn(at, "\n") - 1;
	}
	return NULL;
}

static bool expects_command(const Lexer *lexer) {
	return token_is(&lexer->previous, "start|stop|restart|exec|execute") ||
	       (lexer->is_in_program_entry && token_is(&lexer->previous, "path"));
}

static int read_enclosed(Lexer *lexer, Token *token, Error *error) {
	const char *start = lexer->next;
	const char *end;

	if (strchr(QUOTES, *start)) {
		token->kind = expects_command(lexer) ? TOKEN_COMMAND : TOKEN_STRING;
		end = token->kind == TOKEN_COMMAND ? find_end_of_command(start) : find_end_of_string(start);
	} else {
		token->kind = *start == '{' ? TOKEN_BLOCK : TOKEN_LIST;
		end = find_end_of_block(start, token_is(&lexer->previous, "mail-format"));
	}
	if (!end)
		return monit_syntax_error(error, token->at,
					  strchr(QUOTES, *start) ? "a quote is not closed"
								 : "a brace or bracket is not closed");

	token->text = arena_strndup(lexer->arena, start + 1, end - start - 1);
	if (token->kind == TOKEN_STRING)
		token->text = resolve_escapes(lexer->arena, token->text);
	advance(lexer, end + 1 - start);
	return 0;
}

static void read_word(Lexer *lexer, Token *token) {
	bool is_punctuation = strchr(PUNCTUATION, *lexer->next);
	size_t length = is_punctuation ? 1 : measure_operator(lexer->next) ?: measure_word(lexer->next);

	token->text = arena_strndup(lexer->arena, lexer->next, length);
	token->kind = is_punctuation || is_one_of(token->text, noise) ? TOKEN_NOISE : TOKEN_WORD;
	advance(lexer, length);
}

static void remember(Lexer *lexer, const Token *token) {
	if (token_is(&lexer->previous, "check") && token_is(token, "program"))
		lexer->is_in_program_entry = true;
	else if (token_is(token, "check"))
		lexer->is_in_program_entry = false;
	if (token->kind != TOKEN_NOISE && !token_is(token, "="))
		lexer->previous = *token;
}

int lexer_next(Lexer *lexer, Token *ret, Error *error) {
	Token token = { .is_glued = lexer->previous.text != NULL };

	if (!lexer->previous.text)
		lexer->previous.text = "";
	for (size_t length; (length = measure_gap(lexer->next)) > 0;) {
		advance(lexer, length);
		token.is_glued = false;
	}
	if (!*lexer->next)
		return 0;

	token.at = lexer->at;
	if (!strchr(QUOTES "{[", *lexer->next))
		read_word(lexer, &token);
	else if (read_enclosed(lexer, &token, error) < 0)
		return -EINVAL;
	remember(lexer, &token);
	*ret = token;
	return 1;
}
