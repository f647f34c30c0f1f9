#pragma once

/* The words of a monitrc. Everything lives in the arena of the import. */

#include "config/node.h"

typedef enum TokenKind {
	TOKEN_WORD,    /* a keyword, a number, an operator, or a value without quotes */
	TOKEN_NOISE,   /* punctuation, or a word that only makes it read like English */
	TOKEN_STRING,  /* without its quotes, and with its escapes resolved */
	TOKEN_COMMAND, /* a quoted program with its arguments, as written */
	TOKEN_BLOCK,   /* what stood between braces */
	TOKEN_LIST,    /* what stood between brackets */
	TOKEN_SECRET,  /* the parser's stand-in for a password, whose text it has thrown away */
} TokenKind;

typedef struct Token {
	TokenKind kind;
	Where at;
	const char *text;
	bool is_glued; /* no white space comes before it */
} Token;

typedef struct Tokens {
	Token *items;
	size_t count;
} Tokens;

/* Whether `text` is one of `choices`, which are separated by '|', in any case. */
bool is_one_of(const char *text, const char *choices);

/* The same for a token without quotes. It may be NULL. */
static inline bool token_is(const Token *token, const char *choices) {
	return token && (token->kind == TOKEN_WORD || token->kind == TOKEN_NOISE) &&
	       is_one_of(token->text, choices);
}
